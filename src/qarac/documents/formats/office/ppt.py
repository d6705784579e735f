"""Parses the slides of a PowerPoint 97-2003 file [MS-PPT]."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from qarac.documents.formats.office import compound, marks, runs
from qarac.documents.formats.office.layout import Box, Grid, Slide
from qarac.documents.limits import check_cells
from qarac.errors import UnreadableError

_SLIDE_ATOM, _SLIDE_ENTRY, _SLIDE_LIST, _FONT = 0x03EF, 0x03F3, 0x0FF0, 0x0FB7
_OBJECT, _PLACEHOLDER, _TAGS = 0x0BC1, 0x0BC3, 0x138B
_TEXT_LINK, _TEXT_HEADER, _WIDE_TEXT, _TEXT_STYLE, _NARROW_TEXT = 0xF9E, 0xF9F, 0xFA0, 0xFA1, 0xFA8
_GROUP, _SHAPE, _TEXT_BOX, _CHILD_ANCHOR, _ANCHOR = 0xF003, 0xF004, 0xF00D, 0xF00F, 0xF010
_EXTRA_OPTIONS, _IS_TABLE, _COMMENT = 0xF122, 0x039F, 0x2EE0
_ENCRYPTED = b"\xdf\xc4\xd1\xf3"
_TITLES, _FURNITURE = (0, 6), range(7, 11)

# The optional fields of a paragraph's and of a run's formatting, in order: (mask, size in bytes).
_TABS, _TYPEFACE, _SYMBOL_TYPEFACE, _POSITION = 0x10_0000, 0x1_0000, 0x80_0000, 0x8_0000
_PARAGRAPH_FIELDS = [(0xF, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4)]
_PARAGRAPH_FIELDS += [(mask, 2) for mask in (0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000)]
_PARAGRAPH_FIELDS += [(_TABS, 2), (0x1_0000, 2), (0xE_0000, 2), (0x20_0000, 2)]
_RUN_FIELDS = [(mask, 2) for mask in (0xFFFF, _TYPEFACE, 0x20_0000, 0x40_0000, _SYMBOL_TYPEFACE)]
_RUN_FIELDS += [(0x2_0000, 2), (0x4_0000, 4), (_POSITION, 2)]


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview

    def children(self) -> Iterator["_Record"]:
        position = 0
        while position + 8 <= len(self.body):
            yield (child := _record(self.body, position))
            position += 8 + len(child.body)

    def all(self, kind: int) -> Iterator["_Record"]:
        """Yield the outermost records of a kind, at any depth."""
        for child in self.children():
            if child.kind == kind:
                yield child
            elif child.is_container:
                yield from child.all(kind)

    def number(self, offset: int = 0) -> int:
        return int.from_bytes(self.body[offset : offset + 4], "little")


class _Text(NamedTuple):
    is_title: bool
    paragraphs: list[str]


def slides(data: bytes) -> Iterator[Slide]:
    stream, user = compound.streams(data, "PowerPoint Document", "Current User")
    if user[12:16] == _ENCRYPTED or not stream:
        raise UnreadableError("encrypted" if stream else "encrypted, or not a PowerPoint file")
    return _Deck(memoryview(stream), struct.unpack_from("<I", user, 16)[0]).slides()


class _Deck:
    def __init__(self, stream: memoryview, last_edit: int) -> None:
        self._stream, self._offsets = stream, _directory(stream, last_edit)
        self._document = _record(stream, self._offsets[_record(stream, last_edit).number(16)])
        self._fonts = {
            font.instance: str(font.body[:64], "utf-16-le", "replace").split("\0")[0]
            for font in self._document.all(_FONT)
        }
        self._titles: list[str] = []

    def slides(self) -> Iterator[Slide]:
        notes = {key: (page, outline) for key, page, outline in self._pages(2)}
        for _, page, outline in self._pages(0):
            self._titles = []
            boxes = self._boxes(page, outline)
            title, spoken = " ".join(self._titles), []
            if found := notes.pop(next(page.all(_SLIDE_ATOM)).number(16), None):
                spoken = [text for box in self._boxes(*found) for text in box.paragraphs]
            if any(next(tags.all(_COMMENT), None) for tags in page.all(_TAGS)):
                spoken.append(marks.omitted("comments"))
            yield Slide(title, boxes, spoken)

    def _pages(self, instance: int) -> Iterator[tuple[int, _Record, list[_Text]]]:
        """Yield the id, record and outline of each slide (instance 0) or page of notes (instance 2)."""
        pages: dict[int, tuple[int, list[_Record]]] = {}
        outline: list[_Record] = []
        for listing in self._document.all(_SLIDE_LIST):
            for record in listing.children() if listing.instance == instance else ():
                if record.kind == _SLIDE_ENTRY:
                    pages[self._offsets[record.number()]] = record.number(12), (outline := [])
                outline.append(record)
        for offset, (key, records) in pages.items():
            yield key, _record(self._stream, offset), self._texts(records)

    def _boxes(self, page: _Record, outline: list[_Text]) -> list[Box]:
        return [box for group in page.all(_GROUP) for box in self._box(group, outline).members]

    def _box(self, shape: _Record, outline: list[_Text]) -> Box:
        if shape.kind == _GROUP:
            frame, *children = shape.children()
            members = [self._box(child, outline) for child in children]
            options = (option.body[: 6 * option.instance] for option in frame.all(_EXTRA_OPTIONS))
            keys = (key for table in options for key, on in struct.iter_unpack("<HI", table) if on)
            if _IS_TABLE in keys:
                return _bounds(frame)._replace(grid=_grid(members))
            return _bounds(frame)._replace(members=members)
        paragraphs = [marks.omitted(runs.OBJECTS) for _ in shape.all(_OBJECT)]
        if not any(holder.body[4] in _FURNITURE for holder in shape.all(_PLACEHOLDER)):
            for box in shape.all(_TEXT_BOX):
                linked = [outline[link.number()] for link in box.all(_TEXT_LINK)]
                for text in linked + self._texts(list(box.children())):
                    (self._titles if text.is_title else paragraphs).extend(text.paragraphs)
        return _bounds(shape)._replace(paragraphs=paragraphs)

    def _texts(self, records: list[_Record]) -> list[_Text]:
        groups: list[dict[int, _Record]] = []
        for record in records:
            if record.kind == _TEXT_HEADER:
                groups.append({})
            if groups:
                groups[-1][record.kind] = record
        return [
            _Text(atoms[_TEXT_HEADER].number() in _TITLES, self._lines(atoms)) for atoms in groups
        ]

    def _lines(self, atoms: dict[int, _Record]) -> list[str]:
        units = bytes(atoms[_WIDE_TEXT].body) if _WIDE_TEXT in atoms else b""
        if _NARROW_TEXT in atoms:
            units = str(atoms[_NARROW_TEXT].body, "latin-1").encode("utf-16-le")
        start, parts = 0, []
        styled = _runs(atoms[_TEXT_STYLE].body, len(units) // 2) if _TEXT_STYLE in atoms else []
        for count, fields in [*styled, (len(units), {})]:
            text = units[start : (start := start + 2 * count)].decode("utf-16-le", "replace")
            is_private = _SYMBOL_TYPEFACE in fields and "\uf020" <= text.strip()[:1] <= "\uf0ff"
            font = self._fonts.get(
                fields.get(_SYMBOL_TYPEFACE if is_private else _TYPEFACE, -1), ""
            )
            style = runs.Style(font, fields.get(_POSITION, 0))
            parts.append("\r".join(runs.shown(line, style) for line in text.split("\r")))
        lines = "".join(parts).replace("\v", "\n").split("\r")
        return [line for line in lines if line != "*"]  # It stands for the slide's number or date.


def _record(data: memoryview, offset: int) -> _Record:
    flags, kind, size = struct.unpack_from("<HHI", data, offset)
    return _Record(kind, flags >> 4, flags & 0xF == 0xF, data[offset + 8 : offset + 8 + size])


def _directory(stream: memoryview, edit: int) -> dict[int, int]:
    """Return where the newest version of each object is, by following the edits backwards."""
    offsets: dict[int, int] = {}
    while edit:
        record = _record(stream, edit)
        numbers = (n for (n,) in struct.iter_unpack("<I", _record(stream, record.number(12)).body))
        for entry in numbers:
            count, first = divmod(entry, 2**20)
            for key, offset in zip(range(first, first + count), numbers, strict=False):
                offsets.setdefault(key, offset)
        edit = record.number(8) if record.number(8) < edit else 0
    return offsets


def _runs(style: memoryview, length: int) -> list[tuple[int, dict[int, int]]]:
    """Return each run's length and formatting. They follow the paragraphs', which are passed over."""
    position, found = 0, list[tuple[int, dict[int, int]]]()
    for head, layout in (("<I2xI", _PARAGRAPH_FIELDS), ("<II", _RUN_FIELDS)):
        covered, found = 0, []
        while covered <= length and position + struct.calcsize(head) <= len(style):
            count, present = struct.unpack_from(head, style, position)
            position, covered, fields = position + struct.calcsize(head), covered + count, {}
            for mask, size in layout:
                if present & mask:
                    value = int.from_bytes(style[position : position + size], "little", signed=True)
                    fields[mask] = value
                    position += size + (4 * abs(value) if mask == _TABS else 0)
            found.append((count, fields))
    return found


def _bounds(shape: _Record) -> Box:
    for anchor in shape.children():
        if anchor.kind in (_ANCHOR, _CHILD_ANCHOR):
            layout = "<4h" if len(anchor.body) == 8 else "<4i"
            first, second, right, bottom = struct.unpack(layout, anchor.body)
            left, top = (second, first) if anchor.kind == _ANCHOR else (first, second)
            return Box(left, top, right - left, bottom - top)
    return Box(0, 0, 0, 0)


def _grid(shapes: list[Box]) -> Grid:
    """Rebuild a table, which is saved as a group of rectangles and lines."""
    cells = [shape for shape in shapes if shape.width > 1 and shape.height > 1]
    tops, lefts = sorted({cell.top for cell in cells}), sorted({cell.left for cell in cells})
    check_cells(len(cells) * (len(tops) + len(lefts)))
    rows = {top: dict.fromkeys(lefts, "") for top in tops}
    for cell in cells:
        for top in (top for top in tops if 0 <= top - cell.top < cell.height - 1):
            covered = (left for left in lefts if 0 <= left - cell.left < cell.width - 1)
            rows[top] |= dict.fromkeys(covered, " ".join(cell.paragraphs))
    return Grid([list(row.values()) for row in rows.values()])
