"""A review as a CSV or Excel file: the path, and then each question's answer, quote and place."""

import csv
import io
from collections.abc import Iterator

from qarac.errors import InputError
from qarac.reviewing.grid import Review, ReviewCell
from qarac.search.places import place_in_file
from qarac.text.display import as_cell, as_line

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
WORDING = {"unsure": "Unsure", "absent": "Not in this document"}

_MAX_CHARACTERS = 32_000  # A cell of Excel holds 32,767.
_WIDTHS = 40, 60, 24  # Of an answer's column, a quote's and a place's, in characters.


def exported(review: Review, format: str) -> bytes:
    """Return the bytes of a file in `format`, "csv" or "xlsx". No cell is ever a formula."""
    if format not in MEDIA_TYPES:
        raise InputError(f"A review is saved as csv or xlsx, not {format!r}")
    if any(len(row.cells) != len(review.questions) for row in review.rows):
        raise InputError("Each row must have one cell for each question")
    table = [list(map(_line, row)) for row in _table(review)]
    return _csv(table) if format == "csv" else _workbook(table)


def _table(review: Review) -> Iterator[list[str]]:
    names = (f"{part}{text}" for text in review.questions for part in ("", "Quote: ", "Place: "))
    yield ["path", *names]
    for row in review.rows:
        yield [row.path, *(text for cell in row.cells for text in _columns(cell))]


def _columns(cell: ReviewCell) -> tuple[str, str, str]:
    answer = WORDING.get(cell.state) or cell.answer.text or ""
    return (
        (answer, cell.source.quote, place_in_file(cell.source)) if cell.source else (answer, "", "")
    )


def _line(text: str) -> str:
    return as_line(text)[:_MAX_CHARACTERS]


def _csv(table: list[list[str]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(as_cell, row) for row in table)
    return stream.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses the encoding.


def _workbook(table: list[list[str]]) -> bytes:
    from xlsxwriter import Workbook

    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Review")
        style = {"text_wrap": True, "valign": "top", "num_format": "@"}
        plain, bold = book.add_format(style), book.add_format(style | {"bold": True})
        for number, row in enumerate(table):
            for column, text in enumerate(row):
                look = plain if number else bold
                if text.startswith("<r>"):  # XlsxWriter would take it for its own markup.
                    sheet.write_rich_string(number, column, text[:1], plain, text[1:], look)
                else:
                    sheet.write_string(number, column, text, look)
        for column in range(len(table[0])):
            sheet.set_column(column, column, _WIDTHS[max(0, column - 1) % len(_WIDTHS)])
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table) - 1, len(table[0]) - 1)
    return stream.getvalue()
