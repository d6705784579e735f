"""Reads .xlsx workbooks. Calamine gives the values, and the XML says how each one is shown."""

import io
import posixpath
from collections.abc import Iterator
from functools import cache, reduce
from itertools import groupby
from zipfile import ZipFile

from lxml import etree
from python_calamine import CalamineWorkbook

from qarac.documents.formats.workbook.binary import worksheet_names
from qarac.documents.formats.workbook.display import BUILT_IN_FORMATS, formatted, with_superscripts
from qarac.documents.formats.workbook.sheet import (
    COMMENT,
    DRAWN_TEXT,
    ERROR,
    UNSAVED,
    Position,
    Sheet,
)
from qarac.documents.limits import check_cells

_TRUE = ("1", "true")
_UNFORMATTED = ("", "general", "@")


def sheets(data: bytes, archive: ZipFile) -> Iterator[Sheet]:
    workbook = _Workbook(archive)
    values = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in worksheet_names(values):
        yield workbook.sheet(name, values)


class _Workbook:
    """What calamine doesn't report: a sheet's size before loading, its formulas and its formats."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        book, targets = _xml(archive, "xl/workbook.xml"), _relations(archive, "xl/workbook.xml")
        self._parts = {
            sheet.get("name"): targets[value]
            for sheet in book.iter("{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        self._is_1904 = any(one.get("date1904") in _TRUE for one in book.iter("{*}workbookPr"))
        self._is_stale = any(one.get("fullCalcOnLoad") in _TRUE for one in book.iter("{*}calcPr"))
        self._formats = _number_formats(_xml(archive, "xl/styles.xml"))
        strings = enumerate(_elements(archive, "xl/sharedStrings.xml", "{*}si"))
        self._raised = {str(at): text for at, one in strings if (text := _raised_text(one))}

    def sheet(self, name: str, values: CalamineWorkbook) -> Sheet:
        sheet = Sheet(name)
        numbers, texts = self._survey(sheet)
        sheet.load(values.get_sheet_by_name(name, load_merged_cells=True))
        for (row, column), serial, code in numbers:
            cells = sheet.grid[row]
            cells[column] = formatted(cells[column], serial, code, self._is_1904)
        for (row, column), text in texts:
            sheet.grid[row][column] = text
        self._omit_attachments(sheet)
        return sheet

    def _survey(
        self, sheet: Sheet
    ) -> tuple[list[tuple[Position, float, str]], list[tuple[Position, str]]]:
        """Return the numbers that have a format, and the texts that replace calamine's."""
        numbers, texts, height, width = [], [], 0, 0
        for position, cell in _cells(self._archive, self._parts[sheet.name]):
            parts = {child.tag.rpartition("}")[2]: child for child in cell.iterchildren("*")}
            kind, value = (
                cell.get("t", "n"),
                (parts["v"].text or "").strip() if "v" in parts else "",
            )
            if not (value or "is" in parts or (kind == "str" and "v" in parts)):
                if "f" in parts:
                    sheet.omit(UNSAVED, position)
                continue
            height, width = max(height, position[0] + 1), max(width, position[1] + 1)
            check_cells(height * width)
            if kind == "e":
                sheet.omit(ERROR, position)
            elif kind == "n" and value == "0" and "f" in parts and self._is_stale:
                sheet.omit(UNSAVED, position)
                texts.append((position, ""))
            elif kind == "n" and value and (code := self._formats.get(cell.get("s", "0"))):
                numbers.append((position, float(value), code))
            elif kind == "s" and value in self._raised:
                texts.append((position, self._raised[value]))
            elif "is" in parts and (text := _raised_text(parts["is"])):
                texts.append((position, text))
        return numbers, texts

    def _omit_attachments(self, sheet: Sheet) -> None:
        for part in set(_relations(self._archive, self._parts[sheet.name]).values()):
            if part.endswith(".xml"):
                root = _xml(self._archive, part)
                if cells := [comment.get("ref") for comment in root.iter("{*}comment")]:
                    sheet.omitted[COMMENT] += cells
                if any(text.text for text in root.iterfind(".//{*}txBody//{*}t")):
                    sheet.lost.append(DRAWN_TEXT)


def _cells(archive: ZipFile, part: str) -> Iterator[tuple[Position, etree._Element]]:
    """Yield a sheet's cells. One that doesn't give its position follows the one before."""
    row = -1
    for element in _elements(archive, part, "{*}row"):
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element.iterchildren("{*}c"):
            name = cell.get("r", "")
            letters = name.rstrip("0123456789")
            column = _column_number(letters.upper()) - 1 if name else column + 1
            yield (int(name[len(letters) :]) - 1 if name else row, column), cell


@cache
def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0)


def _raised_text(string: etree._Element) -> str | None:
    """Return a string of runs as text, if any of them is a superscript."""
    runs = string.findall("{*}r")
    if not any(map(_is_raised, runs)):
        return None
    return with_superscripts(
        ("".join(run.findtext("{*}t", "") for run in alike), is_raised)
        for is_raised, alike in groupby(runs, _is_raised)
    )


def _is_raised(run: etree._Element) -> bool:
    return run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None


def _number_formats(styles: etree._Element) -> dict[str, str]:
    """Map each cell style that has a number format to the format's code."""
    codes = BUILT_IN_FORMATS | {
        custom.get("numFmtId"): custom.get("formatCode", "")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): code
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (code := codes.get(style.get("numFmtId"), "")).lower() not in _UNFORMATTED
    }


def _relations(archive: ZipFile, part: str) -> dict[str, str]:
    """Map the identifier of each part that `part` refers to, to its member of the archive."""
    folder, name = posixpath.split(part)
    return {
        one.get("Id"): posixpath.normpath(posixpath.join("/", folder, one.get("Target", "")))[1:]
        for one in _xml(archive, f"{folder}/_rels/{name}.rels").iter("{*}Relationship")
    }


def _xml(archive: ZipFile, part: str) -> etree._Element:
    """Parse a part. One that is absent is empty."""
    data = archive.read(part) if part in archive.NameToInfo else b"<absent/>"
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


def _elements(archive: ZipFile, part: str, tag: str) -> Iterator[etree._Element]:
    """Yield the elements of a large part, emptying each once it has been used."""
    if part in archive.NameToInfo:
        with archive.open(part) as stream:
            for _, element in etree.iterparse(stream, tag=tag, resolve_entities=False):
                yield element
                element.clear()
