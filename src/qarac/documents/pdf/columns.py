"""Turns the lines of a table into its header and rows."""

import re
from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from qarac.documents.cells import is_data
from qarac.documents.pdf.lines import Cell, Line

_LEADER_DOTS = re.compile(r"(?: ?\.){3,}| \.\.$")
_MAX_HEADER_LINES = 6


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A table on one page, with rows of equal length. `header` is empty if it starts with data."""

    header: list[str]
    rows: list[list[str]]
    page: int


def tabulate(lines: Sequence[Line]) -> Table:
    """Read `lines`, given from the top down, joining those that one row wraps over."""
    depth = _header_depth(lines)
    columns = _columns(lines)
    rows: list[list[str]] = []
    for line in lines[depth:]:
        row = [""] * len(columns)
        for cell in line.cells:
            index = _nearest(cell, columns)
            row[index] = f"{row[index]} {_LEADER_DOTS.sub('', cell.text)}".strip()
        if rows and _continues(row, rows[-1]):
            rows[-1] = [f"{old} {new}".strip() for old, new in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return Table(_names(lines[:depth], columns) if depth else [], rows, lines[0].page)


def _header_depth(lines: Sequence[Line]) -> int:
    """Count the header's lines. It ends at the first figure or second row label, and leaves a row below."""
    margin = min(line.left for line in lines)
    edge = min(line.cells[0].right for line in lines if line.left == margin)
    labelled = False
    for depth, line in enumerate(lines[:_MAX_HEADER_LINES]):
        has_label = line.left < edge
        if any(is_data(cell.text) for cell in line.cells) or line.cells[0].text.endswith(":"):
            return depth
        if has_label and labelled:
            return depth
        labelled |= has_label
    return 1


def _columns(lines: Sequence[Line]) -> list[Cell]:
    """Find the columns: the cells of the fullest line, extended by other cells that span no gap."""
    fullest_first = sorted(lines, key=lambda line: -len(line.cells))
    columns = list(fullest_first[0].cells)
    for line in fullest_first[1:]:
        if len(line.cells) < max(2, len(columns) / 2):
            break
        for cell in line.cells:
            met = [index for index, column in enumerate(columns) if column.overlap(cell) > 0]
            met = met or _vacant_neighbour(cell, line, columns)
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
        if all(other.overlap(columns[index]) <= 0 for other in line.cells)
    ]
    return sorted(vacant, key=lambda index: -cell.overlap(columns[index]))[:1]


def _nearest(cell: Cell, columns: list[Cell]) -> int:
    return max(range(len(columns)), key=lambda index: cell.overlap(columns[index]))


def _names(header: Sequence[Line], columns: list[Cell]) -> list[str]:
    top, *lower = (_line_names(line.cells, columns) for line in header)
    stacks = list(zip(*lower, strict=True))
    if len(set(stacks)) < len(stacks) and 1 < len(header[0].cells) <= len(columns) / 2:
        top = _group_names(header[0].cells, columns)
    return [" ".join(filter(None, stack)) for stack in zip(top, *lower, strict=True)]


def _line_names(cells: Sequence[Cell], columns: list[Cell]) -> list[str]:
    names = [[cell.text for cell in cells if cell.overlap(column) > 0] for column in columns]
    for cell in cells:
        if cell.overlap(columns[index := _nearest(cell, columns)]) <= 0:
            names[index].append(cell.text)
    return [" ".join(parts) for parts in names]


def _group_names(groups: Sequence[Cell], columns: list[Cell]) -> list[str]:
    """Return each column's group name, given that each name is centred over its group of columns."""
    edges = [groups[0].centre - (groups[1].centre - groups[0].centre) / 2]
    for group in groups:
        edges.append(max(2 * group.centre - edges[-1], group.right))
    names = ["", *(group.text for group in groups), ""]
    return [names[bisect(edges, column.centre)] for column in columns]


def _continues(row: list[str], above: list[str]) -> bool:
    if any(is_data(new) and is_data(old) for new, old in zip(row, above, strict=True)):
        return False
    is_partial = min(sum(map(bool, row)), sum(map(bool, above))) == 1
    return not row[0] or (is_partial and (row[0][0].islower() or row[0][0] == "("))
