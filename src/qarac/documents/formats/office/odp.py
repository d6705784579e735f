"""Parses the slides of an OpenDocument presentation."""

import re
from collections.abc import Iterator

from qarac.documents.formats.office.layout import Box, Grid, Slide
from qarac.documents.formats.office.odf import DRAW, TABLE, TEXT, lines, marked_body
from qarac.documents.formats.office.package import Element, Package, attribute, tag_of
from qarac.documents.limits import check_cells

_NOT_BODY = ("title", "page-number", "date-time", "footer", "header")
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pc": 12, "px": 0.75, "pt": 1}
_LENGTH = re.compile(rf"(-?[\d.]+)({'|'.join(_POINTS)})")


def slides(data: bytes) -> Iterator[Slide]:
    for page in marked_body(Package(data)).iterfind(f"*/{DRAW}page"):
        titles = [shape for shape in page if attribute(shape, "class") == "title"]
        notes = [box for sheet in page.iterchildren("{*}notes") for box in _boxes(sheet)]
        comments = [span.text for span in page.iterchildren(f"{TEXT}span")]
        yield Slide(
            " ".join(line for title in titles for line in lines(title)),
            _boxes(page),
            [text for box in notes for text in box.paragraphs] + comments,
        )


def _boxes(parent: Element) -> list[Box]:
    shapes = parent.iterchildren(f"{DRAW}*")
    return [_box(shape) for shape in shapes if attribute(shape, "class") not in _NOT_BODY]


def _box(shape: Element) -> Box:
    if tag_of(shape) in ("g", "a") and (members := _boxes(shape)):
        left, top = min(box.left for box in members), min(box.top for box in members)
        right = max(box.left + box.width for box in members)
        bottom = max(box.top + box.height for box in members)
        return Box(left, top, right - left, bottom - top, members=members)
    grid = None
    if (table := shape.find(f"{TABLE}table")) is not None:
        grid = _grid(table)
        shape.remove(table)
    left, top, width, height = (_points(shape, name) for name in ("x", "y", "width", "height"))
    return Box(left, top, width, height, lines(shape), grid)


def _points(shape: Element, name: str) -> float:
    length = _LENGTH.fullmatch(attribute(shape, name))
    return float(length[1]) * _POINTS[length[2]] if length else 0


def _grid(table: Element) -> Grid:
    rows: list[list[str]] = []
    merged: dict[tuple[int, int], str] = {}
    count = 0
    for top, row in enumerate(table.iter(f"{TABLE}table-row")):
        texts: list[str] = []
        rows.append(texts)
        for cell in row:
            height, width, repeats = (
                max(int(attribute(cell, f"number-{name}", "1")), 1)
                for name in ("rows-spanned", "columns-spanned", "columns-repeated")
            )
            check_cells(count := count + height * width * repeats)
            left = len(texts)
            text = merged.get((top, left), " ".join(lines(cell)))
            merged |= {(top + y, left + x): text for y in range(height) for x in range(width)}
            texts += [text] * repeats
    return Grid(rows)
