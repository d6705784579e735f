"""Reads Excel workbooks: each sheet's saved values, under the sheet's own row numbers."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, reduce
from xml.parsers import expat
from zipfile import ZipFile

from lxml import etree
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from qarac.documents.builder import Builder
from qarac.documents.cells import Value
from qarac.documents.document import Document, Place
from qarac.documents.grid import GridRow
from qarac.documents.limits import check_cells, open_archive

_Position = tuple[int, int]

_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].')
_BUILT_IN_PERCENT_FORMATS = ("9", "10")


def read(data: bytes) -> Document:
    archive = open_archive(data)
    parts, percent_styles = _sheet_parts(archive), _percent_styles(archive)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    builder = Builder()
    for metadata in workbook.sheets_metadata:
        if metadata.typ != SheetTypeEnum.WorkSheet:
            continue
        name, survey = metadata.name, _Survey(percent_styles)
        survey.scan(archive, parts[name])
        check_cells(survey.height * survey.width)
        builder.forget_heading()
        builder.table(_rows(workbook.get_sheet_by_name(name), survey))
        builder.omit(f'formula with no saved value in sheet "{name}"', "cell", survey.unsaved)
        builder.omit(f'error value in sheet "{name}"', "cell", survey.errors)
    return builder.build()


@dataclass
class _Survey:
    """Finds what calamine doesn't report: a sheet's size before loading, its formulas and its formats."""

    percent_styles: set[str]
    height: int = 0
    width: int = 0
    unsaved: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    percentages: list[_Position] = field(default_factory=list)

    def scan(self, archive: ZipFile, part: str) -> None:
        cell: dict[str, str] = {}
        tag, has_formula, has_value = "", False, False

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal cell, tag, has_formula, has_value
            tag = name.rpartition(":")[2]
            if tag == "c":
                cell, has_formula, has_value = attributes, False, False
            has_formula |= tag == "f"
            has_value |= tag == "is" or (tag == "v" and cell.get("t") == "str")

        def characters(text: str) -> None:
            nonlocal has_value
            has_value |= tag == "v" and not text.isspace()

        def end(name: str) -> None:
            if name.rpartition(":")[2] == "c" and "r" in cell:
                self._note(cell, has_formula, has_value)

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = characters
        with archive.open(part) as stream:
            parser.ParseFile(stream)

    def _note(self, cell: dict[str, str], has_formula: bool, has_value: bool) -> None:
        if has_value:
            letters = cell["r"].rstrip("0123456789")
            row, column = int(cell["r"][len(letters) :]), _column_number(letters)
            self.height, self.width = max(self.height, row), max(self.width, column)
            if cell.get("t") == "e":
                self.errors.append(cell["r"])
            elif cell.get("s") in self.percent_styles:
                self.percentages.append((row - 1, column - 1))
        elif has_formula:
            self.unsaved.append(cell["r"])


@cache
def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0)


def _rows(sheet: CalamineSheet, survey: _Survey) -> Iterator[GridRow]:
    grid: list[list[Value]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
    for row, column in survey.percentages:
        if isinstance(value := grid[row][column], int | float):
            grid[row][column] = f"{value * 100:.12g}%"
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for cells in grid[top : bottom + 1]:
            cells[left : right + 1] = grid[top][left : left + 1] * len(cells[left : right + 1])
    for number, cells in enumerate(grid, 1):
        yield GridRow(cells, Place(sheet=sheet.name, row=number))


def _xml(archive: ZipFile, part: str) -> etree._Element:
    return etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))


def _sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Map each sheet's name to the archive member that holds it."""
    relations = _xml(archive, "xl/_rels/workbook.xml.rels")
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    return {
        sheet.get("name"): posixpath.normpath(posixpath.join("/xl", targets[value])).lstrip("/")
        for sheet in _xml(archive, "xl/workbook.xml").iter("{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _percent_styles(archive: ZipFile) -> set[str]:
    """Return the cell styles that show 0.15 as 15%."""
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = _xml(archive, "xl/styles.xml")
    formats = {*_BUILT_IN_PERCENT_FORMATS} | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERAL_IN_FORMAT.sub("", custom.get("formatCode", ""))
    }
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in formats
    }
