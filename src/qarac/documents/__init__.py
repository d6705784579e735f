"""Reads files into text with exact locations. A format's library is imported only when it is needed."""

from qarac.documents.document import Document, Kind, Place
from qarac.documents.ocr import ocr_available
from qarac.documents.reading import SUFFIXES, parse, read

__all__ = ["SUFFIXES", "Document", "Kind", "Place", "ocr_available", "parse", "read"]
