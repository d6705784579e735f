"""Recognises aligned text that is not a table: contents, indexes, captions, charts and prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from qarac.documents.document import Kind
from qarac.documents.pdf.amounts import is_amount
from qarac.documents.pdf.columns import has_amounts
from qarac.documents.pdf.lines import Cell, Line, Word, lines_of, nearest
from qarac.documents.pdf.order import is_prose, reading_order

_CAPTION = re.compile(
    r"(?i)(?:figure|fig\.|photo|plate|picture|image|chart|map) ?\d[\d.-]*[.:]? \w"
)
_PAGES = r"(?:\d{1,4}|[ivx]{1,5})(?:[,–-] ?\d{1,4})*"
_PAGE_LIST = re.compile(_PAGES)
_AFTER_LEADER = re.compile(rf"\. ?\. ?\. ?{_PAGES}$")
_INDEX_ENTRY = re.compile(r"[^\W\d]\)?, \d{1,3}(?:(?:, |[–-])\d{1,3})*$")
_LISTING_TITLE = re.compile(r"(?i)(?:table of )?contents|(?:subject |general )?index|list of \w+s")
_MIN_UNTITLED_ENTRIES = 6
_MAX_SPACE_EMS = 2.5


def is_listing_title(line: Line) -> bool:
    return bool(_LISTING_TITLE.fullmatch(line.text))


def is_row_of_captions(line: Line) -> bool:
    return all(_CAPTION.match(cell.text) for cell in line.cells)


def by_column(rows: Sequence[Line]) -> list[Line]:
    """Return a paragraph for each cell of the first row, with the cells that are under it."""
    first, *rest = rows
    cells = list(first.cells)
    for cell in (cell for row in rest for cell in row.cells):
        index = nearest(cell, first.cells)
        cells[index] = cells[index]._replace(text=f"{cells[index].text} {cell.text}")
    return [replace(first, cells=(cell,), monospace=0, kind=Kind.PROSE) for cell in cells]


def as_text(rows: Sequence[Line], parts: list[Line], is_titled: bool) -> list[Line] | None:
    """Return aligned lines in reading order if they only look like a table, and otherwise None.

    Args:
        rows: The lines, merged where they are at one height.
        parts: The same lines as they were drawn.
        is_titled: Whether the page calls itself a list of contents or an index.
    """
    split = [row for row in rows if len(row.cells) > 1]
    if _points_to_pages(split, is_titled):
        return [replace(row, kind=Kind.POINTER) for row in rows]
    is_chart = sum(len(row.cells) == 1 and has_amounts(row) for row in rows) > len(split)
    if is_chart or _is_justified(split):
        return parts
    if not all(is_prose([row.cells[side].text for row in split]) for side in (0, -1)):
        return None
    if all(len(line.cells) == 1 for line in parts):
        return parts
    runs = [
        Word(*cell, line.baseline, line.size, line.emphatic)
        for line in parts
        for cell in line.cells
    ]
    return lines_of(reading_order(runs), parts[0].page)


def _points_to_pages(rows: Sequence[Line], is_titled: bool) -> bool:
    cells = [cell.text for row in rows for cell in row.cells]
    if 2 * sum(bool(_INDEX_ENTRY.search(text)) for text in cells) > len(cells):
        return True
    entries = [row for row in rows if not any(is_amount(cell.text) for cell in row.cells[1:-1])]
    if 2 * sum(bool(_AFTER_LEADER.search(row.text)) for row in entries) > len(rows):
        return True
    ends = [row.cells[-1].text for row in entries]
    numbers = [int(text) for text in ends if text.isdecimal() and len(text) < 4]
    if is_titled:
        is_paged = sum(bool(_PAGE_LIST.fullmatch(row.cells[-1].text)) for row in rows)
        initials = [row.text[0].lower() for row in rows]
        is_ordered = (numbers and numbers == sorted(numbers)) or initials == sorted(initials)
        return is_paged >= len(rows) - 1 and bool(is_ordered)
    is_numbered = 2 * sum(bool(re.match(r"(?:\w+ )?\d+\.\d* ", row.text)) for row in rows) > len(
        rows
    )
    is_long = len(numbers) == len(rows) >= _MIN_UNTITLED_ENTRIES
    return is_numbered and is_long and numbers == sorted(numbers)


def _is_justified(rows: Sequence[Line]) -> bool:
    """Return whether the gaps are the stretched spaces of prose, which are narrow and don't line up."""
    gaps = [-a.overlap(b) / row.size for row in rows for a, b in pairwise(row.cells)]
    if median(gaps) > _MAX_SPACE_EMS or 2 * sum(map(has_amounts, rows)) >= len(rows):
        return False
    aligned = [
        _lines_up(cell, above.cells[nearest(cell, above.cells)], row.size)
        for above, row in pairwise(rows)
        for cell in row.cells[1:]
    ]
    return 2 * sum(aligned) <= len(aligned)


def _lines_up(cell: Cell, other: Cell, size: float) -> bool:
    offsets = cell.left - other.left, cell.centre - other.centre, cell.right - other.right
    return min(map(abs, offsets)) < 0.3 * size
