"""Opens PDFs under one lock, because PDFium is not thread-safe, even across documents."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.errors import UnreadableError

_PDFIUM = Lock()


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise UnreadableError("encrypted") from error
            raise UnreadableError("cut off, damaged, or not a PDF") from error
        with closing(pdf):
            yield pdf
