"""The rows of a grid, as a reader gives them and as they are examined."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qarac.documents.cells import Covered, Value, is_data, plain
from qarac.documents.document import Place


class GridRow(NamedTuple):
    """A row as the file has it. A merged cell's positions after its first hold a `Covered`."""

    cells: Sequence[Value]
    place: Place


class Line(NamedTuple):
    """A row that is not blank.

    Attributes:
        texts: Each cell without its number format, and a merged cell in each of its positions.
        number: Its position in the grid, counting blank rows.
    """

    cells: Sequence[Value]
    texts: Sequence[str]
    place: Place
    number: int

    @property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    @property
    def starts(self) -> list[int]:
        """The columns in which a cell with some text starts."""
        cells = self.cells
        return [at for at, text in enumerate(self.texts) if text and type(cells[at]) is not Covered]

    @property
    def is_banner(self) -> bool:
        """Whether it holds a single text, alone or merged across its columns."""
        return len(set(filter(None, self.texts))) == 1

    @property
    def has_data(self) -> bool:
        return any(map(is_data, self.texts))

    @property
    def has_span(self) -> bool:
        """Whether a cell with some text is merged across columns."""
        return any(isinstance(one, Covered) and one.text and one.is_beside for one in self.cells)

    def holding(self, cells: Sequence[Value]) -> "Line":
        return self._replace(cells=cells, texts=[plain(cell) for cell in cells])


def non_blank(rows: Iterable[GridRow]) -> list[Line]:
    lines = (
        Line(cells, list(map(plain, cells)), place, number)
        for number, (cells, place) in enumerate(rows)
    )
    return [line for line in lines if line.starts]


def used_columns(lines: Sequence[Line]) -> list[int]:
    width = max([len(line.texts) for line in lines], default=0)
    used: set[int] = set()
    for line in lines:
        used.update(line.starts)
        if len(used) == width:
            break
    return sorted(used)


def only_columns(lines: Iterable[Line], columns: Sequence[int]) -> list[Line]:
    """Keep the given columns, and the lines that have something in them."""
    kept = []
    for cells, texts, place, number in lines:
        present = columns[: bisect_left(columns, len(cells))]
        line = Line([cells[at] for at in present], [texts[at] for at in present], place, number)
        if line.starts:
            kept.append(line)
    return kept


def without_blank_columns(lines: list[Line]) -> list[Line]:
    columns = used_columns(lines)
    is_full = all(len(line.cells) <= len(columns) for line in lines)
    return lines if is_full else only_columns(lines, columns)
