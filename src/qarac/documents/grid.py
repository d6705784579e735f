"""Finds the titles, headers and data rows in a grid of cells, for the tables of every format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

from qarac.documents.cells import Value, is_data, is_date, is_figure, show
from qarac.documents.document import Place

_MAX_CAPTION_CHARS = 120
_MAX_REPEATED_CHARS = 20
_MAX_TITLE_ROWS = 20


class GridRow(NamedTuple):
    """A row as the file has it. A merged cell's value is repeated in every position that it covers."""

    cells: Sequence[Value]
    place: Place


class Note(NamedTuple):
    """Text in the grid that is not data: the table's title, or a remark such as "Exported on 3 May"."""

    text: str
    place: Place
    is_title: bool = False


@dataclass(frozen=True, slots=True)
class Record:
    """A row of data. A table's records share `headers`, in which an unnamed column is ""."""

    headers: tuple[str, ...]
    values: Sequence[Value]
    place: Place

    @property
    def text(self) -> str:
        """The row as text, such as "Team: Maple Leafs; Stanley Cups: 13"."""
        texts = [show(value) for value in self.values]
        if not self.headers and len(pair := list(filter(None, texts))) == 2:
            return f"{pair[0].removesuffix(':')}: {pair[1]}"
        fields = zip_longest(self.headers, texts, fillvalue="")
        return "; ".join(f"{name}: {value}" if name else value for name, value in fields if value)


class _Row(NamedTuple):
    texts: list[str]
    source: GridRow
    after_gap: bool

    @property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    @property
    def is_banner(self) -> bool:
        """Whether the row holds a single text, alone or merged across its columns."""
        return len(set(self.filled)) == 1


def interpret(
    rows: Iterable[GridRow], *, header_rows: int | None = None
) -> Iterator[Note | Record]:
    """Yield the titles, notes and records in a grid, from top to bottom.

    Args:
        header_rows: How many rows the file marks as its header, or None to find the header.
    """
    if header_rows is None:
        for table in _stacked_tables(_non_blank(rows)):
            yield from _find_header(_without_margin(table))
    else:
        grid = list(rows)
        yield from _records(_non_blank(grid[:header_rows]), _non_blank(grid[header_rows:]))


def _non_blank(rows: Iterable[GridRow]) -> list[_Row]:
    kept, after_gap = [], False
    for row in rows:
        texts = [show(cell) for cell in row.cells]
        if any(texts):
            kept.append(_Row(texts, row, after_gap))
        after_gap = not any(texts)
    return kept


def _without_margin(rows: list[_Row]) -> list[_Row]:
    margin = min(next(index for index, text in enumerate(row.texts) if text) for row in rows)
    return [
        _Row(texts[margin:], GridRow(cells[margin:], place), after_gap)
        for texts, (cells, place), after_gap in rows
    ]


def _stacked_tables(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Split a sheet into its tables, at each blank row between figures and a new header over figures."""
    start = 0
    for index, (above, row) in enumerate(pairwise(rows), 1):
        if row.after_gap and not above.is_banner and _has_data(above):
            ahead = rows[index : index + 3]
            if _opens_table(ahead[1:] if row.is_banner else ahead):
                yield rows[start:index]
                start = index
    if rows:
        yield rows[start:]


def _opens_table(rows: list[_Row]) -> bool:
    if len(rows) < 2 or rows[1].after_gap or rows[0].is_banner or _has_data(rows[0]):
        return False
    pairs = zip_longest(rows[0].texts, rows[1].texts, fillvalue="")
    names_of_figures = [name for name, value in pairs if is_figure(value)]
    return bool(names_of_figures) and all(name[:1].isalnum() for name in names_of_figures)


def _find_header(rows: list[_Row]) -> Iterator[Note | Record]:
    top = rows[: _MAX_TITLE_ROWS + 1]
    width = max(len(row.filled) for row in top)
    start = next((index for index in range(len(top)) if not _is_preamble(top, index, width)), 0)
    for index, row in enumerate(rows[:start]):
        text = " ".join(dict.fromkeys(row.filled))
        is_title = index == 0 and row.is_banner and len(text) <= _MAX_CAPTION_CHARS
        yield Note(text, row.source.place, is_title)
    stop = start + _header_depth(rows[start : start + 3])
    yield from _records(rows[start:stop], rows[stop:])


def _is_preamble(rows: list[_Row], index: int, width: int) -> bool:
    """Return whether a row is a title, or a line of metadata, above a header that is wider."""
    row, below = rows[index], rows[index + 1 :]
    if width == 1 or not below:
        return False
    if row.is_banner:
        is_only_name = width == 2 and not row.texts[0] and _has_data(below[0])
        return not is_only_name
    is_narrow = len(row.filled) <= max(2, width // 2) and len(row.filled) < width
    wide = next((other for other in below if len(other.filled) > len(row.filled)), None)
    is_packed_left = all(row.texts[: len(row.filled)])
    return is_narrow and is_packed_left and wide is not None and not _has_data(wide)


def _header_depth(rows: list[_Row]) -> int:
    """Count the header's rows: 0 if the table starts with data, 2 if names are grouped, and else 1."""
    first = rows[0]
    mostly_figures = 2 * sum(map(is_data, first.filled)) >= len(first.filled)
    if len(rows) == 1 or is_data(first.texts[0]) or (first.texts[0] and mostly_figures):
        return 1 if _names_periods(rows) else 0
    if len(rows) < 3 or _has_data(rows[1]) or not _has_data(rows[2]):
        return 1
    pairs = zip(first.texts[1:], rows[1].texts[1:], strict=False)
    groups = [group for group, name in pairs if name]
    return 2 if "" in groups or len(set(groups)) < len(groups) else 1


def _names_periods(rows: list[_Row]) -> bool:
    """Return whether the first row has dates where the second has amounts, as in a monthly budget."""
    if len(rows) == 1:
        return False
    pairs = zip(rows[0].texts[1:], rows[1].texts[1:], strict=False)
    return any(is_date(name) and is_data(value) and not is_date(value) for name, value in pairs)


def _has_data(row: _Row) -> bool:
    return any(map(is_data, row.filled))


def _records(header: list[_Row], body: list[_Row]) -> Iterator[Note | Record]:
    if not body:
        header, body = [], header
    names = _column_names(header)
    for row in body:
        if len(row.filled) > 1 and row.is_banner and len(row.filled[0]) > _MAX_REPEATED_CHARS:
            yield Note(row.filled[0], row.source.place)
        elif not header or row.texts != header[-1].texts:
            yield Record(names, row.source.cells, row.source.place)


def _column_names(header: list[_Row]) -> tuple[str, ...]:
    """Join stacked names. A group's name reaches over the unnamed columns to its right."""
    names, groups = [], [""] * len(header)
    for *upper, lowest in zip_longest(*(row.texts for row in header), fillvalue=""):
        groups = [new or (old if lowest else "") for new, old in zip(upper, groups, strict=False)]
        names.append(" ".join(dict.fromkeys(filter(None, [*groups, lowest]))).removesuffix(":"))
    return tuple(names)
