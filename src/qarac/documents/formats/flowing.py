"""Reads EPUB books and word-processor files, which anydoc parses into one model of flowing text."""

from collections.abc import Iterable, Iterator
from typing import Literal

import anydoc

from qarac.documents.cells import Covered
from qarac.documents.document import DEEPEST_LEVEL, Document, Kind, Place
from qarac.documents.formats.notation import roman
from qarac.documents.formats.office import epub, marks
from qarac.documents.formats.office.output import MarkedBuilder
from qarac.documents.formats.office.package import Package
from qarac.documents.formats.office.runs import STRUCK
from qarac.documents.grid import GridRow
from qarac.errors import UnreadableError


def read_epub(data: bytes) -> Document:
    package = Package(data)
    epub.repair(package)
    return read(package.zipped(), "epub", package.title())


def read(
    data: bytes, kind: Literal["doc", "docx", "epub", "odt", "rtf"], title: str | None = None
) -> Document:
    """Read a file that has been rewritten with marks."""
    try:
        source = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise UnreadableError("encrypted") from error
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"too large or too deeply nested ({error.limit})") from error
    builder = MarkedBuilder()
    builder.title = title
    _Walker(builder, source.notes).add(source.blocks)
    return builder.build()


class _Walker:
    """Puts each footnote and comment after the block that it belongs to, within that block's section."""

    def __init__(self, builder: MarkedBuilder, notes: list[anydoc.Note]) -> None:
        self._builder = builder
        self._notes = {note.id: note for note in notes}
        self._numbers: dict[str, int] = {}
        self._cited: list[str] = []

    def add(self, blocks: Iterable[anydoc.Block], label: str = "", kind: Kind = Kind.PROSE) -> None:
        """Add `blocks`, the first of them with `label` (a clause or footnote number) in front."""
        for block in blocks:
            self._block(block, label, kind)
            label, kind = "", Kind.PROSE
            cited, self._cited = self._cited, []
            for note in cited:
                self.add(self._notes[note].blocks, f"[{self._numbers[note]}] ")
            self._builder.add_asides()

    def _block(self, block: anydoc.Block, label: str, kind: Kind) -> None:
        text = self._builder.spell(self._text(block.content or ()))
        text = label + text.lstrip() if text.strip() else ""
        if block.kind == "heading":
            level = block.level or DEEPEST_LEVEL
            self._builder.heading(text, level=level, is_title=level == 1)
        elif block.kind == "paragraph":
            self._builder.text(text, kind=kind)
        elif block.text:
            self._builder.code(self._builder.spell(block.text))
        elif block.list:
            for number, item in _numbered(block.list):
                self.add(item.blocks, number, Kind.ITEM)
        elif block.table:
            self._table(block.table)
        else:
            self.add(block.blocks or ())

    def _table(self, table: anydoc.Table) -> None:
        grid = table.grid
        cells = {
            (row, column): slot.cell.blocks
            for row, slots in enumerate(grid)
            for column, slot in enumerate(slots)
            if slot.cell
        }
        if table.kind == "layout" or len(grid) < 2 or max(map(len, grid)) < 2:
            for blocks in cells.values():
                self.add(blocks)
            return
        texts = {position: " ".join(self._flatten(blocks)) for position, blocks in cells.items()}
        rows = []
        for row, slots in enumerate(grid):
            origins = [
                (row, column) if slot.cell else (slot.origin_row or 0, slot.origin_col or 0)
                for column, slot in enumerate(slots)
            ]
            values = [
                texts.get(origin)
                if origin == (row, column)
                else Covered.by(texts.get(origin), is_beside=origin[1] < column)
                for column, origin in enumerate(origins)
            ]
            rows.append(GridRow(values, Place(row=row + 1)))
        self._builder.table(rows, header_rows=table.header_rows if table.header_rows > 1 else None)

    def _flatten(self, blocks: Iterable[anydoc.Block]) -> Iterator[str]:
        for block in blocks:
            yield self._builder.spell(block.text or self._text(block.content or ()))
            yield from self._flatten(block.blocks or ())
            for number, item in _numbered(block.list) if block.list else ():
                yield number
                yield from self._flatten(item.blocks)
            for slots in block.table.grid if block.table else ():
                for slot in slots:
                    yield from self._flatten(slot.cell.blocks if slot.cell else ())

    def _text(self, inlines: Iterable[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, inline: anydoc.Inline) -> str:
        if inline.kind == "line_break":
            return "\n"
        if inline.kind == "checkbox":
            return "☑ " if inline.checked else "☐ "
        if inline.note_id is not None and inline.note_id in self._notes:
            if inline.note_id not in self._numbers:
                self._numbers[inline.note_id] = len(self._numbers) + 1
                self._cited.append(inline.note_id)
            return f"[{self._numbers[inline.note_id]}]"
        if inline.style and inline.style.strike and not marks.has_marks(inline.text or ""):
            return marks.omitted(STRUCK)
        return inline.text or self._text(inline.content or ())


def _numbered(items: anydoc.List) -> Iterator[tuple[str, anydoc.ListItem]]:
    for ordinal, item in enumerate(items.items, items.start):
        yield _label(items.marker, ordinal, item.marker_label), item


def _label(marker: str, ordinal: int, literal: str | None) -> str:
    """Return a list item's number as the document shows it, or "" for a bullet."""
    if marker == "bullet":
        return ""
    if literal:
        return f"{literal} "
    case, _, numerals = marker.partition("_")
    number = str(ordinal)
    if numerals == "alpha" and 0 < ordinal <= 26:
        number = chr(ord("a") + ordinal - 1)
    elif numerals == "roman":
        number = roman(ordinal) or number
    return f"{number.upper() if case == 'upper' else number}. "
