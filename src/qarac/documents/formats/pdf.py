"""Reads PDF, from the text layer where there is one, and by OCR where a page is only a picture."""

import logging
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.documents import ocr
from qarac.documents.builder import Builder
from qarac.documents.characters import tidy
from qarac.documents.document import Document, Kind, Place
from qarac.documents.limits import MAX_PAGES, check_characters
from qarac.documents.pdf.annotations import comments_on, fields_on
from qarac.documents.pdf.assembly import add_pages
from qarac.documents.pdf.forms import filled_in
from qarac.documents.pdf.glyphs import words_of
from qarac.documents.pdf.line_numbers import without_line_numbers
from qarac.documents.pdf.lines import Line, Word, lines_of, usual_turn
from qarac.documents.pdf.opening import opened
from qarac.errors import UnreadableError

_MAX_STAMP_CHARS = 40

# The library would advise rebuilding it whenever a form also has an XFA version.
logging.getLogger(pypdfium2.PdfDocument.__module__).setLevel(logging.ERROR)


@dataclass
class Part:
    """The lines of some consecutive pages, and what their file says of them and of itself.

    Attributes:
        labels: The label of each page by its number, whether or not the page could be read.
        scanned, damaged: The numbers of the pages that could not be read.
    """

    pages: list[list[Line]] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)
    scanned: list[int] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)
    characters: int = 0
    attached: list[str] = field(default_factory=list)
    is_xfa: bool = False


def read(data: bytes) -> Document:
    return assembled([part_of(data, 0, 1)])


def part_of(data: bytes, index: int, count: int) -> Part:
    """Read one of `count` equal ranges of pages. The ranges don't depend on one another."""
    with opened(data) as pdf:
        pdf.init_forms()
        if len(pdf) > MAX_PAGES:
            raise UnreadableError(f"too large: over {MAX_PAGES:,} pages")
        part = Part()
        for position in range(len(pdf) * index // count, len(pdf) * (index + 1) // count):
            _add_page(part, pdf, position + 1)
            part.labels[position + 1] = tidy(pdf.get_page_label(position))
        part.attached = [pdf.get_attachment(i).get_name() for i in range(pdf.count_attachments())]
        part.is_xfa = pdf.get_formtype() == pdfium.FORMTYPE_XFA_FULL
    return part


def assembled(parts: Iterable[Part]) -> Document:
    """Make a document of all the parts of a file, in order."""
    whole = Part()
    for part in parts:
        whole.characters += part.characters
        check_characters(whole.characters)
        whole.pages += part.pages
        whole.labels |= part.labels
        whole.scanned += part.scanned
        whole.damaged += part.damaged
        whole.attached, whole.is_xfa = part.attached, part.is_xfa
    builder = Builder()
    builder.omit("scanned, which needs the extra 'ocr'", "page", whole.scanned)
    builder.omit("damaged", "page", whole.damaged)
    builder.omit("attached", "file", whole.attached)
    if whole.is_xfa:
        builder.omissions.append("the content of an XFA form")
    places = {page: Place(page, page_label=label or None) for page, label in whole.labels.items()}
    add_pages(builder, whole.pages if len(whole.scanned) < len(places) else [], places)
    return builder.build()


def _add_page(part: Part, pdf: pypdfium2.PdfDocument, number: int) -> None:
    try:
        with closing(pdf[number - 1]) as page:
            words = words_of(page)
            if _is_scanned(page, words):
                if ocr.ocr_available():
                    words = _recognised(page) or words
                else:
                    part.scanned.append(number)
            words = _annotated(page, without_line_numbers(words))
    except pypdfium2.PdfiumError:
        part.damaged.append(number)
        return
    part.characters += sum(len(word.text) for word in words)
    check_characters(part.characters)
    part.pages.append(lines_of(words, number))


def _annotated(page: pypdfium2.PdfPage, words: list[Word]) -> list[Word]:
    """Fill in the page's form, and add its comments after its text."""
    if fields := list(fields_on(page, usual_turn(words))):
        words = filled_in(words, fields)
    last = words[-1] if words else Word("", 0, 0, 0, 10)
    style = last._replace(left=0, monospace=False, kind=Kind.PROSE)
    return words + [style._replace(text=comment) for comment in comments_on(page)]


def _is_scanned(page: pypdfium2.PdfPage, words: list[Word]) -> bool:
    """Return whether the page has pictures and no text, or a picture all over and at most a stamp."""
    if sum(len(word.text) for word in words) > _MAX_STAMP_CHARS:
        return False
    areas = [_area(image) for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
    return bool(sum(areas) > 0.7 * page.get_width() * page.get_height() if words else areas)


def _area(image: pypdfium2.PdfObject) -> float:
    """Return a picture's area on the page, as scaled by each form XObject that holds it."""
    area, holder = 1.0, image
    while holder:
        matrix = holder.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        holder = holder.container
    return area


def _recognised(page: pypdfium2.PdfPage) -> list[Word]:
    """Recognise a page's text, and measure it from the bottom left corner as its text layer is."""
    scale = ocr.LONG_SIDE_PIXELS / max(page.get_size())
    picture = page.render(scale=scale, draw_annots=False, may_draw_forms=False).to_pil()
    height = page.get_height()
    return [w._replace(baseline=w.baseline - height) for w in ocr.recognise(picture, scale)]
