"""Reads OpenDocument spreadsheets, which save each cell's displayed text beside its value."""

import re
from collections.abc import Iterator
from datetime import datetime
from zipfile import ZipFile

from lxml import etree

from qarac.documents.cells import Value
from qarac.documents.formats.workbook.display import displayed, with_superscripts
from qarac.documents.formats.workbook.sheet import COMMENT, DRAWN_TEXT, ERROR, UNSAVED, Sheet
from qarac.documents.limits import check_cells, check_characters
from qarac.errors import UnreadableError

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_SHAPES = ("{*}custom-shape", "{*}text-box")
_RAISED = re.compile(r"super|[1-9]")


def sheets(archive: ZipFile) -> Iterator[Sheet]:
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise UnreadableError("encrypted")
    root = etree.fromstring(archive.read("content.xml"), etree.XMLParser(resolve_entities=False))
    raised = {
        properties.getparent().get(f"{_STYLE}name")
        for properties in root.iter(f"{_STYLE}text-properties")
        if _RAISED.match(properties.get(f"{_STYLE}text-position", ""))
    }
    for table in root.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        yield _sheet(table, raised)


def _sheet(table: etree._Element, raised: set[str]) -> Sheet:
    """Read a sheet. Blank rows and cells, which repeat by the million, cost nothing at its edges."""
    sheet, top, size, width = Sheet(table.get(f"{_TABLE}name", "")), 0, 0, 0
    for row in table.iter(f"{_TABLE}table-row"):
        repeats = _count(row, "rows-repeated")
        if cells := _row(sheet, row, top, raised):
            width = max(width, len(cells))
            check_cells((top + repeats) * width)
            check_characters(size := size + repeats * sum(len(str(one or "")) for one in cells))
            sheet.grid += [[] for _ in range(top - len(sheet.grid))]
            sheet.grid += [cells[:] for _ in range(repeats)]
        top += repeats
    if any("".join(shape.itertext()).strip() for shape in table.iter(*_SHAPES)):
        sheet.lost.append(DRAWN_TEXT)
    return sheet


def _row(sheet: Sheet, row: etree._Element, top: int, raised: set[str]) -> list[Value]:
    cells: list[Value] = []
    left = 0
    for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
        repeats = _count(cell, "columns-repeated")
        value = _value(cell, " ".join(_text(one, raised) for one in cell.iterfind(f"{_TEXT}p")))
        if cell.find(f"{_OFFICE}annotation") is not None:
            sheet.omit(COMMENT, (top, left))
        if cell.get(f"{_CALC}value-type") == "error":
            sheet.omit(ERROR, (top, left))
        elif value != "":
            check_cells(left + repeats)
            cells += [None] * (left - len(cells)) + [value] * repeats
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height * width > 1:
                sheet.merged.append(((top, left), (top + height - 1, left + width - 1)))
        elif cell.get(f"{_TABLE}formula") and not len(cell):
            sheet.omit(UNSAVED, (top, left))
        left += repeats
    return cells


def _count(element: etree._Element, name: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{name}", "1")))


def _value(cell: etree._Element, text: str) -> Value:
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "currency":
            return displayed(float(cell.get(f"{_OFFICE}value")), text)
        case "percentage":
            percent = 100 * float(cell.get(f"{_OFFICE}value"))
            return displayed(percent, text or f"{percent:.12g}%")
        case "date":
            return displayed(datetime.fromisoformat(cell.get(f"{_OFFICE}date-value")), text)
        case kind:
            return text or cell.get(f"{_OFFICE}{kind}-value", "")


def _text(paragraph: etree._Element, raised: set[str]) -> str:
    return with_superscripts(_runs(paragraph, raised, is_raised=False))


def _runs(element: etree._Element, raised: set[str], is_raised: bool) -> Iterator[tuple[str, bool]]:
    is_raised = is_raised or element.get(f"{_TEXT}style-name") in raised
    yield " " if element.tag in _SPACES else element.text or "", is_raised
    for child in element.iterchildren("*"):
        yield from _runs(child, raised, is_raised)
        yield child.tail or "", is_raised
