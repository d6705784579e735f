import csv
import io

import openpyxl
import pytest


@pytest.fixture(scope="module")
def grid(client, bakery):
    lease = bakery.search("rent", within="lease.txt")[0].source.document
    listed = client.get("/api/review/lists").json()["lists"]["contract"]
    questions = [one["question"] for one in listed if one["label"] in ("Date", "Governing law")]
    return client.post("/api/review", json={"questions": questions, "within": [lease]}).json()


def test_a_listed_question_fills_a_cell(grid):
    (row,) = grid["rows"]
    date, law = row["cells"]
    assert (date["state"], date["answer"]["text"]) == ("found", "1 March 2024")
    assert date["answer"]["sources"][0]["document"] == row["document"]
    assert (law["state"], law["answer"]["text"]) == ("absent", None)


def test_the_rows_come_back_as_a_file(client, grid):
    text, book = (
        client.post("/api/review/export", json=grid | {"format": name}) for name in ("csv", "xlsx")
    )
    assert book.headers["content-disposition"] == 'attachment; filename="review.xlsx"'
    row = list(csv.reader(io.StringIO(text.content.decode("utf-8-sig"))))[1]
    assert (row[1], row[4]) == ("1 March 2024", "Not in this document")
    assert openpyxl.load_workbook(io.BytesIO(book.content)).active["C2"].value == row[2]


def test_bad_requests_are_refused(client, grid):
    def status(path, body):
        return client.post(f"/api/review{path}", json=body).status_code

    assert status("", {"questions": []}) == 422
    assert status("", {"questions": ["  "]}) == 400
    assert status("/export", grid | {"format": "pdf"}) == 422
    assert status("/export", grid | {"format": "csv", "questions": ["One?"]}) == 400
