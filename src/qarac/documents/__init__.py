"""Reads files into text with exact locations. A format's library is imported only when it is needed."""

from qarac.documents.document import Document, Kind, Place
from qarac.documents.formats import FORMATS
from qarac.documents.ocr import ocr_available
from qarac.documents.reading import parse, read

__all__ = ["FORMATS", "Document", "Kind", "Place", "ocr_available", "parse", "read"]
