"""Reads each table of a grid: its title, then its header, then its rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from qarac.documents.grid.amounts import with_whole_amounts
from qarac.documents.grid.blocks import blocks
from qarac.documents.grid.headers import column_names, header_depth, header_start, names_year
from qarac.documents.grid.records import Note, Record, records
from qarac.documents.grid.rows import GridRow, Line, non_blank, without_blank_columns
from qarac.documents.grid.titles import Title, is_period, preamble, without_units

_MAX_OPENING_ROWS = 24
_MAX_COLUMN_NAME_CHARS = 40


class FoundTable(NamedTuple):
    """One table of a grid.

    Attributes:
        preamble: The text above its header, which includes its own part of `title`.
        body: Its rows, and the remarks among them.
        bare_header: Its header as text, if there are no rows to carry the names.
    """

    title: Title
    preamble: list[Note]
    headers: tuple[str, ...]
    body: Iterable[Note | Record]
    bare_header: Note | None


def interpret(rows: Iterable[GridRow], *, header_rows: int | None = None) -> Iterator[FoundTable]:
    """Yield the tables in a grid.

    Args:
        header_rows: How many rows the file marks as the header of its one table, or None to find out.
    """
    lines, first = non_blank(rows), None
    for block in blocks(lines) if header_rows is None else filter(None, [lines]):
        table = _table(with_whole_amounts(without_blank_columns(block)), header_rows)
        if first:
            is_dated, is_alike = any(map(names_year, table.headers)), table.headers == first.headers
            title = table.title.after(first.title, is_dated=is_dated, is_alike=is_alike)
            table = table._replace(title=title)
        first = first or table
        yield table


def _table(lines: list[Line], header_rows: int | None) -> FoundTable:
    opening = list(takewhile(lambda line: not line.has_data, lines[:_MAX_OPENING_ROWS]))
    kept, units = without_units(opening if len(opening) < len(lines) else ())
    if units:
        lines = kept + lines[len(opening) :]
    if header_rows is None:
        start = header_start(lines)
        stop = start + (header_depth(lines[start:]) or _is_bare_header(lines[start:]))
    else:
        start, stop = 0, sum(line.number < header_rows for line in lines[:header_rows])
    notes, header, body = list(preamble(lines[:start])), lines[start:stop], lines[stop:]
    title = Title(
        names=tuple(note.text for note in notes if note.is_title),
        unit=" ".join(dict.fromkeys(unit.text for unit in units)),
    )
    if is_period(header):
        notes.append(Note(header[0].filled[0], header[0].place, is_title=True))
        title, header = title._replace(period=notes[-1].text), header[1:]
    names = column_names(header)
    bare = None if body else Note("; ".join(dict.fromkeys(filter(None, names))), lines[-1].place)
    return FoundTable(title, notes + units, names, records(header, names, body), bare)


def _is_bare_header(lines: Sequence[Line]) -> bool:
    """Return whether all that a table has is one line of short names."""
    first = lines[0]
    if len(lines) > 1 or first.is_banner or first.has_data:
        return False
    return all(
        len(text) <= _MAX_COLUMN_NAME_CHARS and text[-1] not in ":." for text in first.filled
    )
