"""Reads what lies over a page and outside its text layer: a form's fields, and comments."""

import ctypes
import math
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.documents.characters import tidy
from qarac.documents.pdf.forms import Field

_NOT_COMMENTS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)


def comments_on(page: pypdfium2.PdfPage) -> Iterator[str]:
    """Yield the text of each note, highlight or text box, with its author."""
    for annotation in _shown(page):
        if pdfium.FPDFAnnot_GetSubtype(annotation) in _NOT_COMMENTS:
            continue
        if text := _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"):
            author = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"T")
            yield f"Comment by {author}: {text}" if author else f"Comment: {text}"


def fields_on(page: pypdfium2.PdfPage, turn: int) -> Iterator[Field]:
    """Yield the form's fields, measured as words are that run `turn` degrees from the page's."""
    if not (form := page.formenv):
        return
    for widget in _shown(page):
        kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
        if kind in _BOXES:
            value = "☒" if pdfium.FPDFAnnot_IsChecked(form, widget) else "☐"
        elif kind > pdfium.FPDF_FORMFIELD_PUSHBUTTON and not _is_password(form, widget):
            value = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
        else:
            continue
        name = _string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or _string(pdfium.FPDFAnnot_GetFormFieldName, form, widget)
        yield Field(name, value, kind in _BOXES, *_bounds(widget, turn))


def _shown(page: pypdfium2.PdfPage) -> Iterator[Any]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, index):
            try:
                if not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
                    yield annotation
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)


def _is_password(form: Any, widget: Any) -> bool:
    flags = pdfium.FPDFAnnot_GetFormFieldFlags(form, widget)
    return bool(flags & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD)


def _bounds(annotation: Any, turn: int) -> tuple[float, float, float, float]:
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    corners = (box.left, box.top), (box.right, box.bottom)
    left, right = sorted(x * cos + y * sin for x, y in corners)
    top, bottom = sorted(x * sin - y * cos for x, y in corners)
    return left, right, top, bottom


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """Call one of PDFium's functions that fill a buffer with UTF-16."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return tidy(buffer.raw.decode("utf-16-le", "replace"))
