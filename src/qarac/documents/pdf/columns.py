"""Turns the lines of a table into its header and rows."""

import re
from bisect import bisect, insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from qarac.documents.cells import is_data
from qarac.documents.entries import finished, unfinished
from qarac.documents.pdf.amounts import is_amount
from qarac.documents.pdf.headers import column_names
from qarac.documents.pdf.lines import Cell, Line, nearest, overlapped

_LEADER_DOTS = re.compile(r"(?: ?\.){3,}| \.\.$")
_MAX_HEADER_LINES = 10
_MAX_NAME_CHARS = 50
_FULL_LABEL = 0.85


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A table on one page, with rows of equal length. `header` is empty if it starts with data."""

    header: list[str]
    rows: list[list[str]]
    page: int


@dataclass(slots=True)
class _Row:
    """A row's texts, with the first and the last of the lines that it wraps over."""

    texts: list[str]
    first: Line
    last: Line

    @property
    def is_label(self) -> bool:
        return not any(self.texts[1:])


def tabulate(lines: Sequence[Line]) -> Table:
    """Read `lines`, given from the top down, joining those that one row wraps over."""
    depth = _header_depth(lines)
    columns = _columns(lines[:depth], lines[depth:])
    rows: list[_Row] = []
    for line in lines[depth:]:
        row = _Row([""] * len(columns), line, line)
        for cell in line.cells:
            index = nearest(cell, columns) if len(line.cells) > 1 else _leftmost(cell, columns)
            row.texts[index] = f"{row.texts[index]} {_LEADER_DOTS.sub('', cell.text)}".strip()
        if rows and _continues(row, rows[-1], columns):
            pairs = zip(rows[-1].texts, row.texts, strict=True)
            rows[-1] = _Row([f"{old} {new}".strip() for old, new in pairs], rows[-1].first, line)
        else:
            rows.append(row)
    _qualify_repeated_labels(rows)
    figures = (i for i in range(1, len(columns)) if any(is_amount(row.texts[i]) for row in rows))
    header = column_names(lines[:depth], columns, next(figures, 0)) if depth else []
    return Table(_with_percent_signs(header, rows), [row.texts for row in rows], lines[0].page)


def has_amounts(line: Line) -> bool:
    return any(is_amount(cell.text) for cell in line.cells)


def _header_depth(lines: Sequence[Line]) -> int:
    """Count the header's lines. It ends at the first figure, sub-heading or second row label."""
    margin = min(line.left for line in lines)
    edge = min(line.cells[0].right for line in lines if line.left == margin)
    is_bold_header = not all(line.emphatic for line in lines[-2:])
    labelled, depth = False, 1
    for index, line in enumerate(lines[:_MAX_HEADER_LINES]):
        is_plain_row = line.left < edge and not (line.emphatic and is_bold_header)
        has_data = any(is_data(cell.text) and cell.text[-1] != "," for cell in line.cells)
        if has_amounts(line) or line.cells[0].text.endswith(":"):
            depth = index
            break
        above = lines[max(index - 1, 0)]
        follows_bold = above.emphatic > line.emphatic and len(above.cells) >= len(line.cells) - 1
        is_description = len(line.cells) == 2 and _is_sentence(line.cells[1].text)
        if is_plain_row and (labelled or has_data or follows_bold or is_description):
            depth = index
            break
        labelled |= line.left < edge
    while depth and len(lines[depth - 1].cells) == 1 and lines[depth - 1].left < edge:
        depth -= 1
    return depth


def _is_sentence(text: str) -> bool:
    return len(text) > _MAX_NAME_CHARS or (finished(text) and text.count(" ") > 1)


def _columns(header: Sequence[Line], body: Sequence[Line]) -> list[Cell]:
    """Find the columns: the cells of the fullest line, extended by other cells that span no gap."""
    width = max(len(line.cells) for line in body)
    full_names = [line for line in header if len(line.cells) > max(1, 0.7 * (width - 1))]
    fullest_first = sorted([*body, *full_names], key=lambda line: -len(line.cells))
    columns = list(fullest_first[0].cells)
    for line in fullest_first[1:]:
        if len(line.cells) < max(2, len(columns) / 2):
            break
        for cell in line.cells:
            met = overlapped(cell, columns) or _vacant_neighbour(cell, line, columns)
            if not met:
                insort(columns, cell, key=attrgetter("left"))
            elif len(met) == 1:
                old = columns[met[0]]
                columns[met[0]] = Cell("", min(old.left, cell.left), max(old.right, cell.right))
    return columns


def _vacant_neighbour(cell: Cell, line: Line, columns: list[Cell]) -> list[int]:
    """Find a column beside `cell` that its line leaves empty, since figures align right and names left."""
    after = bisect(columns, cell.left, key=attrgetter("left"))
    vacant = [
        index
        for index in range(max(after - 1, 0), min(after + 1, len(columns)))
        if not overlapped(columns[index], line.cells)
    ]
    return sorted(vacant, key=lambda index: -cell.overlap(columns[index]))[:1]


def _leftmost(cell: Cell, columns: list[Cell]) -> int:
    """Return the column in which a lone cell starts, as a long sub-heading may reach over others."""
    return min(overlapped(cell, columns), default=nearest(cell, columns))


def _continues(row: _Row, above: _Row, columns: list[Cell]) -> bool:
    pairs = zip(row.texts, above.texts, strict=True)
    if any(_is_value(new) and _is_value(old) for new, old in pairs):
        return False
    if not (label := row.texts[0]):
        return True
    if above.is_label:
        is_restyled = above.last.emphatic and not row.first.emphatic and len(row.first.cells) > 1
        if above.texts[0].endswith(":") or (is_restyled and not label[0].islower()):
            return False
        room = columns[1].left - columns[0].left
        is_full = above.last.right - columns[0].left > _FULL_LABEL * room
        return label[0].islower() or label[0] == "(" or unfinished(above.texts[0]) or is_full
    is_aside = label[0] == "(" and label[-1] == ")"
    return row.is_label and (label[0].islower() or is_aside or unfinished(above.texts[0]))


def _is_value(text: str) -> bool:
    return is_amount(text) or is_data(text)


def _with_percent_signs(header: list[str], rows: list[_Row]) -> list[str]:
    """Tell a column of percentages from the column of amounts whose name it shares."""
    names = header[:1]
    for index, (before, name) in enumerate(pairwise(header), 1):
        is_share = name and name == before and all("%" in (row.texts[index] or "%") for row in rows)
        names.append(f"{name} %" if is_share else name)
    return names


def _qualify_repeated_labels(rows: list[_Row]) -> None:
    """Put its sub-heading before a label that recurs, as in "Earnings per share: Basic"."""
    counts = Counter(row.texts[0] for row in rows)
    parents: list[_Row] = []
    for row in rows:
        while parents and parents[-1].first.left > row.first.left - 0.3 * row.first.size:
            parents.pop()
        if row.is_label:
            parents.append(row)
        elif parents and row.texts[0] and counts[row.texts[0]] > 1:
            row.texts[0] = f"{parents[-1].texts[0].removesuffix(':')}: {row.texts[0]}"
