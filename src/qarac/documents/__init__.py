"""Files to located text. A format's library is imported only when such a file is read."""

from qarac.documents.document import Block, Document, Kind, Place, Sentence
from qarac.documents.limits import MAX_FILE_BYTES
from qarac.documents.ocr import ocr_available
from qarac.documents.reading import SUFFIXES, parse, read

__all__ = [
    "MAX_FILE_BYTES",
    "SUFFIXES",
    "Block",
    "Document",
    "Kind",
    "Place",
    "Sentence",
    "ocr_available",
    "parse",
    "read",
]
