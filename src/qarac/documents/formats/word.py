"""Reads word-processor files. Each is read as what it is, whichever of their suffixes it has."""

import anydoc

from qarac.documents.document import Document
from qarac.documents.formats import HEAD_BYTES, flowing, suffix_of
from qarac.documents.formats.office import doc, docx, odf, rtf
from qarac.documents.formats.office.package import Package
from qarac.documents.reading import parse_blocks

_EXPORTED_AS_WORD = (".html", ".eml")  # Web applications give such files the suffix .doc.


def read_doc(data: bytes) -> Document:
    suffix = suffix_of("export", data[:HEAD_BYTES])
    return parse_blocks(data, suffix) if suffix in _EXPORTED_AS_WORD else _read(data, "docx")


def read_docx(data: bytes) -> Document:
    return _read(data, "docx")


def read_odt(data: bytes) -> Document:
    return _read(data, "odt")


read_rtf = read_doc


def _read(data: bytes, expected: str) -> Document:
    kind = anydoc.format_from_bytes(data) or expected
    if kind == "doc":
        return flowing.read(doc.repair(data), "doc")
    if kind == "rtf":
        return flowing.read(rtf.repair(data), "rtf")
    package = Package(data)
    (odf if kind == "odt" else docx).repair(package)
    return flowing.read(package.zipped(), "odt" if kind == "odt" else "docx", package.title())
