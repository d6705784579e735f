"""Finds tables by alignment, since a table's cells may be drawn in any order and without rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from qarac.documents.entries import finished
from qarac.documents.pdf import lookalikes
from qarac.documents.pdf.amounts import is_amount
from qarac.documents.pdf.columns import Table, has_amounts, tabulate
from qarac.documents.pdf.lines import Cell, Line, levels, merged, overlapped, upright

_MAX_LINES_IN_ROW = 6
_MAX_SUB_HEADINGS = 4
_SHORT_EMS = 9
_ROW_GAP_EMS = 3.6
_HEADER_GAP_EMS = 2.3
_CAPTION_GAP_EMS = 1.6
_WRAPPED_EMS = 1.4


@dataclass(frozen=True, slots=True, eq=False)
class _Band:
    """Lines at one height that belong together, merged into one."""

    line: Line
    parts: list[Line]
    index: int


def find_tables(lines: Sequence[Line]) -> list[Line | Table]:
    """Return a page's lines, with each table in place of the lines that make it up."""
    order = {line: index for index, line in enumerate(lines)}
    free = [line for line in upright(lines) if not (line.is_code or line.kind)]
    bands = [_Band(merged(parts), parts, i) for i, parts in enumerate(_together(free, order))]
    is_titled = any(map(lookalikes.is_listing_title, lines))
    replacements: dict[Line, Sequence[Line | Table]] = {}

    def unused(indices: range) -> Iterator[_Band]:
        return (bands[index] for index in indices if bands[index].parts[0] not in replacements)

    for index, seed in enumerate(bands):
        if len(seed.line.cells) < 2 or seed.parts[0] in replacements:
            continue
        is_captions = lookalikes.is_row_of_captions(seed.line)
        below = unused(range(index + 1, len(bands)))
        region = _body(seed, below, _CAPTION_GAP_EMS if is_captions else _ROW_GAP_EMS, is_captions)
        if not is_captions:
            if not _is_table(region):
                continue
            header = _header_above(region, (bands[i] for i in range(index - 1, -1, -1)))
            extent = _extent([*header, *region])
            between = unused(range([*header, *region][0].index, region[-1].index + 1))
            region = [band for band in between if extent.left <= band.line.left < extent.right]
        rows = [band.line for band in region]
        parts = sorted((line for band in region for line in band.parts), key=order.__getitem__)
        text = (
            lookalikes.by_column(rows)
            if is_captions
            else lookalikes.as_text(rows, parts, is_titled)
        )
        replacements |= {line: [line] if text is parts else [] for line in parts}
        if text is not parts:
            replacements[parts[0]] = text or [tabulate(list(map(merged, levels(rows))))]
    return [item for line in lines for item in replacements.get(line, [line])]


def _together(lines: Sequence[Line], order: dict[Line, int]) -> Iterator[list[Line]]:
    """Group lines at one height if they are short or drawn together, unlike columns of prose."""
    for level in levels(lines):
        groups = [[level[0]]]
        for left, right in pairwise(level):
            drawn_together = abs(order[left] - order[right]) <= _MAX_LINES_IN_ROW
            both_short = _is_short(left) and _is_short(right)
            apart = not any(overlapped(cell, left.cells) for cell in right.cells)
            if apart and (drawn_together or both_short):
                groups[-1].append(right)
            else:
                groups.append([right])
        yield from groups


def _extent(bands: Sequence[_Band]) -> Cell:
    return Cell("", min(band.line.left for band in bands), max(band.line.right for band in bands))


def _is_short(line: Line) -> bool:
    return line.right - line.left < _SHORT_EMS * line.size or len(line.cells) > 2


