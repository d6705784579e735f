"""Financial statements, as an accountant sets them."""

import time

from hypothesis import given
from hypothesis import strategies as st

from qarac.documents.pdf.lines import Word, lines_of
from qarac.documents.pdf.order import reading_order
from qarac.documents.pdf.tables import find_tables
from qarac.documents.reading import parse

from .pdf_pages import BOLD, grid, pdf, text

EDGES = 320, 400, 480, 560


def row(y, label, *amounts, indent=0, font="Helvetica"):
    """A row whose digits end at the columns' edges, with "$" far to the left and ")" or "%" hanging."""
    lines = text(40 + indent, y, label, font=font)
    for edge, amount in zip(EDGES, amounts, strict=False):
        digits = amount.removeprefix("$").rstrip(")%")
        lines += text(edge - 62, y, "$") if amount[0] == "$" else []
        lines += text(edge, y, digits, align=1)
        if closer := amount.removeprefix("$").removeprefix(digits):
            lines += text(edge + 3, y, closer)
    return lines


def names(y, *labels):
    """A line of a header, with its names centred over equal shares of the four columns."""
    width = 320 / len(labels)
    centres = (250 + width * (index + 0.5) for index in range(len(labels)))
    pairs = zip(centres, labels, strict=True)
    return [text(x, y, label, font=BOLD, align=0.5)[0] for x, label in pairs]


def tables(*pages):
    found = parse(pdf(*pages), ".pdf").tables
    return [(t.title.replace("\n", " "), t.headers, [r.cells for r in t.rows]) for t in found]


def years(y):
    return names(y, "2031", "2030", "2029", "2028")


def test_a_statement_is_one_table_with_its_periods_unit_and_whole_labels():
    page = [
        *text(40, 60, "Statement of Income", font=BOLD),
        *text(40, 74, "(in thousands of euros)"),
        *names(100, "Quarter to", "Year to"),
        *names(114, "May 31,", "May 31,", "May 31,", "May 31,"),
        *names(126, "2031", "2030", "2031", "2030"),
        *row(140, "Trading", font=BOLD),
        *row(154, "Ferry tickets", "$1,204", "$990", "$4,310", "$3,875", indent=8),
        *row(168, "Losses on the sale of boats, engines and", indent=8),
        *row(180, "Harbour Board shares", "(31)", "-", "(1,002)", "7", indent=8),
        *row(208, "Margin", "4.5%", "(0.2)%", "3.1%", "2.0%"),
        *text(300, 222, "14"),
    ]
    following = text(
        40, 100, "The notes follow here.", "They are part of the accounts.", "14 more."
    )
    [(title, headers, rows)] = tables(page, following + text(300, 700, "15"))
    assert title == "Statement of Income (in thousands of euros)"
    assert headers[1:] == tuple(
        f"{span} to May 31, {year}" for span in ("Quarter", "Year") for year in (2031, 2030)
    )
    assert rows[0][0] == "Trading"
    assert rows[1:] == [
        ("Ferry tickets", "$1,204", "$990", "$4,310", "$3,875"),
        (
            "Losses on the sale of boats, engines and Harbour Board shares",
            *("(31)", "-", "(1,002)", "7"),
        ),
        ("Margin", "4.5%", "(0.2)%", "3.1%", "2.0%"),
    ]


def test_a_unit_reaches_its_own_table_over_a_page_break_and_no_other():
    first = text(40, 60, "Fleet", font=BOLD) + text(
        40, 80, "Costs were as follows ($ in millions):"
    )
    first += years(100) + row(114, "Fuel", *"1234") + row(128, "Crew", *"5678")
    second = years(100) + row(114, "Paint", *"2468") + row(128, "Rope", *"1357")
    second += names(156, "North", "South", "East", "West") + row(170, "Boats", *"9876")
    costs, boats = tables(first, second)
    assert costs[0] == "Fleet ($ in millions)"
    assert [cells[0] for cells in costs[2]] == ["Fuel", "Crew", "Paint", "Rope"]
    assert boats == ("Fleet", ("", "North", "South", "East", "West"), [("Boats", *"9876")])


def test_a_label_that_recurs_takes_its_sub_heading():
    page = years(100) + row(114, "Per share:") + row(128, "Basic", *"1234", indent=8)
    page += row(142, "Shares:") + row(156, "Basic", *"5678", indent=8)
    labels = [cells[0] for cells in tables(page)[0][2] if cells[1]]
    assert labels == ["Per share: Basic", "Shares: Basic"]


def test_a_currency_sign_after_its_number_stays_there():
    page = grid(100, ["Item", "Net", "Gross"], ["Tea", "2,50 €", "3,00 €"], ["Jam", "4 €", "5 €"])
    assert tables(page)[0][2] == [("Tea", "2,50 €", "3,00 €"), ("Jam", "4 €", "5 €")]


def test_single_digits_drawn_down_a_column_stay_apart():
    rows = [tuple(str((row + column) % 10) for column in range(3)) for row in range(30)]
    assert tables(sorted(grid(100, *rows)))[0][2] == rows


AMOUNTS = st.builds(
    str.format,
    st.sampled_from(["{:,}", "${:,}", "({:,})", "$({:,})", "{:,}.5%", "({:,}.5)%", "-{:,}"]),
    st.integers(0, 99_999),
)


@given(
    st.lists(st.tuples(*[AMOUNTS] * 4), min_size=2, max_size=6),
    st.integers(12, 24),
    st.sampled_from(["Helvetica", "Times-Roman", BOLD]),
)
def test_every_amount_comes_back_in_its_row_and_column(amounts, leading, font):
    expected = [(f"Route {chr(65 + index)}", *cells) for index, cells in enumerate(amounts)]
    page = years(100)
    for index, cells in enumerate(expected, 1):
        page += row(100 + leading * index, *cells, font=font)
    assert tables(page) == [("", ("", "2031", "2030", "2029", "2028"), expected)]


def test_the_time_for_a_grid_grows_linearly():
    def seconds(rows, columns):
        words = [
            Word(str(row + column), 60 * column, 60 * column + 20, 14 * row, 10)
            for row in range(rows)
            for column in range(columns)
        ]
        start = time.process_time()
        [table] = find_tables(lines_of(reading_order(words), 1))
        assert len(table.rows) == rows
        return time.process_time() - start

    small = seconds(50, 10)
    assert max(seconds(500, 10), seconds(50, 100)) < 25 * small
