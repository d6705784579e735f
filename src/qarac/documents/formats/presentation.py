"""Reads .ppt and .odp decks. One that is really in another format for slides is read as that."""

import anydoc

from qarac.documents.document import Document
from qarac.documents.formats import slides
from qarac.documents.formats.office import layout, odp, ppt

_PARSERS = {"odp": odp.slides, "ppt": ppt.slides, "pptx": slides.slides}


def read_odp(data: bytes) -> Document:
    return _read(data, "odp")


def read_ppt(data: bytes) -> Document:
    return _read(data, "ppt")


def _read(data: bytes, expected: str) -> Document:
    parser = _PARSERS.get(anydoc.format_from_bytes(data) or expected, _PARSERS[expected])
    return layout.deck(parser(data))