def _body(seed: _Band, below: Iterable[_Band], gap_ems: float, keeps_tail: bool) -> list[_Band]:
    """Return `seed` and the bands below it for as long as they keep to its columns.

    A line to the left of a header is a sub-heading if the next row reaches under it.
    """
    body, beside = [seed], list[_Band]()
    fullest = seed.line
    figures, edge = seed.line, _first_amount(seed.line)
    for band in below:
        line, size = band.line, fullest.size
        passed = [other for other in beside[-_MAX_SUB_HEADINGS:] if other.line.shares_column(line)]
        if not line.shares_column(fullest):
            if line.baseline - body[-1].line.baseline > _MAX_SUB_HEADINGS * gap_ems * size:
                break
            beside += [band] if line.right <= fullest.left else []
            continue
        steps = pairwise(other.line.baseline for other in [body[-1], *passed, band])
        if any(lower - upper > gap_ems * size for upper, lower in steps):
            break
        straddles = len(overlapped(line.cells[0], fullest.cells)) > 1
        is_sub_heading = edge < inf and line.text.endswith(":") and line.size == size
        if straddles and len(line.cells) <= 2 and not is_sub_heading:
            break
        is_heading = edge < inf and len(line.cells) == 1 and line.size > 1.05 * size
        if abs(line.size - size) > 0.15 * size or is_heading or _is_new_header(line, figures, edge):
            break
        body += [*passed, band]
        beside = []
        if _first_amount(line) < inf:
            figures, edge = line, min(edge, _first_amount(line))
        if len(line.cells) >= len(fullest.cells):
            fullest = line
    while not keeps_tail and len(body[-1].line.cells) < 2 and not _is_wrapped(*body[-2:]):
        body.pop()
    return body


def _first_amount(line: Line) -> float:
    """Return where the amounts after a line's first cell begin, or infinity if it has none."""
    return next((cell.left for cell in line.cells[1:] if is_amount(cell.text)), inf)


def _is_new_header(line: Line, figures: Line, edge: float) -> bool:
    """Return whether `line` has names under the last row of `figures`, whose amounts start at `edge`."""
    names = [cell for cell in line.cells if cell.left > figures.cells[0].right]
    if has_amounts(line) or not any(cell.right > edge for cell in names):
        return False
    is_set_apart = line.baseline - figures.baseline > 2 * line.size
    if len(names) == len(line.cells):
        return is_set_apart or line.emphatic
    return len(names) > 1 and (is_set_apart or (line.emphatic and not figures.emphatic))


def _is_wrapped(above: _Band, band: _Band) -> bool:
    """Return whether a lone cell under a table is the end of a cell in its last row."""
    line = band.line
    is_close = line.baseline - above.line.baseline < _WRAPPED_EMS * line.size
    is_rest = line.text[0].islower() or line.left > above.line.left + line.size
    is_under_table = len(above.line.cells) > 1 or above.line.left > line.left - line.size
    return is_close and is_rest and is_under_table and not line.text.endswith(":")


def _is_table(body: Sequence[_Band]) -> bool:
    widths = sorted(len(band.line.cells) for band in body if len(band.line.cells) > 1)
    return len(widths) > 2 or (len(widths) == 2 and widths[0] > 2)


def _header_above(body: Sequence[_Band], above: Iterable[_Band]) -> list[_Band]:
    """Return the lines over the columns of values, from the top down, with any sub-heading under them."""
    rows = [band.line for band in body if len(band.line.cells) > 1]
    first = min(rows, key=lambda row: row.left).cells[0]
    start = min(cell.left for row in rows for cell in row.cells if cell.left > first.right)
    extent = _extent(body)
    seed = last = body[0].line
    header, sub_headings = list[_Band](), list[_Band]()
    for band in above:
        line = band.line
        if last.baseline - line.baseline > _HEADER_GAP_EMS * seed.size:
            break
        if not overlapped(extent, line.cells):
            continue
        if abs(line.size - seed.size) > 0.15 * seed.size or finished(line.text):
            break
        if line.left > first.right and line.left + line.right > 2 * start:
            header += [*sub_headings, band]
            sub_headings = []
        elif line.right < start and not header and has_amounts(seed) and len(sub_headings) < 2:
            sub_headings.append(band)
        else:
            break
        last = line
    return header[::-1]
