"""Reshapes a table into plain rows of data, reading section names, unit rows and a column per period."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from qarac.documents.cells import is_figure, shown
from qarac.documents.document import Entry, Table
from qarac.tables.cells.columns import Cells, Kind
from qarac.tables.cells.totals import LIKE_A_TOTAL, MEAN
from qarac.text.dates import DATE, date

MAX_COLUMNS = 500

_UNIT = re.compile(r"\D{1,12}")
_QUARTER = re.compile(r"(?i)Q[1-4](?:[ -]\d{4})?|\d{4}[ -]Q[1-4]")
_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d")
_WHOLE_YEAR = re.compile(r"(?i)year(?:ly)?|annual|FY ?\d*")
_MIN_PERIODS = 3


class Grid(NamedTuple):
    """Cells by column. `origins` has the number of each row in the table that it came from."""

    names: list[str]
    columns: list[list[Entry]]
    origins: list[int]


def grid(table: Table) -> Grid:
    """Return a table's cells by column. A row that only names a section moves into a "Section" column."""
    width = min(max(len(row.cells) for row in table.rows), MAX_COLUMNS)
    rows = [_fitted(row.cells, width) for row in table.rows]
    filled = [[cell for cell in row if cell != ""] for row in rows]
    is_wide = sorted(len(set(cells)) for cells in filled)[len(rows) // 2] >= 3
    sections: list[Entry] = []
    origins, section = [], ""
    for number, cells in enumerate(filled):
        is_label = len(set(cells)) == 1 and len(cells) in (1, width) and rows[number][0] != ""
        if is_wide and is_label and not is_figure(shown(cells[0])):
            section = shown(cells[0])
        elif number or not _gives_units(rows):
            origins.append(number)
            sections.append(section)
    names = [*map(str, _fitted(table.headers, width)), "Section"]
    columns = [*([rows[number][place] for number in origins] for place in range(width)), sections]
    if width > 2 and "" not in columns[1][:-1]:
        columns[0] = _filled_down(columns[0])
    kept = [at for at, cells in enumerate(columns) if any(cell != "" for cell in cells)] or [0]
    return Grid([names[at] for at in kept], [columns[at] for at in kept], origins)


def _gives_units(rows: Sequence[Sequence[Entry]]) -> bool:
    """Whether the first row only has units, such as "kg" or "(EUR)", over columns of numbers."""
    if len(rows) < 2:
        return False
    pairs = [(shown(unit), shown(cell)) for unit, cell in zip(*rows[:2], strict=True) if unit != ""]
    return bool(pairs) and all(_UNIT.fullmatch(unit) and is_figure(cell) for unit, cell in pairs)


def _filled_down(cells: list[Entry]) -> list[Entry]:
    """Fill the blanks of a column that names each group once, as merged cells do when saved as CSV."""
    names = [cell for cell in cells if cell != ""]
    if cells[0] == "" or len(set(names)) < len(names) or 3 * len(names) > 2 * len(cells):
        return cells
    named = accumulate((row * (cell != "") for row, cell in enumerate(cells)), max)
    return [cells[row] for row in named]


def _fitted(cells: Sequence[Entry], width: int) -> list[Entry]:
    return [*cells[:width], *[""] * (width - len(cells))]


def lengthened(
    wide: Grid, cells: Sequence[Cells], totals: set[int]
) -> tuple[Grid, set[int]] | None:
    """Unpivot a table that has a column for each month, quarter or year, or return None.

    Its own totals across are left out, as they can be computed. Also returns the new total rows.
    """
    periods = {place: unit for place, name in enumerate(wide.names) if (unit := _period(name))}
    labels = [
        place
        for place, name in enumerate(wide.names)
        if place not in periods
        and not (
            LIKE_A_TOTAL.fullmatch(name)
            or MEAN.fullmatch(name)
            or (_WHOLE_YEAR.fullmatch(name) and cells[place].kind is Kind.NUMBER)
        )
    ]
    if (
        len(periods) < _MIN_PERIODS
        or len(units := set(periods.values())) > 1
        or any(cells[place].kind not in (Kind.NUMBER, Kind.YEAR) for place in periods)
        or any(cells[place].kind is not Kind.TEXT for place in labels)
    ):
        return None
    pairs = [(row, place) for row in range(len(wide.origins)) for place in periods]
    names = [*(wide.names[label] for label in labels), units.pop(), "Amount"]
    columns = [[wide.columns[label][row] for row, _ in pairs] for label in labels]
    columns.append([wide.names[place] for _, place in pairs])
    columns.append([wide.columns[place][row] for row, place in pairs])
    long = Grid(names, columns, [wide.origins[row] for row, _ in pairs])
    return long, {number for number, (row, _) in enumerate(pairs) if row in totals}


def _period(name: str) -> str | None:
    if _QUARTER.fullmatch(name):
        return "Quarter"
    if _YEAR.fullmatch(name):
        return "Year"
    day = date(name) if DATE.fullmatch(name) else None
    return "Month" if day and day.day <= 1 else None
