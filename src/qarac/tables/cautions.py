"""Warnings about a result that was computed correctly from cells which may be ambiguous or incomplete."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qarac.tables.cells.columns import Doubt, Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.engine import Solution
from qarac.tables.programs.outputs import Count, Lookup, Share, Sum
from qarac.tables.programs.selections import Selection


class Caution(NamedTuple):
    """A warning that is shown with the answer or, if `is_fatal`, in its place."""

    text: str
    is_fatal: bool = False


def cautions(frame: Frame, solution: Solution) -> list[Caution]:
    return [*_ambiguity_cautions(frame, solution), *_cell_cautions(frame, solution)]


def doubted_dates(frame: Frame) -> list[Caution]:
    """Warn of each ambiguous date column: a period that matches no row may match under the other reading."""
    return [
        Caution(_ambiguous(frame, at, column.doubt), is_fatal=True)
        for at, column in enumerate(frame.columns)
        if column.doubt and column.kind is Kind.DATE
    ]


def _ambiguous(frame: Frame, column: int, doubt: Doubt) -> str:
    return f"{frame.name(column)} is ambiguous: {doubt.cause}."


def _ambiguity_cautions(frame: Frame, solution: Solution) -> Iterator[Caution]:
    """Warn of a column that can be read in two ways, but only if the answer depends on which."""
    program, values = solution.program, solution.result.values
    for at in sorted(program.value_columns | program.tested_columns):
        if doubt := frame.columns[at].doubt:
            is_original = frame.columns[at].part_of is None
            is_comparable = is_original and len(frame.contrary.columns) == len(frame.columns)
            other = program.run(frame.contrary).values if is_comparable else None
            if other != values:
                text = _ambiguous(frame, at, doubt)
                if other and len(other) == len(values) == 1:
                    text += f" One reading gives {values[0]}, and the other {other[0]}."
                yield Caution(text, doubt.is_even)
            return


def _cell_cautions(frame: Frame, solution: Solution) -> Iterator[Caution]:
    """Warn of mixed units and of missing numbers in the columns that the program adds or compares."""
    program, rows = solution.program, solution.result.rows
    is_added = not isinstance(program.output, Lookup | Count)
    if program.ranks or isinstance(program.output, Share):
        rows = Selection(program.selection.conditions if program.ranks else ()).rows(frame)
    if isinstance(output := program.output, Sum) and output.other is not None:
        first, second = (_units(frame, at, rows) for at in (output.column, output.other))
        if first and second and _differ([first[0], second[0]]):
            names = f"{frame.name(output.column)} is in {first[0]} and {frame.name(output.other)}"
            yield Caution(f"{names} in {second[0]}, which qarac doesn't convert.", is_fatal=True)
    for at in sorted(program.added_columns):
        column, name = frame.columns[at], frame.name(at)
        if _differ(units := _units(frame, at, rows)) and frame.currencies.get(at) not in program.by:
            text = f"{name} mixes {units[0]} and {units[1]}, which qarac doesn't convert."
            yield Caution(text, is_fatal=True)
        missing = sum(column.keys[row] is None and row not in column.repeats for row in rows)
        if is_added and missing:
            count = f"{missing:,} of the {len(rows):,} rows"
            yield Caution(f"Left out, for having no number in {name}: {count}.")


def _units(frame: Frame, column: int, rows: Sequence[int]) -> list[str]:
    units = frame.columns[column].units
    return sorted(
        {units[row] for row in rows} - {""} if units else frame.currencies_in(column, rows)
    )


def _differ(units: Sequence[str]) -> bool:
    return len({unit.lower().rstrip("s.") for unit in units}) > 1
