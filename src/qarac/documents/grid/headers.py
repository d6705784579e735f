"""Finds the rows of a table's header, and joins them into a name for each column."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise, takewhile, zip_longest

from qarac.documents.cells import Covered, Formatted, Value, is_data, is_date, plain, show
from qarac.documents.grid.rows import Line

MAX_HEADER_ROWS = 4
MAX_MERGED_CHARS = 200
"""A merged cell with more text than this is prose, and is not repeated as a label is."""

_MAX_TITLE_ROWS = 20
_MAX_ROWS_TO_DATA = 8
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)|\bFY ?\d\d\b")
_SPAN_OF_TIME = re.compile(r"(?i)\b(?:end(?:ed|ing)|as (?:of|at))\b")


def names_year(text: str) -> bool:
    return bool(_YEAR.search(text))


def years_in(text: str) -> set[str]:
    return set(_YEAR.findall(text))


def header_start(lines: Sequence[Line]) -> int:
    """Count the lines of titles and remarks above the header."""
    top = lines[: _MAX_TITLE_ROWS + 1]
    width = max(len(line.filled) for line in top)
    start = next((index for index in range(len(top)) if not _is_preamble(top, index, width)), 0)
    # Several ragged lines that start in the first column, over a whole set of names, are remarks.
    ragged = takewhile(lambda line: line.texts[0] and len(set(line.filled)) < width, top[start:])
    end = start + sum(1 for _ in takewhile(_holds_names, ragged))
    names, below = top[end : end + 1], top[end + 1 : end + 2]
    is_whole = below and below[0].has_data and len(set(names[0].filled)) == width
    return end if end > start + 1 and is_whole and _holds_names(names[0]) else start


def _is_preamble(lines: Sequence[Line], index: int, width: int) -> bool:
    """Return whether a line is a title, or some metadata, above a header that is wider."""
    line, below = lines[index], lines[index + 1 :]
    if width == 1 or not below:
        return False
    if line.is_banner:
        is_only_name = width == 2 and below[0].has_data
        return bool(line.texts[0]) or not (is_only_name or _is_group(line, below[0]))
    is_narrow = len(line.filled) <= max(2, width // 2) and len(line.filled) < width
    wide = next((other for other in below if len(other.filled) > len(line.filled)), None)
    is_packed_left = all(line.texts[: len(line.filled)])
    return is_narrow and is_packed_left and wide is not None and not wide.has_data


def _is_group(line: Line, below: Line) -> bool:
    """Return whether a line's only text is part of the names below it, as "Three months ended" is."""
    text = line.filled[0]
    is_over_names = line.number + 1 == below.number and _holds_names(below)
    is_period = _SPAN_OF_TIME.search(text) and not names_year(text)
    return is_over_names and len(text) <= MAX_MERGED_CHARS and bool(line.has_span or is_period)


def header_depth(lines: Sequence[Line]) -> int:
    """Count the header's rows, which is 0 if the table starts with data."""
    first, *below = lines[:_MAX_ROWS_TO_DATA]
    mostly_figures = 2 * sum(map(is_data, first.filled)) >= len(first.filled)
    if not below or is_data(first.texts[0]) or (first.texts[0] and mostly_figures):
        return int(bool(below) and _has_dates_over_amounts(first, below[0]))
    depth = 1
    for upper, lower in pairwise(lines[:MAX_HEADER_ROWS]):
        if not _continues(upper, lower):
            break
        depth += 1
        following = (line for line in below[depth - 1 :] if any(line.texts[1:]))
        after = next(following, None)
        if after and after.has_data and not _continues(lower, after):
            return depth
    return depth if any(line.has_span for line in lines[: depth - 1]) else 1


def _holds_names(line: Line) -> bool:
    """Return whether a line has no figures, other than dates that have no label before them."""
    return all(not is_data(text) or (is_date(text) and not line.texts[0]) for text in line.texts)


def _continues(upper: Line, lower: Line) -> bool:
    """Return whether `lower` has names that `upper` groups, or the ends of names that it starts."""
    if not (_holds_names(lower) and any(lower.texts[1:])):
        return False
    pairs = zip_longest(upper.texts[1:], lower.texts[1:], fillvalue="")
    groups = [group for group, name in pairs if name]
    is_unlabelled = not upper.texts[0] and not lower.texts[0]
    return is_unlabelled or "" in groups or len(set(groups)) < len(groups)


def _has_dates_over_amounts(first: Line, second: Line) -> bool:
    pairs = zip(first.texts[1:], second.texts[1:], strict=False)
    return any(is_date(name) and is_data(value) and not is_date(value) for name, value in pairs)


def column_names(header: Sequence[Line]) -> tuple[str, ...]:
    """Join stacked names, so that "Three months ended" over "2023" names one column."""
    width = max((len(line.cells) for line in header), default=0)
    stacks: list[list[str]] = [[] for _ in range(width)]
    for line in reversed(header):
        names = [*map(_name, line.cells), *[""] * (width - len(line.cells))]
        if not line.has_span:
            names = _over_their_columns(names, [" ".join(stack) for stack in stacks])
        for stack, name in zip(stacks, names, strict=True):
            if name and name not in stack:
                stack.insert(0, name)
    return tuple(" ".join(stack).removesuffix(":") for stack in stacks)


def _name(cell: Value) -> str:
    """Return a header's cell as text. A date is in ISO form, since "Jan-25" could also be a day."""
    if isinstance(cell, Covered):
        return _name(cell.value) if len(cell.text) <= MAX_MERGED_CHARS else ""
    is_a_date = isinstance(cell, Formatted) and isinstance(cell.value, date)
    return plain(cell) if is_a_date else show(cell)


def _over_their_columns(groups: list[str], names: Sequence[str]) -> list[str]:
    """Repeat each group's name over its columns, where no merged cell shows which they are.

    Names that come round once for each group show it, wherever in its group a name is set. So do
    periods under a single name. Otherwise a group reaches over the named columns to its right.
    """
    columns = [at for at, name in enumerate(names) if name and at]
    found = [groups[at] for at in columns if groups[at]]
    below, spread = [names[at] for at in columns], groups[:]
    size = len(columns) // len(found) if found else 0
    is_regular = below == below[:size] * len(found) and (
        len(found) > 1 or all(map(names_year, below))
    )
    if is_regular and max(map(len, found), default=0) <= MAX_MERGED_CHARS:
        for number, at in enumerate(columns):
            spread[at] = found[number // size]
        return spread
    for at in columns:
        if not spread[at] and len(spread[at - 1]) <= MAX_MERGED_CHARS:
            spread[at] = spread[at - 1]
    return spread
