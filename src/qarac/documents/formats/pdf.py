"""Reads PDF, from the text layer where there is one, and by OCR where a page is only a picture."""

from collections import Counter
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.documents import ocr
from qarac.documents.builder import Builder, Piece
from qarac.documents.document import Document, Kind, Place
from qarac.documents.grid import GridRow
from qarac.documents.limits import MAX_PAGES, check_characters
from qarac.documents.pdf.columns import Table
from qarac.documents.pdf.furniture import without_furniture
from qarac.documents.pdf.glyphs import words_of
from qarac.documents.pdf.hyphens import Joiner
from qarac.documents.pdf.lines import Line, Word, lines_of, upright
from qarac.documents.pdf.listings import listing, with_terms_apart
from qarac.documents.pdf.opening import opened
from qarac.documents.pdf.paragraphs import Paragraph, paragraphs
from qarac.documents.pdf.tables import find_tables
from qarac.errors import UnreadableError

_MAX_STAMP_CHARS = 40


def read(data: bytes) -> Document:
    builder = Builder()
    with opened(data) as pdf:
        pages = _pages(pdf, builder)
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page:
            sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    pages = [_title_first(page, body_size) for page in without_furniture(pages, body_size)]
    joiner = Joiner(line for page in pages for line in page)
    items = [item for page in with_terms_apart(pages) for item in find_tables(page)]
    found = paragraphs(items, body_size)
    headings = (item for item in found if isinstance(item, Paragraph) and item.is_heading)
    heading_sizes = sorted({round(item.lines[0].size) for item in headings}, reverse=True)
    previous = None
    for item in found:
        if isinstance(item, Table):
            previous = _add_table(builder, item, previous)
        else:
            _add_paragraph(builder, item, joiner.pieces(item.lines), body_size, heading_sizes)
            previous = None
    return builder.build()


def _pages(pdf: pypdfium2.PdfDocument, builder: Builder) -> list[list[Line]]:
    if len(pdf) > MAX_PAGES:
        raise UnreadableError(f"too large: over {MAX_PAGES:,} pages")
    pages, scanned, damaged, characters = [], [], [], 0
    for number in range(1, len(pdf) + 1):
        try:
            with closing(pdf[number - 1]) as page:
                words = list(words_of(page))
                if _is_scanned(page, words):
                    if ocr.ocr_available():
                        words = ocr.recognise(page) or words
                    else:
                        scanned.append(number)
        except pypdfium2.PdfiumError:
            damaged.append(number)
            continue
        characters += sum(len(word.text) for word in words)
        check_characters(characters)
        pages.append(lines_of(words, number))
    builder.omit("scanned, which needs the extra 'ocr'", "page", scanned)
    builder.omit("damaged", "page", damaged)
    return pages if len(scanned) < len(pdf) else []


def _is_scanned(page: pypdfium2.PdfPage, words: list[Word]) -> bool:
    """Return whether the page has pictures and no text, or a picture all over and at most a stamp."""
    if sum(len(word.text) for word in words) > _MAX_STAMP_CHARS:
        return False
    bounds = [image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > 0.7 * page.get_width() * page.get_height() if words else bounds)


def _title_first(lines: list[Line], body_size: float) -> list[Line]:
    """Move the page's title to the front, since spreadsheets and slides often draw it last."""
    top = min((line.baseline for line in upright(lines) if line.size < 1.15 * body_size), default=0)
    title = {line for line in upright(lines) if line.baseline < top - line.size}
    return sorted(lines, key=lambda line: line not in title)


def _add_paragraph(
    builder: Builder,
    paragraph: Paragraph,
    pieces: list[Piece],
    body_size: float,
    heading_sizes: list[int],
) -> None:
    text, place = pieces[0]
    builder.indent = paragraph.indent
    if paragraph.is_heading:
        size = paragraph.lines[0].size
        builder.heading(
            " ".join(piece.text for piece in pieces),
            place,
            level=heading_sizes.index(round(size)) + 1,
            is_title=place.page == 1 and size > 1.3 * body_size,
        )
    elif paragraph.is_code:
        builder.code(listing(paragraph.lines), place)
    else:
        kind = Kind.ITEM if text.startswith("• ") else Kind.PROSE
        builder.paragraph([Piece(text.removeprefix("• "), place), *pieces[1:]], kind)


def _add_table(builder: Builder, table: Table, previous: Table | None) -> Table:
    """Add a table. If it continues the previous one and has no header, it takes that one's header."""
    if previous and not table.header and len(previous.header) == len(table.rows[0]):
        table = Table(previous.header, table.rows, table.page)
    grid = [table.header, *table.rows] if table.header else table.rows
    rows = (GridRow(cells, Place(page=table.page, row=row)) for row, cells in enumerate(grid, 1))
    builder.table(rows, header_rows=int(bool(table.header)))
    return table
