"""Reads .pptx decks, with their tables, charts, SmartArt and notes."""

import io
from collections.abc import Iterable, Iterator

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.table import Table

from qarac.documents.cells import Covered
from qarac.documents.document import Document
from qarac.documents.formats.office import drawing, marks, runs
from qarac.documents.formats.office.layout import Box, Grid, Slide, deck
from qarac.documents.formats.office.package import attribute, choose_alternatives, parse
from qarac.documents.limits import check_cells, open_archive

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)


def read(data: bytes) -> Document:
    return deck(slides(data))


def slides(data: bytes) -> Iterator[Slide]:
    open_archive(data)
    for slide in Presentation(io.BytesIO(data)).slides:
        choose_alternatives(slide.element)
        title, notes = slide.shapes.title, []
        if slide.has_notes_slide:
            choose_alternatives(slide.notes_slide.element)
            notes = [text for box in _boxes(slide.notes_slide.shapes) for text in box.paragraphs]
        if any(link.reltype.endswith("/comments") for link in slide.part.rels.values()):
            notes.append(marks.omitted("comments"))
        yield Slide(
            "" if title is None else " ".join(drawing.paragraphs(title.element)),
            _boxes(shape for shape in slide.shapes if shape != title),
            notes,
        )


def _boxes(shapes: Iterable[BaseShape]) -> list[Box]:
    return [
        _box(shape)
        for shape in shapes
        if not (shape.is_placeholder and shape.placeholder_format.type in _FURNITURE)
    ]


def _box(shape: BaseShape) -> Box:
    if shape.element.tag.endswith("contentPart"):
        return Box(0, 0, 0, 0, [marks.omitted("handwriting")])
    box = Box(shape.left or 0, shape.top or 0, shape.width or 0, shape.height or 0)
    if isinstance(shape, GroupShape):
        return box._replace(members=_boxes(shape.shapes))
    if not isinstance(shape, GraphicFrame):
        return box._replace(paragraphs=drawing.paragraphs(shape.element))
    if shape.has_table:
        return box._replace(grid=_grid(shape.table))
    if shape.has_chart:  # The XML is read directly, as python-pptx omits 3-D plots.
        chart = shape.chart.element
        grid = Grid(drawing.chart_grid(chart), header_rows=1)
        return box._replace(paragraphs=drawing.chart_titles(chart), grid=grid)
    if link := attribute(shape.element.find(".//{*}relIds"), "dm"):  # SmartArt.
        diagram = parse(shape.part.related_part(link).blob)
        return box._replace(paragraphs=drawing.paragraphs(diagram))
    return box._replace(paragraphs=[marks.omitted(runs.OBJECTS)])


def _grid(table: Table) -> Grid:
    merged: dict[tuple[int, int], str] = {}
    rows: list[list[str]] = []
    count = 0
    for top, row in enumerate(table._tbl.tr_lst):
        rows.append([])
        for left, cell in enumerate(row.tc_lst):
            text = merged.get((top, left), " ".join(drawing.paragraphs(cell)))
            if cell.is_merge_origin:
                check_cells(count := count + cell.rowSpan * cell.gridSpan)
                for down in range(cell.rowSpan):
                    for across in range(cell.gridSpan):
                        merged[top + down, left + across] = Covered.by(text, is_beside=across > 0)
            rows[-1].append(text)
    return Grid(rows)
