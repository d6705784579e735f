"""Lays out the slides of any format in reading order: title, boxes, and then the speaker's notes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from qarac.documents.cells import Value, rewritten
from qarac.documents.document import Document, Place
from qarac.documents.formats.office.output import MarkedBuilder
from qarac.documents.grid import GridRow

_MAX_HEADING_CHARS = 60
_MAX_COLUMN_ROWS = 20
_SLACK = 0.1  # Boxes that were placed by hand overlap by up to this share of their size.


class Grid(NamedTuple):
    rows: Sequence[Sequence[Value]]
    header_rows: int | None = None


class Box(NamedTuple):
    """A shape with its paragraphs as marked text, its table, or the shapes that it groups."""

    left: float
    top: float
    width: float
    height: float
    paragraphs: Sequence[str] = ()
    grid: Grid | None = None
    members: Sequence["Box"] = ()


class Slide(NamedTuple):
    title: str
    boxes: Sequence[Box]
    notes: Sequence[str]


def deck(slides: Iterable[Slide]) -> Document:
    builder = MarkedBuilder()
    for number, slide in enumerate(slides, 1):
        place = Place(slide=number)
        builder.forget_heading()
        builder.heading(builder.spell(slide.title, place), place, level=1, is_title=number == 1)
        _add_boxes(builder, slide.boxes, place)
        _add_box(builder, Box(0, 0, 0, 0, slide.notes), place)
        builder.add_asides(place)
    return builder.build()


def _add_boxes(builder: MarkedBuilder, boxes: Sequence[Box], place: Place) -> None:
    filled = [box for box in boxes if box.grid or box.members or _lines(box)]
    for rows in _stacks(_split(filled, lambda box: (box.top, box.height))):
        columns = _columns([box for row in rows for box in row])
        if _are_pairs(rows):
            columns = [[box] for row in rows for column in _columns(row) for box in column]
        is_headed = all(len(column) > 1 and _is_label(column[0]) for column in columns)
        for column in columns:
            heading = _lines(column.pop(0))[0] if is_headed and len(columns) > 1 else ""
            with builder.under(builder.spell(heading, place), place, level=2):
                for box in column:
                    _add_box(builder, box, place)


def _add_box(builder: MarkedBuilder, box: Box, place: Place) -> None:
    for paragraph in box.paragraphs:
        builder.text(builder.spell(paragraph, place), place)
    if box.grid:
        rows = (
            GridRow(
                [rewritten(cell, lambda text: builder.spell(text, place)) for cell in cells],
                Place(slide=place.slide, row=row),
            )
            for row, cells in enumerate(box.grid.rows, 1)
        )
        builder.table(rows, header_rows=box.grid.header_rows)
    _add_boxes(builder, box.members, place)


def _split(boxes: list[Box], extent: Callable[[Box], tuple[float, float]]) -> list[list[Box]]:
    """Split boxes at each gap along one axis. `extent` gives a box's start and size on that axis."""
    parts: list[list[Box]] = []
    reach = -inf
    for box in sorted(boxes, key=lambda box: extent(box)[0] + _SLACK * extent(box)[1]):
        start, size = extent(box)
        if start + _SLACK * size > reach:
            parts.append([])
        parts[-1].append(box)
        reach = max(reach, start + (1 - _SLACK) * size)
    return parts


def _columns(boxes: list[Box]) -> list[list[Box]]:
    columns = _split(boxes, lambda box: (box.left, box.width))
    return [sorted(column, key=lambda box: (box.top, box.left)) for column in columns]


def _stacks(rows: list[list[Box]]) -> Iterator[list[list[Box]]]:
    """Gather the consecutive rows that keep to the same columns. A new row of headings starts anew."""
    stack: list[list[Box]] = []
    for row in rows:
        above = [box for boxes in stack for box in boxes]
        is_aligned = 1 < len(_columns(above)) == len(_columns(above + row))
        is_new = len(row) > 1 and all(map(_is_label, row)) and not all(map(_is_label, above))
        if stack and (is_new or not is_aligned or len(stack) == _MAX_COLUMN_ROWS):
            yield stack
            stack = []
        stack.append(row)
    if stack:
        yield stack


def _are_pairs(rows: list[list[Box]]) -> bool:
    """Tell whether each row is a label with its value, so that the rows are read across."""
    if not all(len(row) == 2 and all(len(_lines(box)) == 1 for box in row) for row in rows):
        return False
    label, value = (_lines(box)[0] for box in sorted(rows[0], key=lambda box: box.left))
    is_figure = any(map(str.isdigit, value)) and not any(map(str.isdigit, label))
    return len(rows) > 2 or is_figure or label.endswith(":") != value.endswith(":")


def _lines(box: Box) -> list[str]:
    return [text.strip() for text in box.paragraphs if text.strip()]


def _is_label(box: Box) -> bool:
    lines = _lines(box)
    is_short = len(lines) == 1 and len(lines[0]) <= _MAX_HEADING_CHARS
    return is_short and not (box.grid or lines[0].endswith("."))
