"""Finds tables by alignment, since a table's cells may be drawn in any order and without rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from qarac.documents.pdf.columns import Table, tabulate
from qarac.documents.pdf.lines import Cell, Line, Word, is_prose, lines_of, reading_order, upright

_MAX_LINES_IN_ROW = 6
_SHORT_EMS = 9
_ROW_GAP_EMS = 3.2
_HEADER_GAP_EMS = 2.0


@dataclass(frozen=True, slots=True, eq=False)
class _Band:
    """Lines at one height that belong together, merged into one."""

    merged: Line
    parts: list[Line]

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.merged.cells


def find_tables(lines: Sequence[Line]) -> list[Line | Table]:
    """Return a page's lines, with each table in place of the lines that make it up."""
    order = {line: index for index, line in enumerate(lines)}
    bands = list(_bands([line for line in upright(lines) if not line.is_code], order))
    replacements: dict[Line, Sequence[Line | Table]] = {}
    for index, band in enumerate(bands):
        if len(band.cells) < 2 or band.parts[0] in replacements:
            continue
        body = [band, *_extend(band, bands[index + 1 :], _ROW_GAP_EMS)]
        while len(body[-1].cells) < 2 and not _is_wrapped(body[-1], body[-2]):
            body.pop()
        widths = sorted(len(row.cells) for row in body if len(row.cells) > 1)
        if len(widths) < 2 or (len(widths) < 3 and widths[0] < 3):
            continue
        above = _extend(band, bands[:index][::-1], _HEADER_GAP_EMS, from_second_column=True)
        region = [row for row in [*above[::-1], *body] if row.parts[0] not in replacements]
        parts = sorted((line for row in region for line in row.parts), key=order.__getitem__)
        replacements |= dict.fromkeys(parts, ())
        replacements[parts[0]] = _read(region, parts)
    return [item for line in lines for item in replacements.get(line, [line])]


def _bands(lines: Sequence[Line], order: dict[Line, int]) -> Iterator[_Band]:
    """Merge lines at one height if they are short or drawn together, unlike columns of prose."""
    for level in _levels(lines):
        groups = [[level[0]]]
        for left, right in pairwise(level):
            drawn_together = abs(order[left] - order[right]) <= _MAX_LINES_IN_ROW
            both_short = _is_short(left) and _is_short(right)
            apart = all(cell.overlap(other) <= 0 for cell in left.cells for other in right.cells)
            if apart and (drawn_together or both_short):
                groups[-1].append(right)
            else:
                groups.append([right])
        for parts in groups:
            cells = sorted((cell for line in parts for cell in line.cells), key=attrgetter("left"))
            yield _Band(replace(parts[0], cells=tuple(cells)), parts)


def _levels(lines: Sequence[Line]) -> list[list[Line]]:
    levels: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if levels and line.baseline - levels[-1][0].baseline < 0.35 * line.size:
            levels[-1].append(line)
        else:
            levels.append([line])
    return [sorted(level, key=lambda line: line.left) for level in levels]


def _is_short(line: Line) -> bool:
    return line.right - line.left < _SHORT_EMS * line.size or len(line.cells) > 2


def _extend(
    seed: _Band, others: Sequence[_Band], gap_ems: float, *, from_second_column: bool = False
) -> list[_Band]:
    """Return the first of `others` for as long as they keep to the table's columns, starting at `seed`."""
    taken: list[_Band] = []
    row, last = seed.merged, seed.merged
    for band in others:
        line = band.merged
        if abs(line.baseline - last.baseline) > gap_ems * row.size:
            break
        if not line.shares_column(row):
            continue
        straddles = sum(line.cells[0].overlap(cell) > 0 for cell in row.cells) > 1
        is_right_of_first = line.left > row.cells[0].right
        fits = is_right_of_first if from_second_column else not straddles or len(line.cells) > 2
        if not fits or abs(line.size - row.size) > 0.15 * row.size:
            break
        taken.append(band)
        last = line
        if len(line.cells) >= len(row.cells):
            row = line
    return taken


def _is_wrapped(band: _Band, above: _Band) -> bool:
    """Return whether a lone cell under a table is the end of a cell in its last row."""
    line = band.merged
    is_close = line.baseline - above.merged.baseline < 1.4 * line.size
    return is_close and (line.text[0].islower() or line.left > above.merged.left + line.size)


def _read(region: list[_Band], parts: list[Line]) -> Sequence[Line | Table]:
    rows = [band.cells for band in region if len(band.cells) > 1]
    if not all(is_prose([cells[side].text for cells in rows]) for side in (0, -1)):
        return [tabulate([band.merged for band in region])]
    if all(len(line.cells) == 1 for line in parts):
        return parts
    runs = [
        Word(*cell, line.baseline, line.size, line.emphatic)
        for line in parts
        for cell in line.cells
    ]
    return lines_of(reading_order(runs), parts[0].page)
