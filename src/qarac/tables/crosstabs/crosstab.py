"""Reads a table as figures, each under the path of its row's labels and its column's header."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile, zip_longest
from typing import NamedTuple

from qarac.documents.cells import exact, is_data, is_date, shown
from qarac.documents.document import Entry, Table
from qarac.tables.cells.columns import only
from qarac.tables.cells.totals import LIKE_A_TOTAL
from qarac.text.dates import date
from qarac.text.numbers import Mark, figure

MAX_ROWS, MAX_COLUMNS = 150, 40

_MAX_LABEL_COLUMNS = 4
_MAX_REPEATED = 0.25  # With more of its rows named alike, a table is a list of records.


class Line(NamedTuple):
    """A row or a column.

    Attributes:
        place: Its number among the table's own rows or columns.
        context: The headings that a row stands under, outermost first.
    """

    place: int
    label: str
    context: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return " › ".join(filter(None, (*self.context, self.label)))

    @property
    def is_total(self) -> bool:
        return bool(LIKE_A_TOTAL.fullmatch(self.label))


@dataclass(frozen=True, eq=False)
class Crosstab:
    """The lines of a table. `figures` has each number by its row's and its column's `place`."""

    table: Table
    rows: Sequence[Line]
    columns: Sequence[Line]
    figures: dict[tuple[int, int], Decimal]

    def text(self, row: int, column: int) -> str:
        return shown(self.table.rows[row].cells[column])


def crosstab(table: Table) -> Crosstab | None:
    """Return the table as a cross-tabulation, or None if it is too long or isn't mostly figures."""
    if len(table.rows) > MAX_ROWS or max(len(row.cells) for row in table.rows) > MAX_COLUMNS:
        return None
    entries = list(zip_longest(*(row.cells for row in table.rows), fillvalue=""))
    texts = [[shown(entry) for entry in column] for column in entries]
    read = {text: figure(text) for column in texts[1:] for text in column}
    mark = only({found.mark for found in read.values() if found and found.is_alone} - {None})
    numbers = [[_number(entry, mark or ".") for entry in column] for column in entries]
    is_numeric = [
        2 * sum(number is not None for number in values) >= sum(map(_is_filled, column)) > 0
        for values, column in zip(numbers, texts, strict=True)
    ]
    stub = 1 + sum(1 for _ in takewhile(lambda is_one: not is_one, is_numeric[1:]))
    places = [at for at in range(stub, len(texts)) if is_numeric[at]]
    is_ambiguous = table.separator == ";" and not mark
    if stub > _MAX_LABEL_COLUMNS or 2 * len(places) <= len(texts) - stub or is_ambiguous:
        return None
    figures = {
        (row, at): number
        for at in places
        for row, number in enumerate(numbers[at])
        if number is not None
    }
    grid = list(zip(*texts, strict=True))
    names = [*table.headers, *[""] * len(texts)]
    units = grid[0] if _is_heading(grid[0], stub) else [""] * len(texts)
    columns = [Line(at, f"{names[at]} {units[at]}".strip()) for at in places]
    rows = _with_parents(list(_rows(grid, stub)))
    repeated = len(rows) - len({row.path for row in rows})
    is_addressable = rows and repeated <= _MAX_REPEATED * len(rows)
    return Crosstab(table, rows, columns, figures) if is_addressable else None


def _number(entry: Entry, mark: Mark) -> Decimal | None:
    if (value := exact(entry)) is not None:
        return Decimal(value) if value and not is_date(value) else None
    found = figure(text := shown(entry))
    return found.value(mark) if found and found.is_alone and not date(text) else None


def _is_filled(text: str) -> bool:
    """Tell a cell with content from a blank, a dash or a mark such as "x"."""
    return sum(map(str.isalnum, text)) > 2 or any(map(str.isdigit, text))


def _is_heading(texts: Sequence[str], stub: int) -> bool:
    """Tell whether a row only names what follows: a section, a unit or a period."""
    cells = list(filter(None, texts[stub:]))
    has_data = any(is_data(text) or (figure(text) and text[0] not in "12") for text in cells)
    return not has_data and (not cells or not any(texts[:stub]) or any(map(_is_filled, cells)))


def _rows(grid: Sequence[Sequence[str]], stub: int) -> Iterator[Line]:
    """Yield the rows of figures. Of several headings in a run, the first ones outlast the last."""
    banner, sections, run, size = "", list[str](), list[str](), 0
    outer = [""] * (stub - 1)
    for place, texts in enumerate(grid):
        if _is_heading(texts, stub):
            if place and any(texts[stub:]):
                banner = " ".join(dict.fromkeys(filter(None, texts[stub:])))
            run += list(filter(None, texts[:stub]))[:1]
            continue
        if run:
            sections, run, size = [*sections[: -len(run)], *run], [], 0
        *names, label = texts[:stub]
        first = next((at for at, name in enumerate(names) if name), len(names))
        outer[first:] = names[first:]
        context = (name.removesuffix(":") for name in (banner, *sections, *outer) if name)
        line = Line(place, label or "Total" * (not any(names)), tuple(dict.fromkeys(context)))
        yield line
        if line.is_total and size and sections:
            sections[-1] = ""
        size += 1


def _with_parents(rows: list[Line]) -> list[Line]:
    """Put each row whose path is repeated under the nearest row above it whose path isn't."""
    uses, parent = Counter(row.path for row in rows), ""
    for at, row in enumerate(rows):
        if uses[row.path] == 1:
            parent = row.label
        elif parent:
            rows[at] = row._replace(context=(*row.context, parent))
    return rows
