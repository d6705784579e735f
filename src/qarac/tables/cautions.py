"""What is wrong with a result that a program computed faithfully from the cells as they were read."""

from collections.abc import Iterator
from typing import NamedTuple

from qarac.tables.cells.columns import Doubt, Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.engine import Solution
from qarac.tables.programs.outputs import Count, Lookup
from qarac.tables.programs.selections import Selection


class Caution(NamedTuple):
    """A sentence that is said with the answer, or, if `is_fatal`, in its place."""

    text: str
    is_fatal: bool = False


def cautions(frame: Frame, solution: Solution) -> list[Caution]:
    return [*_doubts(frame, solution), *_cells(frame, solution)]


def doubted_dates(frame: Frame) -> list[Caution]:
    """A period that matches no row may do so under the other reading."""
    return [
        Caution(_ambiguous(frame, at, column.doubt), True)
        for at, column in enumerate(frame.columns)
        if column.doubt and column.kind is Kind.DATE
    ]


def _ambiguous(frame: Frame, column: int, doubt: Doubt) -> str:
    return f"{frame.name(column)} is ambiguous: {doubt.cause}."


def _doubts(frame: Frame, solution: Solution) -> Iterator[Caution]:
    """A column that can be read in two ways matters only if the answer depends on which."""
    program = solution.program
    for at in sorted(program.value_columns | program.tested_columns):
        if doubt := frame.columns[at].doubt:
            is_comparable = frame.columns[at].part_of is None and len(
                frame.contrary.columns
            ) == len(frame.columns)
            other = program.run(frame.contrary).values if is_comparable else None
            if other != solution.result.values:
                text = _ambiguous(frame, at, doubt)
                if other and len(other) == len(solution.result.values) == 1:
                    text += (
                        f" One reading gives {solution.result.values[0]}, and the other {other[0]}."
                    )
                yield Caution(text, doubt.is_even)
            return


def _cells(frame: Frame, solution: Solution) -> Iterator[Caution]:
    program = solution.program
    is_added = not isinstance(program.output, Lookup | Count)
    for at in sorted(program.added_columns):
        column = frame.columns[at]
        rows = (
            Selection(program.selection.conditions).rows(frame)
            if program.selection.pick
            else solution.result.rows
        )
        units = (
            sorted({column.units[row] for row in rows if column.units[row]}) if column.units else []
        )
        if len({unit.lower().rstrip("s.") for unit in units}) > 1:
            yield Caution(
                f"{frame.name(at)} mixes {units[0]} and {units[1]}, which qarac doesn't convert.",
                True,
            )
        if is_added and (missing := sum(column.keys[row] is None for row in rows)):
            yield Caution(
                f"Left out, for having no number in {frame.name(at)}: {missing:,} of the {len(rows):,} rows."
            )
