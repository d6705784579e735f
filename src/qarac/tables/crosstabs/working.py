"""A reading of a cross-tabulation as an answer, with its operation in words and the cells that it used."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from qarac.documents.document import Row
from qarac.results import Answer, Cell, Group, Source, UsedRow, Working
from qarac.tables.cells.frame import Frame
from qarac.tables.crosstabs.scorer import Reading
from qarac.tables.working import listed, with_scale


def reading_as_answer(
    question: str,
    frame: Frame,
    reading: Reading,
    cite: Callable[[Row], Sequence[Source]],
    select: Callable[[Sequence[int]], str],
) -> Answer:
    """`cite` locates a row in each copy of its file, and `select` encodes a frame's rows for a follow-up."""
    (cells, operation, probability, _), values, table = reading, reading.values, frame.table
    names = {line.place: line.path for line in cells.grid.rows}
    headers = {line.place: line.path for line in cells.grid.columns}
    by_row = defaultdict(list)
    for row, column in cells.places:
        header = headers[column] or f"column {column + 1}"
        by_row[row].append(Cell(column=header, text=cells.grid.text(row, column), role="value"))
    cited = {row: cite(table.rows[row]) for row in by_row}
    used = (
        UsedRow(
            source=cited[row][0],
            cells=(Cell(column=frame.name(0), text=names[row], role="label"), *figures),
        )
        for row, figures in by_row.items()
    )
    is_grouped = operation.gives == "cells" and len(values) == len(cells.lines) > 1
    groups = list(zip(cells.labels, values, strict=True)) if is_grouped else []
    working = Working(
        operation=with_scale(cells.words(operation), table),
        values=values,
        count=len(by_row),
        rows=tuple(used),
        question=question,
        selection=select([at for at, row in enumerate(frame.origins) if row in by_row]),
        groups=tuple(Group(label=label, value=value) for label, value in groups),
    )
    return Answer(
        kind="table",
        text=listed([f"{label}: {value}" for label, value in groups] or values),
        confidence=probability,
        sources=tuple(source for places in cited.values() for source in places),
        working=working,
    )
