"""Recognises the text of scans and photos. It needs the extra `ocr`, whose wheel includes its models."""

from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING, Any

from qarac.documents.pdf.lines import Word
from qarac.documents.pdf.order import reading_order
from qarac.errors import QaracError

if TYPE_CHECKING:
    from PIL.Image import Image

LONG_SIDE_PIXELS = 2_000

DEFERRING = ContextVar("deferring", default=False)
"""Set in a process that leaves OCR to another, since it takes about 1 GB and all the cores."""


class DeferredError(QaracError):
    """The document needs OCR, so another process must read it."""


def ocr_available() -> bool:
    """Return whether the OCR library is installed, without importing it."""
    return find_spec("rapidocr") is not None


def recognise(picture: "Image", scale: float) -> list[Word]:
    """Return a picture's runs of text in reading order, measured in points of `scale` pixels each."""
    if DEFERRING.get():
        raise DeferredError
    result = _engine()(picture)
    if not getattr(result, "txts", None):
        return []
    boxes = [(*box.min(axis=0).tolist(), *box.max(axis=0).tolist()) for box in result.boxes / scale]
    usual = median(bottom - top for _, top, _, bottom in boxes)
    words = []
    for text, (left, top, right, bottom) in zip(result.txts, boxes, strict=True):
        # A box's height varies with its letters, so only a far taller one shows a larger font.
        height = bottom - top if bottom - top > 1.5 * usual else usual
        words.append(Word(text.strip(), left, right, (top + bottom) / 2, 0.8 * height))
    return reading_order([word for word in words if word.text])


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
