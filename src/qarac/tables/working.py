"""A solution as an answer, with its operation in words and the cells that it used."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from qarac.documents.document import Row, Table
from qarac.results import Answer, Cell, Group, Source, UsedRow, Working
from qarac.tables.cells.columns import Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.engine import Solution
from qarac.tables.programs.parts import Links
from qarac.tables.programs.program import Program

MAX_CITED = 100
MAX_LISTED = 1000

_SCALE = re.compile(r"(?i)\bin (?:thousand|[mb]illion)s\b[^()\n]*")

Role = Literal["value", "condition", "label"]


def answer(
    links: Links, solution: Solution, cite: Callable[[Row], Sequence[Source]], selection: str
) -> Answer:
    """Turn a solution into an answer with its working. `cite` locates a row in each copy of its file."""
    frame, (program, (values, rows, groups), confidence, _) = links.frame, solution
    # Where no row matches, the count of 0 rests on the table itself.
    shown = rows[:MAX_CITED] or [0]
    cited = {row: cite(frame.table.rows[frame.origins[row]]) for row in shown}
    roles = _roles(frame, program)
    used = (
        UsedRow(
            source=cited[row][0],
            cells=tuple(
                Cell(column=frame.name(at), text=frame.columns[at].texts[row], role=role)
                for at, role in roles.items()
            ),
        )
        for row in rows[:MAX_CITED]
    )
    unit = "cell" if frame.is_lengthened else "row"
    operation = f"{program.words(frame)}, {_counted(len(rows), unit)}"
    if len(rows) == frame.height > 1 and frame.summaries:
        totals = {frame.origins[row] for row in frame.summaries}
        operation += f", without {_counted(len(totals), 'total row')}"
    working = Working(
        operation=with_scale(operation, frame.table),
        values=values[:MAX_LISTED],
        count=len(rows),
        rows=tuple(used),
        question=links.question.text,
        selection=selection,
        groups=tuple(Group(label=label, value=value) for label, value in groups[:MAX_LISTED]),
    )
    sources = tuple(dict.fromkeys(source for places in cited.values() for source in places))
    text = listed([f"{label}: {value}" for label, value in groups] or values)
    return Answer(text=text, confidence=confidence, sources=sources, working=working)


def with_scale(operation: str, table: Table) -> str:
    """Add the scale that a table's title gives its figures, such as "in millions"."""
    scale = _SCALE.search(table.title)
    return (
        f"{operation}. Figures are {scale[0][0].lower()}{scale[0][1:].rstrip()}"
        if scale
        else operation
    )


def listed(values: Sequence[str]) -> str:
    shown = [*values[:MAX_LISTED]]
    if len(values) > MAX_LISTED:
        shown.append(f"and {len(values) - MAX_LISTED:,} more")
    return ("; " if any("," in value for value in values) else ", ").join(shown)


def _roles(frame: Frame, program: Program) -> dict[int, Role]:
    """Return the columns to show, in the table's order, each with its role in the program."""
    texts = [at for at, column in enumerate(frame.columns[:3]) if column.kind is Kind.TEXT]
    labels = range(len(frame.columns) - 1) if frame.is_lengthened else [0, *texts[:1]]
    roles: dict[int, Role] = dict.fromkeys(labels, "label")
    roles |= dict.fromkeys(program.tested_columns, "condition")
    roles |= dict.fromkeys(program.value_columns, "value")
    return dict(sorted(roles.items()))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
