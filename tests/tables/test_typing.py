from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.documents import parse
from qarac.lab.datasets.tabular import as_csv, frame_of
from qarac.tables.cells.columns import Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.programs.outputs import Sum
from qarac.tables.programs.program import Program
from qarac.tables.programs.selections import Selection


def column(*cells):
    return frame_of(as_csv([["Name", "Value"], *(["x", cell] for cell in cells)])).columns[1]


def total(frame, at=-1):
    return Program(Selection(), Sum(at % len(frame.columns))).run(frame).values[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "1,234"], ["1234.5", "1234"]),
        (["1.234,50", "1.234"], ["1234.5", "1234"]),
        (["1 234,5", "1'000"], ["1234.5", "1000"]),
        (["1,23,456", "950"], ["123456", "950"]),
        (["(12.00)", "-$3", "$-4", "5-", "−6"], ["-12", "-3", "-4", "-5", "-6"]),
        (["12.5%", "1.234%"], ["12.5", "1.234"]),
        (["$1.2m", "3 million", "USD 4k"], ["1200000", "3000000", "4000"]),
        (["82.06 m", "1.5e-03", ".833"], ["82.06", "0.0015", "0.833"]),
        (["１２．５", "３"], ["12.5", "3"]),
        (["1:30", "0:45"], ["90", "45"]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, values):
    read = column(*cells)
    assert list(read.keys) == list(map(Decimal, values))
    assert read.doubt is None


@pytest.mark.parametrize(
    "cells",
    [
        ["2025-03-04", "2025/3/14"],
        ["4 March 2025", "14th of Mar, 2025"],
        ["Tue, March 4, 2025", "14-Mar-25"],
        ["04/03/2025", "14/03/2025"],
        ["3/4/25", "3/14/25"],
        ["04.03.2025", "14.03.2025"],
    ],
)
def test_dates_are_read_in_any_spelling(cells):
    read = column(*cells)
    assert (read.kind, list(read.keys), read.doubt) == (Kind.DATE, [20250304, 20250314], None)


@pytest.mark.parametrize("cells", [["1,234", "5,678"], ["1.234", "950"], ["03/04", "05/06"]])
def test_a_wholly_ambiguous_column_is_in_doubt(cells):
    assert cells[0] in column(*cells).doubt.cause


def test_another_column_can_settle_a_doubt():
    frame = frame_of("Item;Price;Sold\nA;2,50;1.234\nB;3,00;2.000\n")
    assert (frame.columns[2].doubt, total(frame)) == (None, "3234")


@pytest.mark.parametrize(
    "cells", [["INV-12", "INV-13"], ["3.12.1", "3.11.40"], ["May Lee", "June Wu"]]
)
def test_codes_and_names_are_text(cells):
    assert column(*cells).kind is Kind.TEXT


@pytest.mark.parametrize(
    "body",
    [
        "A,1\nB,2\nC,4\nTOTAL,7",
        "Total,7\nA,1\nB,2\nC,4",
        "A,1\nB,2\nNorth total,3\nC,4\nSouth total,4\nGrand total,7",
        "A,1\nB,2\nC,4\n\n,7",
        "A,1\nB,2\nC,4\nTotal:,7\nAverage,2.3",
        "A,1\nTotal Fitness,2\nC,4",
        "Good,1\nAverage,2\nPoor,4",
    ],
)
def test_nothing_is_counted_twice(body):
    frame = frame_of(f"Name,Value\n{body}")
    assert (total(frame), frame.height) == ("7", 3)


def test_section_names_become_a_column():
    frame = frame_of(
        "Shop,Staff,Sales\nNorth,,\nYork,2,5\nHull,3,6\nBury,1,1\nSouth,,\nBath,4,7\nRye,1,2\nDeal,1,2\n"
    )
    assert (frame.height, frame.columns[-1].texts[2:4]) == (6, ["North", "South"])


def test_a_row_of_units_is_no_data_and_serial_numbers_are_dates():
    frame = frame_of("Item,Date,Weight\n,,(kg)\nTea,45720,2\nJam,45730,5\n")
    assert (frame.height, list(frame.columns[1].keys)) == (2, [20250304, 20250314])


def test_a_group_that_is_named_once_reaches_down():
    frame = frame_of("Region,Shop,Sales\nNorth,York,5\n,Hull,6\nSouth,Bath,7\n,Rye,1\nTotal,,19\n")
    assert frame.columns[0].texts == ["North", "North", "South", "South", "Total"]


def test_a_column_for_each_period_becomes_a_row_for_each():
    frame = frame_of("Cost,Jan,Feb,Mar,Total\nRent,1,2,3,6\nGas,10,20,30,60\nTotal,11,22,33,66\n")
    assert [one.name for one in frame.columns] == ["Cost", "Month", "Amount", "Quarter"]
    assert total(frame, 2) == "66"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "| Item | Cost |\n|---|---|\n| A | £1.10 |\n| B | £2.20 |"),
        (".rst", "==== =====\nItem Cost\n==== =====\nA    £1.10\nB    £2.20\n==== ====="),
        (".html", "<table><tr><th>Item<th>Cost<tr><td>A<td>£1.10<tr><td>B<td>£2.20</table>"),
        (".csv", "Costs\n\nItem;Cost\nA;£1.10\nItem;Cost\nB;£2.20"),
        (".jsonl", '{"item": "A", "cost": "£1.10"}\n{"cost": "£2.20", "item": "B"}'),
    ],
)
def test_every_reader_gives_its_tables(suffix, text):
    document = parse(text.encode(), suffix)
    (table,) = document.tables
    assert total(Frame(table)) == "£3.30"
    assert "£2.20" in document.text[table.rows[1].start : table.rows[1].end]


@given(st.lists(st.decimals(-(10**15), 10**15, places=2), min_size=2, max_size=30))
def test_money_is_summed_exactly(amounts):
    frame = frame_of(as_csv([["Name", "Paid"], *(["x", f"{amount:,.2f}"] for amount in amounts)]))
    assert Decimal(total(frame).replace(",", "")) == sum(amounts)
