"""Turns the lines of a PDF's or a picture's pages into headings, paragraphs and tables."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from qarac.documents.builder import Builder, Piece
from qarac.documents.document import Kind, Place
from qarac.documents.grid import GridRow
from qarac.documents.pdf.columns import Table
from qarac.documents.pdf.furniture import without_furniture
from qarac.documents.pdf.hyphens import Joiner
from qarac.documents.pdf.lines import Line, upright
from qarac.documents.pdf.listings import listing, with_terms_apart
from qarac.documents.pdf.paragraphs import Paragraph, paragraphs
from qarac.documents.pdf.tables import find_tables


def add_pages(builder: Builder, pages: Sequence[list[Line]], places: Mapping[int, Place]) -> None:
    """Add the pages' content. A page whose place has no label gets the number that is printed on it."""
    body_size = _usual_size(line for page in pages for line in page)
    page_sizes = {page[0].page: min(_usual_size(page), body_size) for page in pages if page}
    pages, printed = without_furniture(pages, body_size)
    pages = [_title_first(page, body_size) for page in pages]
    joiner = Joiner(line for page in pages for line in page)
    items = [item for page in with_terms_apart(pages) for item in find_tables(page)]
    found = paragraphs(items, body_size, page_sizes)
    headings = (item for item in found if isinstance(item, Paragraph) and item.is_heading)
    heading_sizes = sorted({round(item.lines[0].size) for item in headings}, reverse=True)
    places = {page: _labelled(place, printed.get(page)) for page, place in places.items()}
    for item in _with_tables_joined(found):
        if isinstance(item, Paragraph):
            pieces = joiner.pieces(item.lines, places)
            _add_paragraph(builder, item, pieces, body_size, heading_sizes)
        else:
            _add_table(builder, item, places)


def _usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _labelled(place: Place, printed: str | None) -> Place:
    label = place.page_label or printed
    return replace(place, page_label=label if place.page and label != str(place.page) else None)


def _title_first(lines: list[Line], body_size: float) -> list[Line]:
    """Move the page's title to the front, since spreadsheets and slides often draw it last."""
    printed = [line for line in upright(lines) if not line.kind]
    top = min((line.baseline for line in printed if line.size < 1.15 * body_size), default=0)
    title = {line for line in printed if line.baseline < top - line.size}
    return sorted(lines, key=lambda line: line not in title)


def _with_tables_joined(items: Iterable[Paragraph | Table]) -> Iterator[Paragraph | list[Table]]:
    """Gather the parts of a table that goes on under the same header or none, as over a page break."""
    parts: list[Table] = []
    for item in items:
        if parts and not (isinstance(item, Table) and _goes_on(parts[0], item)):
            yield parts
            parts = []
        if isinstance(item, Table):
            parts.append(item)
        else:
            yield item
    if parts:
        yield parts


def _goes_on(first: Table, table: Table) -> bool:
    return table.header in ([], first.header) and len(table.rows[0]) == len(first.rows[0])


def _add_paragraph(
    builder: Builder,
    paragraph: Paragraph,
    pieces: list[Piece],
    body_size: float,
    heading_sizes: list[int],
) -> None:
    (text, place), first = pieces[0], paragraph.lines[0]
    builder.indent = paragraph.indent
    if paragraph.is_heading:
        builder.heading(
            " ".join(piece.text for piece in pieces),
            place,
            level=heading_sizes.index(round(first.size)) + 1,
            is_title=first.page == 1 and first.size > 1.3 * body_size,
        )
    elif paragraph.is_code:
        builder.code(listing(paragraph.lines), place)
    else:
        kind = first.kind or (Kind.ITEM if text.startswith("• ") else Kind.PROSE)
        builder.paragraph([Piece(text.removeprefix("• "), place), *pieces[1:]], kind)


def _add_table(builder: Builder, parts: list[Table], places: Mapping[int, Place]) -> None:
    header, place = parts[0].header, places[parts[0].page]
    rows = [GridRow(header, replace(place, row=1))] if header else []
    for part in parts:
        numbered = enumerate(part.rows, 1 + bool(header))
        rows += [GridRow(cells, replace(places[part.page], row=row)) for row, cells in numbered]
    builder.table(rows, header_rows=int(bool(header)))
