"""A program: the rows to choose, and what to make of them."""

from typing import NamedTuple

from qarac.tables.cells.frame import Frame
from qarac.tables.programs.outputs import Contrast, Count, Leaders, Lookup, Output, Result, Sum
from qarac.tables.programs.selections import Beside, Condition, Selection, Versus


class Program(NamedTuple):
    selection: Selection
    output: Output

    def run(self, frame: Frame) -> Result:
        return self.output.run(frame, self.selection.rows(frame))

    def words(self, frame: Frame) -> str:
        """Describe the program, as in "sum of Hours where Team is Design"."""
        separator = ", " if isinstance(self.output, Contrast) else " "
        return separator.join(filter(None, [self.output.words(frame), self.selection.words(frame)]))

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
        columns = {self.selection.order}
        for condition in self.conditions:
            columns.add(condition.column)
            if isinstance(condition, Beside):
                columns.add(condition.anchor.column)
            if isinstance(condition, Versus):
                columns.add(condition.other)
        return {column for column in columns if column is not None}
