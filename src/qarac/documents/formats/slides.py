"""Reads PowerPoint decks, slide by slide: title, shapes from the top down, then the speaker's notes."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any

from pptx import Presentation
from pptx.chart.chart import Chart
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.table import Table
from pptx.text.text import TextFrame

from qarac.documents.builder import Builder, Piece
from qarac.documents.cells import Value
from qarac.documents.document import Document, Place
from qarac.documents.grid import GridRow
from qarac.documents.limits import open_archive

_DAY_ZERO = date(1899, 12, 30)
_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)


def read(data: bytes) -> Document:
    open_archive(data)
    builder = Builder()
    for number, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
        place, title = Place(slide=number), slide.shapes.title
        builder.forget_heading()
        if title is not None and title.has_text_frame:
            builder.heading(title.text, place, level=1, is_title=number == 1)
        for shape in _in_reading_order(slide.shapes):
            if isinstance(shape, Shape) and shape != title:
                _add_text(builder, shape.text_frame, place)
            elif isinstance(shape, GraphicFrame) and shape.has_table:
                builder.table(_table_rows(shape.table, number))
            elif isinstance(shape, GraphicFrame) and shape.has_chart:
                _add_chart(builder, shape.chart, number)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            _add_text(builder, notes, place)
    return builder.build()


def _in_reading_order(shapes: Iterable[BaseShape]) -> Iterator[BaseShape]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _in_reading_order(shape.shapes)
        elif not (shape.is_placeholder and shape.placeholder_format.type in _FURNITURE):
            yield shape


def _add_text(builder: Builder, frame: TextFrame, place: Place) -> None:
    for paragraph in frame.paragraphs:
        builder.lines(Piece(line, place) for line in paragraph.text.split("\v"))


def _table_rows(table: Table, slide: int) -> Iterator[GridRow]:
    merged: dict[tuple[int, int], str] = {}
    for top, row in enumerate(table.rows):
        texts = []
        for left, cell in enumerate(row.cells):
            if cell.is_merge_origin:
                for down in range(min(cell.span_height, len(table.rows))):
                    for across in range(min(cell.span_width, len(table.columns))):
                        merged[top + down, left + across] = cell.text
            texts.append(merged.get((top, left), cell.text))
        yield GridRow(texts, Place(slide=slide, row=top + 1))


def _add_chart(builder: Builder, chart: Chart, slide: int) -> None:
    """Add a row for each category. The XML is read directly, as python-pptx omits 3-D plots."""
    if chart.has_title and chart.chart_title.has_text_frame:
        _add_text(builder, chart.chart_title.text_frame, Place(slide=slide))
    header: list[Value] = [""]
    figures: defaultdict[tuple[int, str], dict[int, Value]] = defaultdict(dict)
    for column, series in enumerate(chart.element.findall(".//{*}ser"), 1):
        header.append(series.findtext("{*}tx//{*}v"))
        labels = _points(series, "cat", "xVal")
        for index, value in _points(series, "val", "yVal").items():
            figures[index, labels.get(index, "")][column] = _number(value)
    grid = [header] + [
        [label, *map(values.get, range(1, len(header)))]
        for (_, label), values in sorted(figures.items(), key=lambda item: item[0])
    ]
    rows = (GridRow(cells, Place(slide=slide, row=row)) for row, cells in enumerate(grid, 1))
    builder.table(rows, header_rows=1)


def _points(series: Any, *tags: str) -> dict[int, str]:
    """Return a series' labels or values by position. Nested categories join, outermost first."""
    points: dict[int, str] = {}
    for source in series.iterchildren(*(f"{{*}}{tag}" for tag in tags)):
        is_date = "yy" in (source.findtext(".//{*}formatCode") or "")
        for point in source.iter("{*}pt"):
            index, text = int(point.get("idx")), point.findtext("{*}v") or ""
            if is_date and isinstance(days := _number(text), float):
                text = str(_DAY_ZERO + timedelta(days))
            points[index] = f"{text} {points.get(index, '')}".strip()
    return points


def _number(text: str) -> Value:
    try:
        return float(text)
    except ValueError:
        return text
