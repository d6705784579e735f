import csv
import io

import openpyxl
import pytest

from qarac import Answer, InputError, Source
from qarac.reviewing.export import exported
from qarac.reviewing.grid import Review, ReviewCell, ReviewRow


def one_cell(text, state="found"):
    source = Source(id="", path="a.pdf", quote=text, start=0, end=1, page=3, section=("Rent",))
    answer = Answer(text=text if state == "found" else None, confidence=0.5, excerpts=(source,))
    row = ReviewRow(path="a.pdf", document="", cells=(ReviewCell(state=state, answer=answer),))
    return Review(questions=("Rent?",), rows=(row,))


def read(review, format):
    data = exported(review, format)
    if format == "csv":
        return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    rows = list(openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows())
    assert {cell.data_type for row in rows for cell in row if cell.value} == {"s"}
    return [[cell.value or "" for cell in row] for row in rows]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("state", "columns"),
    [
        ("found", ["£5, net", "£5, net", 'page 3, under "Rent"']),
        ("unsure", ["Unsure", "£5, net", 'page 3, under "Rent"']),
        ("absent", ["Not in this document", "", ""]),
    ],
)
def test_a_question_has_its_answer_quote_and_place(format, state, columns):
    header = ["path", "Rent?", "Quote: Rent?", "Place: Rent?"]
    assert read(one_cell("£5,\nnet", state), format) == [header, ["a.pdf", *columns]]


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "@SUM(A1)", "-1+1", "\t=1+1"])
def test_a_csv_has_no_formula(text):
    assert read(one_cell(text), "csv")[1][1] == f"'{text.strip()}"


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "007", "https://example.com", "<r>a & b</r>"])
def test_excel_keeps_text_as_text(text):
    assert read(one_cell(text), "xlsx")[1][1] == text


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_what_a_file_cannot_hold_is_replaced(format):
    assert read(one_cell("a\x00\x1b\ud800\uffff"), format)[1][1] == "a" + "\ufffd" * 4


def test_a_ragged_grid_is_refused():
    with pytest.raises(InputError, match="one cell for each"):
        exported(Review(questions=("a", "b"), rows=one_cell("x").rows), "csv")
