"""Reads Excel and OpenDocument workbooks: each sheet's saved values, under its own row numbers."""

from collections.abc import Iterator

from qarac.documents.builder import Builder
from qarac.documents.document import Document
from qarac.documents.formats.workbook import binary, ods, xlsx
from qarac.documents.formats.workbook.sheet import Sheet
from qarac.documents.limits import open_archive


def read(data: bytes) -> Document:
    """Read a workbook in the format that its content shows, since suffixes are often wrong."""
    builder = Builder()
    for sheet in _sheets(data):
        builder.forget_heading()
        builder.table(sheet.rows())
        for what, cells in sheet.omitted.items():
            builder.omit(f'{what} in sheet "{sheet.name}"', "cell", cells)
        builder.omissions += [f'{what} in sheet "{sheet.name}"' for what in sheet.lost]
    return builder.build()


def _sheets(data: bytes) -> Iterator[Sheet]:
    if binary.is_xls(data):
        return binary.sheets(data)
    archive = open_archive(data)
    if "content.xml" in archive.namelist():
        return ods.sheets(archive)
    if "xl/workbook.bin" in archive.namelist():
        binary.check_extents(archive)
        return binary.sheets(data)
    return xlsx.sheets(data, archive)
