"""What a PDF's glyphs seem to say, and what a person reads."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFString
from reportlab.pdfbase.pdfmetrics import stringWidth

from qarac.documents import ocr
from qarac.documents.document import Kind
from qarac.documents.reading import parse

from .pdf_pages import drawn, grid, pdf, text, write

PROSE = [
    "The tenant shall keep the garden in good order and",
    "shall cut the hedge twice in each year, at a height of",
    "no more than 2 metres, unless the landlord agrees in",
    "writing that it may be left to grow for the sake of the",
    "birds that nest in it between the start of March and",
    "the end of August.",
]


def raised(y, markup, rise=4, small=6.5):
    """A line in which each part between two bars is a superscript."""
    lines, x = [], 50
    for index, part in enumerate(markup.split("|")):
        size = small if index % 2 else 10
        lines += text(x, y - rise * (index % 2), part, size=size) if part else []
        x += stringWidth(part, "Helvetica", size)
    return lines


SUPERSCRIPTS = {
    "About 10|6| cells": "About 10^6 cells",
    "Below 3 x 10|-9|, it fails": "Below 3 x 10^-9, it fails",
    "It has 2|32| keys": "It has 2^32 keys",
    "It covers 40 m|2|.": "It covers 40 m^2.",
    "It cost $1,250|3| then": "It cost $1,250[3] then",
    "It began in 2002|37|": "It began in 2002[37]",
    "It rose to 4.5|1,2| today": "It rose to 4.5[1,2] today",
    "Net sales|(1)| fell": "Net sales[1] fell",
    "On the 21|st| day": "On the 21st day",
    "A pipe of 1|3|/8 inch": "A pipe of 1 3/8 inch",
    "|4|2010 was dry": "[4] 2010 was dry",
}


@given(st.sampled_from(list(SUPERSCRIPTS)), st.floats(2.5, 5), st.floats(5, 8))
def test_a_raised_number_never_joins_another(markup, rise, small):
    assert parse(pdf(raised(100, markup, rise, small)), ".pdf").text == SUPERSCRIPTS[markup]


@pytest.mark.parametrize("markup", SUPERSCRIPTS)
def test_each_kind_of_superscript(markup):
    assert parse(pdf(raised(100, markup)), ".pdf").text == SUPERSCRIPTS[markup]


def test_a_raised_number_is_a_mark_if_the_page_has_that_note(load):
    page = raised(100, "The crew was 12|3| in all.") + raised(700, "|3| Without the cook.")
    assert load("a.pdf", pdf(page)).quotes == [
        "The crew was 12[3] in all.",
        "[3] Without the cook.",
    ]


@pytest.mark.parametrize(("x", "step"), [(35, 1), (44, 1), (570, 1), (35, 5)])
def test_line_numbers_are_not_text(load, x, step):
    lines = PROSE[:-1] * 3 + PROSE[-1:]
    page = []
    for number, line in enumerate(text(50, 100, *lines), 1):
        page += text(x, line[1], str(number), align=1) if number % step == 0 else []
        page.append(line)
    assert load("a.pdf", pdf(page)).text == " ".join(lines)


def test_the_numbers_of_a_tables_rows_stay(load):
    rows = [[str(rank), name, "40"] for rank, name in enumerate("ABCDEF", 1)]
    document = load("a.pdf", pdf(grid(100, ["Rank", "Team", "Points"], *rows)))
    assert document.quotes[5] == "Rank: 6; Team: F; Points: 40"


ENTRIES = [("Anchors", "3"), ("Berths", "8"), ("Cranes", "8"), ("Dues", "21")]


@pytest.mark.parametrize(
    "page",
    [
        text(50, 70, "Contents") + grid(100, *ENTRIES),
        text(50, 70, "Index") + grid(100, ["Ale", "9, 12"], ["Bread", "2"], ["Cod", "4-5"]),
        grid(100, *[(f"{name} . . . . .", number) for name, number in ENTRIES]),
        grid(100, *[(f"{name}, {number}", f"{name} dues, 4, 9") for name, number in ENTRIES]),
    ],
)
def test_contents_and_indexes_are_pointers(page):
    document = parse(pdf(page), ".pdf")
    assert not document.tables
    assert {block.kind for block in document.blocks[1:]} == {Kind.POINTER}


def test_rising_numbers_alone_are_a_table():
    assert len(parse(pdf(grid(100, *ENTRIES)), ".pdf").tables) == 1


def test_the_values_beside_a_charts_bars_are_not_a_table():
    page = []
    for index, value in enumerate([12, 40, 25, 18, 61, 33, 20, 75, 48]):
        page += text(50, 100 + 12 * index, f"Pier {'ABC'[index // 3]}") if index % 3 == 1 else []
        page += text(100 + value, 100 + 12 * index, f"{value}.5")
    assert not parse(pdf(page), ".pdf").tables


def test_captions_side_by_side_are_read_one_by_one():
    rows = (
        ["Figure 1. The old", "Figure 2. A crane", "Figure 3. The new"],
        ["quay", "at work", "lock"],
    )
    document = parse(pdf(grid(400, *rows)), ".pdf")
    assert document.text.split("\n\n") == [" ".join(pair) for pair in zip(*rows, strict=True)]
    assert not document.tables


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_page_is_read_from_its_first_line(shown, turn):
    def draw(canvas):
        canvas.setPageRotation(shown)
        canvas.translate(300, 300)
        canvas.rotate(turn)
        write(canvas, text(-120, 800, *PROSE))

    assert parse(drawn(draw), ".pdf").text == " ".join(PROSE)


def test_a_scan_inside_a_form_xobject_is_found_under_a_stamp(load, monkeypatch):
    def draw(canvas):
        canvas.beginForm("scan")
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 6, 8)
        canvas.endForm()
        write(canvas, text(50, 30, "Received"))
        canvas.scale(100, 100)
        canvas.doForm("scan")

    monkeypatch.setattr(ocr, "ocr_available", lambda: False)
    document = load("a.pdf", drawn(draw, lambda canvas: write(canvas, text(50, 100, *PROSE))))
    assert document.omissions == ("scanned, which needs the extra 'ocr' (page 1)",)


def test_each_value_of_a_form_stands_with_its_label(load):
    def draw(canvas):
        def field(name, value, x, y):
            canvas.acroForm.textfield(name=name, value=value, x=x, y=796 - y, width=90, height=16)

        write(canvas, text(50, 100, "Boat name:") + text(300, 100, "Length: __________"))
        write(canvas, text(50, 140, "Home port") + text(50, 200, "Radio:"))
        write(canvas, text(70, 240, "Sail") + text(170, 240, "Motor"))
        field("a", "Tern", 110, 100)
        field("b", "9.5 m", 338, 100)
        field("c", "Oban", 50, 158)
        field("d", "", 110, 200)
        field("Berth", "14", 300, 400)
        canvas.acroForm.checkbox(name="e", checked=True, x=52, y=558, size=12)
        canvas.acroForm.checkbox(name="f", checked=False, x=152, y=558, size=12)

    assert load("a.pdf", drawn(draw)).quotes == [
        *("Boat name: Tern", "Length: 9.5 m", "Home port: Oban", "Radio:"),
        *("☒ Sail ☐ Motor", "Berth: 14"),
    ]


def test_a_comment_is_read_as_a_comment(load):
    def draw(canvas):
        write(canvas, text(50, 100, *PROSE))
        canvas.highlightAnnotation("Make it 3 metres.", (50, 680, 90, 700), T=PDFString("Ann"))

    quotes = load("a.pdf", drawn(draw)).quotes
    assert quotes[0] == " ".join(PROSE)
    assert quotes[1:] == ["Comment by Ann: Make it 3 metres."]


def numbered(*footers):
    bodies = "Ships came.", "Fish were sold.", "Nets were mended."
    return [
        text(50, 100, body) + text(300, 780, footer)
        for body, footer in zip(bodies, footers, strict=True)
    ]


@pytest.mark.parametrize(
    ("footers", "labels"),
    [
        (("iv", "- 2 -", "Page 7 of 9"), ["iv", None, "7"]),
        (("Almanac 2031 | 41", "Almanac 2031 | 42", "Almanac 2031 | 43"), ["41", "42", "43"]),
        (("Almanac 2031",) * 3, [None] * 3),
    ],
)
def test_the_printed_page_number_is_a_label_and_not_text(load, footers, labels):
    assert [place.page_label for place in load("a.pdf", pdf(*numbered(*footers))).places] == labels


def test_the_files_own_page_labels_come_first(load):
    def draw(canvas):
        canvas.addPageLabel(0, style="ARABIC", start=3, prefix="B-")
        write(canvas, numbered("8", "9", "10")[0])

    assert load("a.pdf", drawn(draw)).located("page_label") == [("B-3", "Ships came.")]


def test_an_amount_at_the_foot_of_a_page_is_not_its_number(load):
    assert load("a.pdf", pdf(numbered("$500", "", "")[0])).quotes == ["Ships came.", "$500"]
