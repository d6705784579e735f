from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qarac.documents import parse
from qarac.documents.cells import shown
from qarac.documents.document import Kind
from qarac.indexing.passages import split


def csv(text):
    return parse(text.replace("|", "\t").encode(), ".tsv")


def html(*rows, above=""):
    return parse(f"{above}<table><tr>{'<tr>'.join(rows)}</table>".encode(), ".html")


def rows(document):
    return [[document.text[row.start : row.end] for row in one.rows] for one in document.tables]


def test_tables_side_by_side_are_two():
    document = csv(
        "Spring|||Autumn\nCrop|Rows||Pest|Sightings\nKale|4||Slug|31\nLeek|6||Moth|2\n|||Vole|1"
    )
    assert [table.title for table in document.tables] == ["Spring", "Autumn"]
    assert rows(document) == [
        ["Crop: Kale; Rows: 4", "Crop: Leek; Rows: 6"],
        ["Pest: Slug; Sightings: 31", "Pest: Moth; Sightings: 2", "Pest: Vole; Sightings: 1"],
    ]


@pytest.mark.parametrize("right", [("Won|Lost", "4|5", "6|7"), ("Note|By", "late|Al", "ok|Bo")])
def test_a_spacer_column_splits_nothing(right):
    assert len(csv("Team|Cups||{}\nBlues|1||{}\nKings|2||{}".format(*right)).tables) == 1


@pytest.mark.parametrize(
    "block",
    [
        "Harvest {}\nCrop|Sown|Picked\nKale|4|30\nLeek|6|50\n",
        "||Harvest {}\n|Sown|Picked\n\nKale|4|30\nLeek|6|50\n\n",
    ],
)
def test_each_year_s_block_is_a_table_with_its_period(block):
    document = csv(f"Allotment\n\n{block.format(2023)}{block.format(2022)}")
    titles = [table.title for table in document.tables]
    assert titles == ["Allotment\nHarvest 2023", "Allotment\nHarvest 2022"]
    assert [len(table.rows) for table in document.tables] == [2, 2]
    assert "Allotment, Harvest 2022" in split(document)[-1].context


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".csv", "Item,Cost"),
        (".csv", "Orders\n\nItem,Cost,Buyer\n"),
        (".md", "| Item | Cost |\n|---|---|"),
    ],
)
def test_a_header_with_no_rows_is_no_table_and_no_answer(suffix, text):
    document = parse(text.encode(), suffix)
    assert not document.tables
    assert "Item; Cost" in document.text
    assert document.blocks[-1].kind is Kind.POINTER


def test_a_statement_s_amounts_are_whole_and_have_their_period_and_unit():
    document = html(
        "<td><td colspan=6>Three months ended",
        "<td><td colspan=3>2023<td colspan=3>2022",
        "<td>Assets",
        "<td>Sales<td>$<td>19,984<td><td>$<td>—<td>",
        "<td>Loss<td colspan=2>(1,204<td>)<td>$<td>(7<td>)",
        "<td>Margin<td><td>(4.5<td>)%<td><td>3.1<td>%",
        above="<h2>Results</h2><p>They were as follows (in thousands):</p>",
    )
    first, second = "Three months ended 2023", "Three months ended 2022"
    assert rows(document) == [
        [
            "Assets",
            f"Sales; {first}: $19,984; {second}: —",
            f"Loss; {first}: (1,204); {second}: $(7)",
            f"Margin; {first}: (4.5)%; {second}: 3.1%",
        ]
    ]
    assert document.tables[0].title == "Results\n(in thousands)"
    assert "(in thousands)" in split(document)[-1].context


@pytest.mark.parametrize("groups", ["|Quarter||Half|", "||Quarter||Half"])
def test_a_group_s_name_reaches_its_periods_wherever_it_is_set(groups):
    (table,) = csv(f"{groups}\n$ in millions|2023|2022|2023|2022\nSales|1|2|3|4").tables
    assert table.headers == ("", "Quarter 2023", "Quarter 2022", "Half 2023", "Half 2022")
    assert table.title == "$ in millions"


def test_a_header_may_have_three_rows():
    (table,) = csv("||Years ended\n|June 30,|July 1,\n|2023|2022\n(in thousands)\nTax|5|6").tables
    assert table.headers[1:] == ("Years ended June 30, 2023", "Years ended July 1, 2022")
    assert table.title == "(in thousands)"


def test_scattered_remarks_are_no_header():
    remarks = "Checked|||by Ann\nsee|the||office copy\n"
    (table,) = csv(f"{remarks}Name|Role|Age|Town\nBo|cook|41|Ely\nCy|vet|35|Rye").tables
    assert (table.headers, len(table.rows)) == (("Name", "Role", "Age", "Town"), 2)


def test_a_named_column_of_symbols_stays_apart():
    document = csv("Item|Price|Currency|Stock\nInk|5|$|3\nPen|2|£|9")
    assert rows(document)[0][0] == "Item: Ink; Price: 5; Currency: $; Stock: 3"


def test_a_merged_label_is_in_each_row_and_column():
    document = html(
        "<th>Plan<th>Part<th>Basic<th>Plus",
        "<td rowspan=2>Home<td>Calls<td colspan=2>Free",
        "<td>Data<td>1<td>2",
    )
    assert [tuple(map(shown, row.cells)) for row in document.tables[0].rows] == [
        ("Home", "Calls", "Free", "Free"),
        ("Home", "Data", "1", "2"),
    ]


@pytest.mark.parametrize(
    ("cell", "count", "row"),
    [
        ("lengthy", 20, ""),
        ("lengthy", 20, "<td>{}"),
        ("word " * 900, 2, "<td>{}"),
        ("a", 90, "<td>{}"),
    ],
    ids=["blank rows", "filled rows", "long cells", "many cells"],
)
def test_merged_cells_cost_about_as_much_as_their_text(cell, count, row):
    first = "".join(f"<td colspan=1000 rowspan=1000>{cell}{at}" for at in range(count))
    document = html("<td>Name<td>Size", first + "<td>1", *map(row.format, range(1000)))
    assert f"{cell}{count - 1}" in document.text
    assert len(document.text) < len(first) + (350_000 if row else 0)


_WORDS = st.text("abcdefghé&<", min_size=1, max_size=9)
_CELLS = st.one_of(_WORDS, st.integers(0, 9999).map(str), st.sampled_from(["", "$", ")", "%"]))
_SPANS = st.integers(1, 3)


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.tuples(_CELLS, _SPANS, _SPANS), min_size=2, max_size=6), min_size=2, max_size=6
    )
)
def test_no_cell_of_any_grid_is_lost(grid):
    cell = "<td rowspan={1} colspan={2}>{0}".format
    lines = ["".join(cell(escape(text), *spans) for text, *spans in row) for row in grid]
    document = html(*lines, above="<p>Above.</p>")
    text = " ".join([document.text, *(name for one in document.tables for name in one.headers)])
    assert not [word for row in grid for word, *_ in row if word.isalnum() and word not in text]
