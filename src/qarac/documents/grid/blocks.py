"""Splits a grid that holds several tables, side by side or one above another."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile, zip_longest

from qarac.documents.cells import is_date, is_figure
from qarac.documents.grid.headers import header_depth, names_year
from qarac.documents.grid.rows import Line, only_columns, used_columns
from qarac.documents.limits import check_cells

_SAMPLE_ROWS = 50
_MAX_OPENING_ROWS = 8


def blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each table, in the order that a person would read them."""
    for side in _side_by_side(lines):
        for block in _stacked(side):
            yield from _side_by_side(block)


def _side_by_side(lines: list[Line]) -> list[list[Line]]:
    """Split at each blank column between some figures and a table that has its own labels."""
    columns = enumerate(used_columns(lines))
    runs = [[at for _, at in run] for _, run in groupby(columns, lambda pair: pair[1] - pair[0])]
    if len(runs) < 2:
        return [lines] if lines else []
    sides, sample = runs[:1], lines[:_SAMPLE_ROWS]
    for left, right in pairwise(runs):
        if _stand_apart(only_columns(sample, left), only_columns(sample, right)):
            sides.append([])
        sides[-1] = sides[-1] + right
    check_cells(len(lines) * len(sides))
    return [only_columns(lines, side) for side in sides] if len(sides) > 1 else [lines]


def _stand_apart(left: Sequence[Line], right: Sequence[Line]) -> bool:
    left, right = ([line for line in side if not line.is_banner] for side in (left, right))
    if not left or len(right) < 2:
        return False
    labels = [line.texts[0] for line in right[1:]]
    is_labelled = 2 * sum(is_date(text) or text[:1].isalpha() for text in labels) > len(labels)
    have_data = all(any(line.has_data for line in side) for side in (left, right))
    return is_labelled and (have_data or left[0].filled == right[0].filled)


def _stacked(lines: list[Line]) -> Iterator[list[Line]]:
    """Split below some figures, wherever a blank row or a period's name leads to a new header."""
    start, has_data = 0, False
    for index, (above, line) in enumerate(pairwise(lines), 1):
        has_data = has_data or above.has_data
        is_break = line.number > above.number + 1 or (line.is_banner and names_year(line.filled[0]))
        if has_data and is_break:
            earlier = lines[start : min(index, start + _MAX_OPENING_ROWS)]
            if _opens_table(lines[index : index + _MAX_OPENING_ROWS], earlier):
                yield lines[start:index]
                start, has_data = index, False
    yield lines[start:]


def _opens_table(lines: Sequence[Line], earlier: Sequence[Line]) -> bool:
    """Return whether the lines start with any titles, and then with names over figures."""
    opening = list(takewhile(lambda line: not line.has_data, lines))
    header = [line for line in opening if not line.is_banner]
    if not header or len(opening) == len(lines):
        return False
    names, data = header[-1], lines[len(opening)]
    if any(names.filled == line.filled for line in earlier):
        return True
    is_detached = data.number > opening[-1].number + 1 and len(header) == 1
    if is_detached or header_depth([*header, data]) != len(header):
        return False
    pairs = zip_longest(names.texts, data.texts, fillvalue="")
    names_of_figures = [name for name, value in pairs if is_figure(value)]
    return bool(names_of_figures) and all(name[:1].isalnum() for name in names_of_figures)
