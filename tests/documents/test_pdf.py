import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from qarac.documents import ocr, ocr_available
from qarac.errors import UnreadableError

from .pdf_pages import grid, pdf, text


def scan(lines):
    return ImageReader(pypdfium2.PdfDocument(pdf(lines))[0].render(scale=2).to_pil())


LEFT = [
    "The harbour was built by the town in",
    "the spring of a very wet year and it",
    "was paid for with a tax on salt and",
]
RIGHT = [
    "on wool that was sold at the market.",
    "Ships came from all along the coast",
    "to shelter there during the winter.",
]
SENTENCES = [" ".join([*LEFT, RIGHT[0]]), " ".join(RIGHT[1:])]
COLUMNS = text(50, 100, *LEFT) + text(320, 100, *RIGHT)


@pytest.mark.parametrize("lines", [COLUMNS, sorted(COLUMNS, key=lambda line: line[1])])
def test_columns_are_not_spliced_whatever_the_drawing_order(load, lines):
    assert load("a.pdf", pdf(lines)).quotes == SENTENCES


def test_a_sentence_runs_past_a_footnote_and_running_headers(load):
    def page(number, body):
        return text(50, 30, "Harbour report") + body + text(50, 780, f"Town archive {number}")

    title = text(50, 70, "History", size=16)
    footnote = text(50, 700, "1 See the town's accounts.", size=7)
    content = pdf(page(7, title + text(50, 100, *LEFT) + footnote), page(8, text(50, 100, *RIGHT)))
    document = load("a.pdf", content)
    assert document.located("page") == [
        (1, "History"),
        (1, SENTENCES[0]),
        (2, SENTENCES[1]),
        (1, "1 See the town's accounts."),
    ]
    assert {place.heading for place in document.places} == {"History"}


def test_line_end_hyphens_go_unless_the_word_has_one(load):
    lines = ["A self-locking nut is a com-", "mon part, and each self-", "locking nut is cheap."]
    assert load("a.pdf", pdf(text(50, 100, *lines))).quotes == [
        "A self-locking nut is a common part, and each self-locking nut is cheap."
    ]


def test_numbered_clauses_are_not_a_table(load):
    clauses = [("4.1", "Rent is due monthly."), ("4.2", "Notice is 30 days."), ("4.3", "No pets.")]
    lines = [
        line
        for index, (number, clause) in enumerate(clauses)
        for line in text(50, 100 + 20 * index, number) + text(86, 100 + 20 * index, clause)
    ]
    assert load("a.pdf", pdf(lines)).quotes == [" ".join(clause) for clause in clauses]


def test_a_table_keeps_its_header_over_wrapped_cells_and_pages(load):
    first = grid(
        100,
        ["Team", "City", "Cups"],
        ["Leafs", "Greater", "13"],
        ["", "Toronto", ""],
        ["Blues", "", "1"],
    )
    second = grid(100, ["Flyers", "Philadelphia", "2"], ["Kings", "Los Angeles", "2"])
    assert load("a.pdf", pdf(first, second)).located("page") == [
        (1, "Team: Leafs; City: Greater Toronto; Cups: 13"),
        (1, "Team: Blues; Cups: 1"),
        (2, "Team: Flyers; City: Philadelphia; Cups: 2"),
        (2, "Team: Kings; City: Los Angeles; Cups: 2"),
    ]


def test_scanned_pages_are_named_without_the_extra(load, monkeypatch):
    monkeypatch.setattr(ocr, "ocr_available", lambda: False)
    picture = scan(COLUMNS)
    with pytest.raises(UnreadableError, match=r"'ocr' \(pages 1, 2\)"):
        load("a.pdf", pdf(picture, picture))
    document = load("a.pdf", pdf(picture, [], text(50, 100, "Typed text.")))
    assert document.located("page") == [(3, "Typed text.")]
    assert document.omissions == ("scanned, which needs the extra 'ocr' (page 1)",)


@pytest.mark.skipif(not ocr_available(), reason="needs the extra 'ocr'")
def test_a_scanned_page_is_read_column_by_column(load, capfd):
    document = load("a.pdf", pdf(scan(COLUMNS)))
    assert (document.quotes, document.omissions) == (SENTENCES, ())
    assert capfd.readouterr() == ("", "")


def test_encrypted_and_cut_off_files_are_named(load):
    with pytest.raises(UnreadableError, match="encrypted"):
        load("a.pdf", pdf(COLUMNS, encrypt="password"))
    with pytest.raises(UnreadableError, match="cut off"):
        load("a.pdf", pdf(COLUMNS)[:700])


def test_figures_aligned_right_stay_under_names_aligned_left(load):
    lines = grid(100, ["Team", "Cups", "City"], ["Leafs", "", "Toronto"], ["Blues", "", "Clayton"])
    lines[4:4] = text(240, 114, "13")
    lines[7:7] = text(245, 128, "1")
    assert load("a.pdf", pdf(lines)).quotes[0] == "Team: Leafs; Cups: 13; City: Toronto"
