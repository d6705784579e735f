"""A program: the rows to choose, and what to make of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from qarac.tables.cells.frame import Frame
from qarac.tables.programs.outputs import (
    Average,
    Contrast,
    Count,
    Leaders,
    Lookup,
    Output,
    Result,
    Sum,
)
from qarac.tables.programs.selections import (
    Among,
    Beside,
    Condition,
    Pick,
    Ranks,
    Selection,
    Versus,
)


class Program(NamedTuple):
    """Rows to choose, and what to make of them.

    Attributes:
        by: The columns for each of whose values the program runs apart.
        shows_size: Each leading value comes with the figure that it was ranked by.
    """

    selection: Selection
    output: Output
    by: tuple[int, ...] = ()
    shows_size: bool = False

    def run(self, frame: Frame) -> Result:
        if self.by:
            rows = Selection(self.selection.conditions).rows(frame)
            return _by_group(
                frame,
                _in_time_order(frame, rows, self.by[0]),
                self.by,
                self.output,
                self.selection.pick,
            )
        result = self.output.run(frame, self.selection.rows(frame))
        if self.shows_size and (size := self._size) and self.output.column is not None:
            sized = _by_group(frame, result.rows, (self.output.column,), size)
            return result._replace(groups=sized.groups)
        return result

    def words(self, frame: Frame) -> str:
        """Describe the program, as in "sum of Hours where Team is Design"."""
        separator = ", " if isinstance(self.output, Contrast) else " "
        whole = separator.join(
            filter(None, [self.output.words(frame), self.selection.words(frame)])
        )
        return f"{whole}, for each {' and '.join(map(frame.name, self.by))}" if self.by else whole

    @property
    def ranks(self) -> Ranks | None:
        """The places that the program keeps, if it ranks rows or values."""
        pick = self.selection.pick
        if isinstance(self.output, Leaders):
            return self.output.ranks
        return pick.ranks if pick else None

    @property
    def _size(self) -> Output | None:
        """The output that gives the figure by which a leading value was ranked."""
        output, order = self.output, self.selection.order
        if isinstance(output, Leaders):
            measure = output.measure
            return Count() if measure is None else (Average if output.by_average else Sum)(measure)
        is_other = isinstance(output, Lookup) and order != output.column
        return Lookup(order) if is_other and order is not None else None

    @property
    def value_columns(self) -> set[int]:
        """The columns whose cells make up the answer."""
        columns = {self.output.column}
        if isinstance(self.output, Sum):
            columns.add(self.output.other)
        if isinstance(self.output, Leaders):
            columns.add(self.output.measure)
        return {column for column in columns if column is not None}

    @property
    def added_columns(self) -> set[int]:
        """The columns whose cells are added up or compared with each other."""
        match self.output:
            case Lookup() | Count():
                columns = {self.selection.order}
            case Leaders():
                columns = {self.output.measure}
            case _:
                return self.value_columns
        return {column for column in columns if column is not None}

    @property
    def conditions(self) -> list[Condition]:
        sides = (self.output.first, self.output.second) if isinstance(self.output, Contrast) else ()
        return [*self.selection.conditions, *sides]

    @property
    def tested_columns(self) -> set[int]:
        """The columns by which rows are chosen."""
        columns = {self.selection.order, *self.by}
        for condition in self.conditions:
            columns.add(condition.column)
            if isinstance(condition, Beside):
                columns.add(condition.anchor.column)
            if isinstance(condition, Versus):
                columns.add(condition.other)
        return {column for column in columns if column is not None}


def _by_group(
    frame: Frame, rows: Sequence[int], by: Sequence[int], output: Output, pick: Pick | None = None
) -> Result:
    members = defaultdict(list)
    for row in rows:
        members[tuple(frame.columns[at].codes[row] for at in by)].append(row)
    groups, used = [], list[int]()
    for codes, own in members.items():
        chosen = Selection((Among(frozenset(own), ""),), pick).rows(frame) if pick else own
        result = output.run(frame, chosen)
        texts = (
            "(blank)" if code is None else frame.columns[at].texts[code]
            for at, code in zip(by, codes, strict=True)
        )
        if result.values:
            groups.append((", ".join(texts), ", ".join(result.values)))
            used += result.rows
    return Result(tuple(map(": ".join, groups)), used, tuple(groups))


def _in_time_order(frame: Frame, rows: Sequence[int], by: int) -> Sequence[int]:
    """Sort rows by the dates that they are grouped by, if they are."""
    source = frame.columns[by].part_of
    keys = frame.columns[by if source is None else source].keys
    return sorted(rows, key=lambda row: keys[row] or 0)
