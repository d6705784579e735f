"""Rewrites a Word 97-2003 file so that anydoc loses none of its text.

The marked text is appended to the file, under a new table of pieces. The end of each paragraph stays
where it was, because its place in the file is what ties it to its style, list or table.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from qarac.documents.formats.office import compound, marks, runs
from qarac.documents.formats.office import doc_tables as tables
from qarac.documents.formats.office.doc_tables import File, number, plex
from qarac.documents.limits import check_depth

_MAIN, _FOOTNOTES, _MARGINS, _, _COMMENTS, _ENDNOTES, _BOXES, _MARGIN_BOXES = range(8)
_DELETED, _STRUCK, _DOUBLY_STRUCK, _HIDDEN = 0x0800, 0x0837, 0x2A53, 0x083C
_SCRIPT, _POSITION, _FONT, _SYMBOL = 0x2A48, 0x4845, 0x4A4F, 0x6A09
_NOTE_TABLES = (
    (tables.FOOTNOTE_MARKS, 2, _MAIN),
    (tables.FOOTNOTES, 0, _FOOTNOTES),
    (tables.ENDNOTE_MARKS, 2, _MAIN),
    (tables.ENDNOTES, 0, _ENDNOTES),
)
_SECTION_MARGINS = (*[marks.HEADER] * 2, *[marks.FOOTER] * 2, marks.HEADER, marks.FOOTER)
_NOTE_MARK, _FIELD_BEGIN, _FIELD_RESULT = "\x02", "\x13", "\x14"
_PARAGRAPH_END = re.compile("[\r\x07\x0c\x0e]")
_LINE_END = re.compile("[\r\x07\x0b\x0c\x0e]")
_PRINTED = re.compile("[^\0-\x1f]+")


def repair(data: bytes) -> bytes:
    return _Repairer(File(data)).repaired()


class _Repairer:
    """Keeps, for each position in the document, the text that replaces its character."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._starts = [
            0,
            *accumulate(struct.unpack_from("<8I", file.stream, tables.STORY_LENGTHS)),
        ]
        self._texts = list(file.text.replace("\x1e", "-"))
        for entry in (tables.FOOTNOTE_MARKS, tables.ENDNOTE_MARKS):
            for position in plex(file.table(entry), 2)[0][:-1]:
                self._texts[position] = _NOTE_MARK
        self._source = "".join(self._texts)

    def repaired(self) -> bytes:
        self._format()
        self._fields()
        anchored: dict[int, list[str]] = {}
        for position, aside in self._asides():
            anchored.setdefault(position, []).append(aside)
        for position, asides in anchored.items():
            self._texts[position] = "".join(asides) + self._texts[position]
        return self._saved()

    def _format(self) -> None:
        fonts = self._file.fonts()
        for start, end, found in self._file.runs():
            switches = {sprm for sprm, operand in found.items() if number(operand) & 1}
            shift = int.from_bytes(found.get(_POSITION, b""), "little", signed=True)
            offset = {1: 1, 2: -1}.get(number(found.get(_SCRIPT, b"")), 0)
            style = runs.Style(
                fonts.get(number(found[_FONT]), "") if _FONT in found else "",
                offset or shift * (abs(shift) >= runs.MIN_SHIFT),
                _HIDDEN in switches,
                bool(switches & {_STRUCK, _DOUBLY_STRUCK}),
            )
            if _DELETED in switches:
                kept = (_NOTE_MARK, "\x07")
                self._texts[start:end] = [old * (old in kept) for old in self._source[start:end]]
                continue
            for printed in _PRINTED.finditer(self._source, start, end):
                text, look = printed[0], style
                if symbol := found.get(_SYMBOL):
                    text = runs.symbol(number(symbol, 2), fonts.get(number(symbol), "")) * len(text)
                    look = style._replace(font="")
                self._replace(*printed.span(), runs.shown(text, look))

    def _fields(self) -> None:
        """Remove each field's instruction, and keep its result."""
        begins: list[int | None] = []  # None once the field's result has begun.
        for mark in re.finditer("[\x13-\x15]", self._source):
            if mark[0] == _FIELD_BEGIN:
                begins.append(mark.start())
                check_depth(len(begins))
                continue
            is_kept, text = self._texts[mark.start()], ""
            if begins and (begin := begins.pop()) is not None:
                instruction = self._source[begin + 1 : mark.start()]
                is_object = instruction.split()[:1] == ["EMBED"]
                text = marks.omitted(runs.OBJECTS) if is_object else runs.field(instruction)
                self._replace(begin, mark.end(), "")
            self._texts[mark.start()] = text if is_kept else ""
            begins += [None] * (mark[0] == _FIELD_RESULT)

    def _asides(self) -> Iterator[tuple[int, str]]:
        """Yield each comment, text box, header and footer, with the position that it belongs to."""
        file, last = self._file, max(self._starts[_FOOTNOTES] - 1, 0)
        authors = file.authors()
        positions, records = plex(file.table(tables.COMMENT_MARKS), 30)
        comments = self._stories(_COMMENTS, plex(file.table(tables.COMMENTS))[0])
        for position, record, lines in zip(positions, records, comments, strict=False):
            yield position, marks.comment(authors.get(number(record, 20), ""), lines)
        positions, records = plex(file.table(tables.SHAPES), 26)
        anchors = {shape[:4]: position for position, shape in zip(positions, records, strict=False)}
        positions, records = plex(file.table(tables.TEXT_BOXES), 22)
        for box, lines in zip(records, self._stories(_BOXES, positions), strict=True):
            yield anchors.get(box[14:18], last), marks.aside("", lines)
        # The first six stories are the rules above footnotes.
        margins = self._stories(_MARGINS, plex(file.table(tables.MARGINS))[0][6:-1])
        for index, lines in enumerate(margins):
            yield last, marks.aside(_SECTION_MARGINS[index % len(_SECTION_MARGINS)], lines)
        for lines in self._stories(_MARGIN_BOXES, [0, len(self._texts)]):
            yield last, marks.aside(marks.HEADER, lines)

    def _stories(self, part: int, positions: list[int]) -> Iterator[list[str]]:
        start, limit = self._starts[part : part + 2]
        for low, high in pairwise(sorted(positions)):
            yield _LINE_END.split("".join(self._texts[start + low : min(start + high, limit)]))

    def _replace(self, start: int, end: int, text: str) -> None:
        self._texts[start:end] = [text] + [""] * (end - start - 1)

    def _saved(self) -> bytes:
        stream, table = bytearray(self._file.stream), bytearray(self._file.tables)
        moved = [0, *accumulate(map(len, self._texts))]

        def new(position: int) -> int:
            return moved[min(position, len(self._texts))]

        def append(entry: int, content: bytes) -> None:
            struct.pack_into("<II", stream, entry, len(table), len(content))
            table.extend(content)

        lengths = [new(end) - new(start) for start, end in pairwise(self._starts)]
        struct.pack_into("<8I", stream, tables.STORY_LENGTHS, *lengths)
        for entry, size, part in _NOTE_TABLES:
            positions, records = plex(self._file.table(entry), size)
            base = self._starts[part]
            append(entry, _packed([new(base + old) - new(base) for old in positions], records))
        pieces = self._pieces(moved, len(stream))
        append(tables.PIECES, self._file.modifiers + struct.pack("<BI", 2, len(pieces)) + pieces)
        stream += "".join(self._texts).encode("utf-16-le", "surrogatepass")
        streams = {"WordDocument": bytes(stream), self._file.table_name: bytes(table)}
        return compound.container(streams | {"Data": self._file.data})

    def _pieces(self, moved: list[int], appended_at: int) -> bytes:
        """Return a table that alternates between the appended text and the old ends of paragraphs."""
        positions, records, old = [0], [], self._file.pieces
        for end in _PARAGRAPH_END.finditer(self._source):
            if self._texts[end.start()].endswith(end[0]):
                piece = old[bisect_right(old, end.start(), key=lambda piece: piece.end)]
                offset = piece.offset + (end.start() - piece.start) * piece.width
                address = offset if piece.width == 2 else 2 * offset | tables.COMPRESSED
                records.append(struct.pack("<2xI2x", appended_at + 2 * positions[-1]))
                records.append(struct.pack("<2xIH", address, piece.modifier))
                positions += [moved[end.end()] - 1, moved[end.end()]]
        records.append(struct.pack("<2xI2x", appended_at + 2 * positions[-1]))
        return _packed([*positions, moved[-1]], records)


def _packed(positions: list[int], records: list[bytes]) -> bytes:
    return struct.pack(f"<{len(positions)}I", *positions) + b"".join(records)
