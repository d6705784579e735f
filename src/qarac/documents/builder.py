"""Assembles a `Document` from what a reader finds, keeping offsets and headings in step."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import NamedTuple

from qarac.aliases import Span
from qarac.documents.cells import entry
from qarac.documents.characters import storable, tidy
from qarac.documents.document import (
    DEEPEST_LEVEL,
    Block,
    Document,
    Kind,
    Place,
    Row,
    Sentence,
    Table,
)
from qarac.documents.entries import entries
from qarac.documents.grid import FoundTable, GridRow, Note, Record, interpret, unit_in
from qarac.documents.limits import check_characters
from qarac.text.sentences import capped, paragraph_spans, sentence_spans

NOWHERE = Place()

_MAX_HEADING_CHARS = 300
_MAX_BLOCKS_ABOVE_TITLE = 1
_MAX_NAMES_LISTED = 10
_MAX_BLOCKS_BELOW_UNIT = 3
_MAX_TITLE_CHARS = 120  # As much of a heading as a passage's context holds.

_Origin = tuple[str | None, str | None]
"""The heading and the sheet in which a table starts."""


class Piece(NamedTuple):
    """A stretch of a block that lies on one line or page."""

    text: str
    place: Place


_NO_CAPTION = Piece("", NOWHERE)


class Builder:
    """Collects blocks in reading order. Each belongs to the last heading, and blank ones are dropped.

    Attributes:
        indent: The indent of the blocks that are added next.
    """

    def __init__(self) -> None:
        self.title: str | None = None
        self.omissions: list[str] = []
        self.indent = 0
        self._heading: str | None = None
        self._texts: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._tables: list[Table] = []
        self._origin: _Origin | None = None

    def heading(
        self,
        text: str,
        place: Place = NOWHERE,
        *,
        level: int = DEEPEST_LEVEL,
        is_title: bool = False,
    ) -> None:
        """Start a section. Text too long to cite as a heading is prose, whatever its style."""
        text = tidy(text)
        if len(text) > _MAX_HEADING_CHARS:
            self.prose(text, place)
        elif text:
            if is_title and not self.title and len(self._blocks) <= _MAX_BLOCKS_ABOVE_TITLE:
                self.title = text
            self._heading = text
            self._add(Kind.HEADING, [Piece(text, place)], level=min(level, DEEPEST_LEVEL))

    def forget_heading(self) -> None:
        """End the current heading's section, as at the start of a new slide, sheet or record."""
        self._heading = None

    @contextmanager
    def indented(self, steps: int = 1) -> Iterator[None]:
        """Indent the blocks that are added inside the `with` statement, as for a term's description."""
        self.indent += steps
        yield
        self.indent -= steps

    def prose(self, text: str, place: Place = NOWHERE) -> None:
        self.paragraph([Piece(text, place)])

    def paragraph(self, pieces: Iterable[Piece], kind: Kind = Kind.PROSE) -> None:
        """Add prose that runs over several lines or pages. A space goes between the pieces."""
        self._add(kind, [Piece(line, place) for text, place in pieces if (line := tidy(text))])

    def lines(self, pieces: Iterable[Piece], kind: Kind = Kind.PROSE) -> None:
        """Add lines that may be one wrapped paragraph or several separate entries."""
        lines = [piece for piece in pieces if piece.text.strip()]
        for run in entries([line.text for line in lines], as_typed=False):
            self.paragraph(lines[run.start : run.stop], kind)

    def code(self, text: str, place: Place = NOWHERE) -> None:
        """Add a listing with its layout. `place` is where its first line is."""
        self._add(Kind.CODE, numbered_lines(storable(text).rstrip(), place), separator="\n")

    def row(self, text: str, place: Place = NOWHERE) -> None:
        self._add(Kind.ROW, [Piece(tidy(text), place)])

    def table(
        self,
        rows: Iterable[GridRow],
        *,
        header_rows: int | None = None,
        caption: Piece = _NO_CAPTION,
        separator: str = "",
    ) -> None:
        """Add a grid as rows that carry their headers. Its title is the heading of those rows only.

        Args:
            header_rows: How many rows the file marks as its header, or None to find the header.
            separator: The delimiter, if the grid is a CSV file's.
        """
        section, unit = self._heading, self._unit_above()
        self.heading(*caption)
        above = self._heading
        for found in interpret(rows, header_rows=header_rows):
            self._table(found, above, unit, separator)
        self._heading = section

    def records(self, records: Sequence[Record]) -> None:
        """Add rows that each name their own fields, as one table with a column for every name."""
        names = tuple(dict.fromkeys(name for record in records for name in record.headers))
        rows = []
        for record in (record for record in records if record.text):
            start, fields = self._length, dict(zip(record.headers, record.values, strict=True))
            self.row(record.text, record.place)
            rows.append(Row(start, self._end, tuple(entry(fields.get(name)) for name in names)))
        if rows:
            self._tables.append(Table(self._heading or "", names, rows))

    def embed(self, document: Document, name: str, level: int) -> None:
        """Add an attachment or an archive's file, under its name as a heading of the given level."""
        outer, name = self._heading, tidy(name)[-_MAX_HEADING_CHARS:] or "unnamed"
        self.heading(name, Place(part=name), level=level)
        shift = self._length
        check_characters(shift + len(document.text))

        def moved(sentence: Sentence) -> Sentence:
            place = sentence.place
            part = "/".join(filter(None, (name, place.part)))
            place = replace(place, part=part, heading=place.heading or name)
            return Sentence(sentence.start + shift, sentence.end + shift, place)

        for block in document.blocks:
            sentences, depth = tuple(map(moved, block.sentences)), block.level + level
            self._blocks.append(
                Block(block.kind, sentences, min(depth, DEEPEST_LEVEL), block.indent)
            )
        for table in document.tables:
            rows = [
                row._replace(start=row.start + shift, end=row.end + shift) for row in table.rows
            ]
            self._tables.append(replace(table, title=f"{name}\n{table.title}".strip(), rows=rows))
        self.omissions += [f"{name}: {omission}" for omission in document.omissions]
        self._texts.append(document.text)
        self._length += len(document.text) + len("\n\n")
        self._heading = outer

    def omit(self, what: str, unit: str, names: Sequence[object]) -> None:
        """Record what couldn't be read, such as "malformed JSON (lines 3, 8)", unless `names` is empty."""
        if not names:
            return
        listed = ", ".join(map(str, names[:_MAX_NAMES_LISTED]))
        if len(names) > _MAX_NAMES_LISTED:
            listed += f" and {len(names) - _MAX_NAMES_LISTED:,} more"
        plural = "s" if len(names) > 1 else ""
        self.omissions.append(tidy(f"{what} ({unit}{plural} {listed})"))

    def build(self) -> Document:
        title = tidy(self.title or "") or None
        text, omissions = "\n\n".join(self._texts), tuple(self.omissions)
        return Document(text, tuple(self._blocks), title, omissions, tuple(self._tables))

    @property
    def _end(self) -> int:
        return self._length - len("\n\n")

    def _unit_above(self) -> str:
        """Return the unit that the text just above gives a table, as in "as follows (in millions):"."""
        recent = zip(reversed(self._blocks), reversed(self._texts), strict=False)
        for block, text in islice(recent, _MAX_BLOCKS_BELOW_UNIT):
            last = block.sentences[-1]
            if block.kind is Kind.ROW or last.place.part or last.place.heading != self._heading:
                break
            if unit := unit_in(text[last.start - block.start :]):
                return "" if unit in (self._heading or "") else unit
        return ""

    def _table(self, found: FoundTable, above: str | None, unit: str, separator: str) -> None:
        """Add one of a grid's tables, which stands under the heading `above`."""
        lines = found.title._replace(unit=found.title.unit or unit).lines
        title = tuple(dict.fromkeys(filter(None, (above, *lines))))
        opening = next((note for note in found.preamble if note.is_title), None)
        self._heading, table = above, None
        for part in chain(found.preamble, found.body):
            if part is opening:
                self._table_heading(part.text, part.place, title)
            elif isinstance(part, Note):
                self.prose(part.text, part.place)
            else:
                origin = above, part.place.sheet
                if not (table := table or self._continued(found, origin)):
                    if lines and not opening:
                        self._table_heading(lines[-1], part.place, title)
                    outer = filter(found.title.admits, filter(None, (self.title, part.place.sheet)))
                    names = dict.fromkeys((*outer, *title))
                    table = Table("\n".join(map(tidy, names)), found.headers, [], separator)
                    self._tables.append(table)
                    self._origin = origin
                self._record(part, table)
        if header := found.bare_header:
            self.paragraph([Piece(header.text, header.place)], Kind.POINTER)

    def _record(self, record: Record, table: Table) -> None:
        start = self._length
        self.row(record.text, record.place)
        table.rows.append(Row(start, self._end, tuple(map(entry, record.values))))

    def _table_heading(self, text: str, place: Place, title: Sequence[str]) -> None:
        """Add a heading that is cited by a table's whole title, or by as much of its end as fits."""
        endings = (", ".join(title[start:]) for start in range(len(title)))
        self._heading = next((one for one in endings if len(one) <= _MAX_TITLE_CHARS), title[-1])
        self._add(Kind.HEADING, [Piece(text, place)])

    def _continued(self, found: FoundTable, origin: _Origin) -> Table | None:
        """Return the last table if this one continues it under the same headers, as over a page break."""
        last = self._tables[-1] if self._tables else None
        if not last or (last.rows[-1].end, last.headers) != (self._end, found.headers):
            return None
        if origin != self._origin:
            return None
        self._heading = self._blocks[-1].sentences[-1].place.heading
        return last

    def _add(
        self, kind: Kind, pieces: Sequence[Piece], separator: str = " ", level: int = DEEPEST_LEVEL
    ) -> None:
        text = separator.join([piece.text for piece in pieces])
        if not text.strip():
            return
        check_characters(self._length + len(text))
        ends = list(accumulate([len(piece.text) + len(separator) for piece in pieces]))
        sentences = []
        for start, end in _quotable_spans(kind, text):
            place = pieces[bisect_right(ends, start)].place
            place = place.under(self._heading, place.section)
            sentences.append(Sentence(self._length + start, self._length + end, place))
        self._blocks.append(Block(kind, tuple(sentences), level, self.indent))
        self._texts.append(text)
        self._length += len(text) + len("\n\n")


def numbered_lines(text: str, first: Place) -> list[Piece]:
    """Split `text` into lines, and number them from the line of `first`."""
    return [
        Piece(line, first if first.line is None else replace(first, line=first.line + offset))
        for offset, line in enumerate(text.split("\n"))
    ]


def _quotable_spans(kind: Kind, text: str) -> Iterable[Span]:
    if kind in (Kind.PROSE, Kind.ITEM, Kind.POINTER):
        return sentence_spans(text)
    if kind is Kind.CODE:
        return [span for stanza in paragraph_spans(text) for span in capped(text, *stanza)]
    return capped(text, 0, len(text))
