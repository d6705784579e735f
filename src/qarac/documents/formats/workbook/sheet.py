"""A worksheet, as the reader of each kind of workbook gives it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase

from python_calamine import CalamineSheet

from qarac.documents.cells import Covered, Value
from qarac.documents.document import Place
from qarac.documents.grid import GridRow
from qarac.documents.limits import check_cells

Position = tuple[int, int]
"""A row and a column, counted from 0."""

UNSAVED, ERROR, COMMENT = "formula with no saved value", "error value", "comment"
DRAWN_TEXT = "text in shapes"


@dataclass
class Sheet:
    """A worksheet's cells, and what was left out of them.

    Attributes:
        merged: The first and the last position of each merged cell.
        omitted: The names of the cells, such as "B7", that each kind of omission concerns.
        lost: The omissions that concern the whole sheet.
    """

    name: str
    grid: list[list[Value]] = field(default_factory=list)
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    omitted: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    lost: list[str] = field(default_factory=list)

    def load(self, source: CalamineSheet) -> None:
        """Take the values and the merged cells that calamine found."""
        bottom, right = source.end or (0, 0)
        check_cells((bottom + 1) * (right + 1))
        self.grid = [list(row) for row in source.to_python(skip_empty_area=False)]
        self.merged = source.merged_cell_ranges or []

    def omit(self, what: str, position: Position) -> None:
        row, column = position
        letters = ""
        while column >= 0:
            letters, column = ascii_uppercase[column % 26] + letters, column // 26 - 1
        self.omitted[what].append(f"{letters}{row + 1}")

    def rows(self) -> Iterator[GridRow]:
        self._cover_merged_cells()
        for number, cells in enumerate(self.grid, 1):
            yield GridRow(cells, Place(sheet=self.name, row=number))

    def _cover_merged_cells(self) -> None:
        count, width = 0, max(map(len, self.grid), default=0)
        for (top, left), (bottom, right) in self.merged:
            if top >= len(self.grid) or left >= len(self.grid[top]):
                continue
            value, stop = self.grid[top][left], min(right + 1, width)
            beside = [Covered.by(value, is_beside=True)] * (stop - left - 1)
            covered = [Covered.by(value, is_beside=False), *beside]
            for cells in self.grid[top : bottom + 1]:
                check_cells(count := count + len(covered) + max(0, left - len(cells)))
                cells += [None] * (left - len(cells))
                cells[left : left + len(covered)] = covered
            self.grid[top][left] = value
