import io
import json
from dataclasses import replace
from datetime import date

import pytest
import xlsxwriter

from qarac.documents import parse
from qarac.documents.document import Row
from qarac.tables.cautions import cautions
from qarac.tables.cells.frame import Frame
from qarac.tables.engine import Solution
from qarac.tables.programs.outputs import Lookup, Sum
from qarac.tables.programs.program import Program
from qarac.tables.programs.selections import Selection

POUNDS, YEN = '"£"#,##0.00', "[$¥-411]#,##0"


def frame(*rows):
    """Write rows of values with their formats, and type the table as it comes back from a store."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Trip", "Cost", "Fee"])
        for row, cells in enumerate(rows, 1):
            sheet.write(row, 0, f"trip {row}")
            for column, (value, code) in enumerate(cells, 1):
                sheet.write(row, column, value, book.add_format({"num_format": code}))
    (table,) = parse(stream.getvalue(), ".xlsx").tables
    return Frame(replace(table, rows=[Row(*row) for row in json.loads(json.dumps(table.rows))]))


def warnings(frame, output):
    program = Program(Selection(), output)
    return cautions(frame, Solution(program, program.run(frame), 1.0, frozenset()))


def test_a_sum_has_full_precision_and_the_cells_currency():
    thirds = frame(*[[(1000 / 3, POUNDS)]] * 3)
    assert Lookup(1).run(thirds, [0]).values == ("£333.33",)
    assert Sum(1).run(thirds, [0, 1, 2]).values == ("£1,000.00",)


def test_cells_that_look_alike_keep_their_own_values():
    assert Sum(1).run(frame([(1.1, "0")], [(1.4, "0")]), [0, 1]).values == ("2.5",)


@pytest.mark.parametrize("other", [YEN, "[$₪-40D] #,##0", '#,##0 "Kč"'])
def test_currencies_are_never_added_together(other):
    assert warnings(frame([(5, POUNDS)], [(900, other)]), Sum(1))[0].is_fatal
    assert warnings(frame([(5, POUNDS), (900, other)]), Sum(1, 2))[0].is_fatal


def test_a_sum_of_the_rarer_currency_is_in_that_currency():
    trips = frame(*[[(5, '"£"0')]] * 3, [(900, YEN)], [(50, YEN)])
    assert Sum(1).run(trips, [3, 4]).values == ("¥950",)


def test_a_formatted_date_is_never_in_doubt():
    days = frame(*([(date(2024, 7, day), "dd/mm/yy")] for day in (3, 4))).columns[1]
    assert (days.texts[0], int(days.keys[0]), days.doubt) == ("03/07/24", 20240703, None)


def test_a_merged_amount_counts_once_and_a_merged_year_in_each_row():
    (table,) = parse(
        b"<table><tr><th>Item<th>Year<th>Shipping"
        b"<tr><td>Flour<td rowspan=3>2023<td rowspan=3>$30<tr><td>Sugar<tr><td>Salt"
        b"<tr><td>Rice<td>2024<td>$10</table>",
        ".html",
    ).tables
    orders = Frame(table)
    assert Sum(2).run(orders, range(4)).values == ("$40",)
    assert Lookup(2).run(orders, [1]).values == ("$30",)
    assert orders.columns[1].keys == [2023, 2023, 2023, 2024]
    assert not warnings(orders, Sum(2))
