"""A grid of cells to records under their real headers, for the tables of every format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import zip_longest
from typing import NamedTuple

from qarac.documents.characters import tidy
from qarac.documents.document import Place

Value = str | int | float | bool | date | time | timedelta | None

_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?\d[\d.,/:' -]*[%$€£)]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_CAPTION = 120
_MOST_TITLE_ROWS = 20


class GridRow(NamedTuple):
    """A row as the file has it. A merged cell's value stands in every position that it covers."""

    cells: Sequence[Value]
    place: Place


@dataclass(frozen=True, slots=True)
class Caption:
    """A table's title."""

    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Note:
    """Text in the grid that is neither title nor data, such as "Exported on 3 May"."""

    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Record:
    """A row of data. A table's records share `headers`, in which an unnamed column is ""."""

    headers: tuple[str, ...]
    values: Sequence[Value]
    place: Place

    @property
    def text(self) -> str:
        """For example "Team: Maple Leafs; Stanley Cups: 13"."""
        fields = zip_longest(self.headers, map(show, self.values), fillvalue="")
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
        """One text, alone in its row or merged across it."""
        return len(set(self.filled)) == 1


def show(value: Value) -> str:
    """A cell as a person would write it: 13 for 13.0, and dates in ISO form."""
    match value:
        case str():
            return tidy(value)
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)


def interpret(
    rows: Iterable[GridRow], *, header_rows: int | None = None
) -> Iterator[Caption | Note | Record]:
    """The titles, notes and records in a grid, from top to bottom.

    Args:
        header_rows: How many rows the file marks as its header, or None to find the header.
    """
    if header_rows is None:
        for table in _stacked_tables(_non_blank(rows)):
            yield from _find_header(table)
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


def _stacked_tables(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Split at each gap where figures give way to a new header, with figures under it again."""
    start = 0
    for index, row in enumerate(rows):
        if row.after_gap and not rows[index - 1].is_banner and _has_data(rows[index - 1]):
            ahead = rows[index : index + 3]
            if _opens_table(ahead[1:] if row.is_banner else ahead):
                yield rows[start:index]
                start = index
    if rows:
        yield rows[start:]


def _opens_table(rows: list[_Row]) -> bool:
    if len(rows) < 2 or rows[0].is_banner or _has_data(rows[0]):
        return False
    pairs = zip_longest(rows[0].texts, rows[1].texts, fillvalue="")
    names_of_figures = [name for name, value in pairs if _FIGURE.fullmatch(value)]
    return bool(names_of_figures) and all(name[:1].isalnum() for name in names_of_figures)


def _find_header(rows: list[_Row]) -> Iterator[Caption | Note | Record]:
    top = rows[: _MOST_TITLE_ROWS + 1]
    width = max(len(row.filled) for row in top)
    start = next((index for index in range(len(top)) if not _is_preamble(top, index, width)), 0)
    for index, row in enumerate(rows[:start]):
        text = " ".join(dict.fromkeys(row.filled))
        is_title = index == 0 and row.is_banner and len(text) <= _LONGEST_CAPTION
        yield (Caption if is_title else Note)(text, row.source.place)
    stop = start + _header_depth(rows[start : start + 3])
    yield from _records(rows[start:stop], rows[stop:])


def _is_preamble(rows: list[_Row], index: int, width: int) -> bool:
    """Whether a row is a title, or a line of metadata, above a header that is wider."""
    row, below = rows[index], rows[index + 1 :]
    if width == 1 or not below:
        return False
    if row.is_banner:
        is_only_name = width == 2 and not row.texts[0] and _has_data(below[0])
        return not is_only_name
    is_narrow = len(row.filled) <= max(2, width // 2) and len(row.filled) < width
    wide = next((other for other in below if len(other.filled) > len(row.filled)), None)
    return is_narrow and bool(row.texts[0]) and wide is not None and not _has_data(wide)


def _header_depth(rows: list[_Row]) -> int:
    """0 for a table that starts with data, 2 where names are grouped under others, else 1."""
    first = rows[0]
    if len(rows) == 1 or len(first.filled) == 1 == len(first.texts) and _has_data(first):
        return 0
    if _FIGURE.fullmatch(first.filled[0]) and first.texts[0]:
        return 0 if _has_data(first) or _has_data(rows[1]) and not _all_years(first) else 1
    if sum(map(_is_data, first.filled)) * 2 >= len(first.filled) and first.texts[0]:
        return 0
    if len(rows) < 3 or _has_data(rows[1]) or not _has_data(rows[2]):
        return 1
    columns = [pair for pair in zip(first.texts, rows[1].texts, strict=False) if pair[1]]
    groups = [group for group, _ in columns[1:]]
    return 2 if "" in groups or len(set(groups)) < len(groups) else 1


def _all_years(row: _Row) -> bool:
    return all(map(_YEAR.fullmatch, row.filled))


def _is_data(text: str) -> bool:
    """Whether `text` is a figure that is unlikely to name a column, as a year often does."""
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def _has_data(row: _Row) -> bool:
    return any(map(_is_data, row.filled))


def _records(header: list[_Row], body: list[_Row]) -> Iterator[Note | Record]:
    if not body:
        header, body = [], header
    names = _column_names(header)
    for row in body:
        if len(row.filled) > 1 and row.is_banner and len(row.filled[0]) > 20:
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
