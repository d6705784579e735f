"""Statements, whose figures each have a row's name and a column's, and columns that a question implies."""

import pytest

import qarac
from qarac.lab.datasets.tabular import frame_of
from qarac.tables.cells.deriving import derived
from qarac.tables.crosstabs.crosstab import crosstab

SHEETS = {
    "results.csv": """Statement of income (in thousands),,
,2024,2023
Revenue:,,
Subscriptions,"$4,120","$3,300"
Services,880,700
Total revenue,"5,000","4,000"
Expenses:,,
Research and development,"1,200","1,000"
Marketing,800,900
Total expenses,"2,000","1,900"
Net income,"$3,000","$2,100"
""",
    "stock.csv": "Item,Qty,Unit cost\nBolts,10,£2.50\nNuts,4,£1.00\nHinges,3,£7.00\n",
    "orders.csv": """Order,Customer,Ordered,Delivered
A1,Acme,2025-01-03,2025-01-10
A2,Birch,2025-02-01,2025-02-04
A3,Cole,2025-03-01,2025-03-21
A4,Dunn,2025-03-02,
""",
    "sales.csv": """Sales 2023
Product,Units,Takings
Chairs,10,500
Desks,4,800
Total,14,1300

Sales 2024
Product,Units,Takings
Chairs,15,750
Desks,5,1000
Total,20,1750
""",
}


@pytest.fixture(scope="module")
def accounts(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("accounts")
    for name, text in SHEETS.items():
        (folder / name).write_text(text, "utf-8")
    index = qarac.Index(tmp_path_factory.mktemp("index"), model=model)
    index.add(folder)
    return index


def test_a_row_is_under_its_section_until_the_sections_total():
    paths = [row.path for row in crosstab(frame_of(SHEETS["results.csv"]).table).rows]
    assert paths[1] == "Revenue › Services"
    assert paths[-2:] == ["Expenses › Total expenses", "Net income"]


def test_a_list_of_records_is_no_cross_tabulation():
    assert crosstab(frame_of(SHEETS["orders.csv"]).table) is None


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("What was the percentage change in net income from 2023 to 2024?", "42.86%"),
        ("average research and development for 2023 and 2024", "1,100"),
        ("What were services revenues in 2024 and 2023 respectively?", "2024: 880, 2023: 700"),
        ("What was interest expense in 2024?", None),
        ("What was net income in 2021?", None),
        ("what's the value of the hinges", "£21.00"),
        ("total of qty times unit cost", "£50.00"),
        ("How many days did order A3 take to be delivered?", "20"),
        ("average days between ordered and delivered", "10"),
        ("What is the difference in chairs takings between 2023 and 2024?", "250"),
    ],
)
def test_the_answer_is_exact_or_declined(accounts, question, text):
    assert accounts.ask(question).text == text


def test_the_working_has_the_periods_the_scale_and_the_cells(accounts):
    answer = accounts.ask("What was the percentage change in net income from 2023 to 2024?")
    expected = "Net income: percentage change from 2023 to 2024. Figures are in thousands"
    assert answer.working.operation == expected
    (row,) = answer.working.rows
    assert [cell.text for cell in row.cells] == ["Net income", "$2,100", "$3,000"]
    assert row.source == answer.sources[0]


@pytest.mark.parametrize(
    "table",
    [
        "Item,Qty,Cost price,Sale price\nBolts,10,2,3\nNuts,4,1,2\n",
        "Item,Qty,Price\nBolts,10,£2\nNuts,4,$1\n",
        "Item,Qty,Price,Value\nBolts,10,2,20\nNuts,4,1,4\n",
    ],
)
def test_no_product_is_derived_where_it_is_in_doubt_or_is_there(table):
    frame = frame_of(table)
    assert derived(frame, "What is the value of the bolts?") is frame
