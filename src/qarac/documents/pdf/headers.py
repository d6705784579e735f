"""Names a table's columns from a header of several lines, in which a name may span several columns."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from qarac.documents.pdf.lines import Cell, Line, levels, merged, nearest, overlapped

_WRAPPED_EMS = 1.25  # The lines of one name are no further apart than this.
_CENTRED_COLUMNS = 0.25  # One more column on one side would move a group's centre twice as far.


def column_names(header: Sequence[Line], columns: Sequence[Cell], first_figure: int) -> list[str]:
    """Return each column's name, such as "Three Months Ended July 29, 2023".

    Args:
        first_figure: The index of the first column that holds amounts.
    """
    names = [""] * len(columns)
    below = None
    for line in map(merged, reversed(levels(header))):
        is_group = below is not None and below.baseline - line.baseline > _WRAPPED_EMS * line.size
        spans = list(_spans(line, columns, names, first_figure, is_group))
        for cell, span in reversed(list(zip(line.cells, spans, strict=True))):
            for index in span:
                names[index] = f"{cell.text} {names[index]}".strip()
        below = line
    return names


def _spans(
    line: Line, columns: Sequence[Cell], names: Sequence[str], first_figure: int, is_group: bool
) -> Iterator[range]:
    """Yield the columns that each cell of a header's line names, given the `names` from below it."""
    counts = Counter(names)
    is_repeated = [counts[name] > 1 for name in names]
    cores = [
        overlapped(cell, columns) or range(index := nearest(cell, columns), index + 1)
        for cell in line.cells
    ]
    limits = [*(core.start for core in cores[1:]), len(columns)]
    figures = range(first_figure, len(columns))
    start = 1
    for cell, core, limit in zip(line.cells, cores, limits, strict=True):
        room = range(min(start, core.start), max(limit, core.stop))
        is_settled = len(core) == 1 and _is_aligned(cell, columns[core.start], line.size)
        tells_apart = is_group and is_repeated[core.start] and 2 * len(cores) <= len(columns)
        span = core
        if is_group and len(cores) == 1 and _is_centred(cell, columns, figures):
            span = figures
        elif core.start and (tells_apart or not is_settled):
            repeats = _run_around(core, room, is_repeated) if is_repeated[core.start] else room
            span = (
                _widest(cell, columns, core, repeats) or _widest(cell, columns, core, room) or core
            )
        yield span
        start = span.stop


def _is_aligned(cell: Cell, column: Cell, size: float) -> bool:
    is_inside = column.left - size < cell.left and cell.right < column.right + size
    offsets = cell.left - column.left, cell.centre - column.centre, cell.right - column.right
    return is_inside or min(map(abs, offsets)) < size


def _is_centred(cell: Cell, columns: Sequence[Cell], span: range) -> bool:
    left, right = columns[span[0]].left, columns[span[-1]].right
    return abs(cell.centre - (left + right) / 2) < _CENTRED_COLUMNS * (right - left) / len(span)


def _run_around(core: range, room: range, is_wanted: Sequence[bool]) -> range:
    start, stop = core.start, core.stop
    while start > room.start and is_wanted[start - 1]:
        start -= 1
    while stop < room.stop and is_wanted[stop]:
        stop += 1
    return range(start, stop)


def _widest(cell: Cell, columns: Sequence[Cell], core: range, room: range) -> range | None:
    """Return the most columns, from `core` up to `room`, over which the cell is centred."""
    for start in range(room.start, core.start + 1):
        right = 2 * cell.centre - columns[start].left
        last = bisect_left(columns, right, core[-1], room[-1], key=lambda column: column.right)
        for stop in (last + 1, last):
            if stop >= core.stop and _is_centred(cell, columns, range(start, stop)):
                return range(start, stop)
    return None
