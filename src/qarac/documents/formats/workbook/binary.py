"""Reads .xls and .xlsb workbooks, of which calamine gives the values but not the number formats."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from qarac.documents.formats.workbook.sheet import Sheet
from qarac.documents.limits import COMPOUND_FILE, check_cells
from qarac.errors import UnreadableError

_STREAM_NAMES = [name.encode("utf-16-le") for name in ("Workbook\0", "Book\0")]
_ROW_RECORD, _VALUE_RECORDS = 0, range(2, 12)  # [MS-XLSB] 2.3.2


def is_xls(data: bytes) -> bool:
    return data.startswith(COMPOUND_FILE) and any(name in data for name in _STREAM_NAMES)


def sheets(data: bytes) -> Iterator[Sheet]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise UnreadableError("encrypted") from error
    for name in worksheet_names(workbook):
        sheet = Sheet(name)
        sheet.load(workbook.get_sheet_by_name(name, load_merged_cells=True))
        if any(type(cell) in (int, float) for row in sheet.grid for cell in row):
            sheet.lost.append("any currency or percent sign that only a number's format shows")
        yield sheet


def worksheet_names(workbook: CalamineWorkbook) -> list[str]:
    return [one.name for one in workbook.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]


def check_extents(archive: ZipFile) -> None:
    """Refuse an .xlsb sheet of vast extent, for all of which calamine would set memory aside."""
    for part in archive.namelist():
        if part.startswith("xl/worksheets/") and part.endswith(".bin"):
            row = height = width = 0
            for kind, position in _records(archive.read(part)):
                if kind == _ROW_RECORD:
                    row = position
                elif kind in _VALUE_RECORDS:
                    height, width = max(height, row + 1), max(width, position + 1)
            check_cells(height * width)


def _records(data: bytes) -> Iterator[tuple[int, int]]:
    """Yield each record's type and first field, which is a row's number or a cell's column."""
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        kind, size = _varint(stream), _varint(stream)
        yield kind, int.from_bytes(stream.read(size)[:4], "little")


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 28, 7):
        byte = int.from_bytes(stream.read(1))
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number
