import io
import struct
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from qarac.documents import parse
from qarac.documents.cells import exact
from qarac.errors import UnreadableError

SAMPLES = Path(__file__).with_name("samples")


def xlsx(*cells, **options):
    """Write a row for each cell, which is a value with its format, or runs of which ^ starts a raised one."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True} | options) as book:
        sheet, raised = book.add_worksheet("S"), book.add_format({"font_script": 1})
        sheet.write_row(0, 0, ["Item", "Size"])
        for row, cell in enumerate(cells, 1):
            sheet.write(row, 0, "box")
            if isinstance(cell, list):
                runs = ([raised, run[1:]] if run[0] == "^" else [run] for run in cell)
                sheet.write_rich_string(row, 1, *(part for run in runs for part in run))
            else:
                sheet.write(row, 1, cell[0], book.add_format({"num_format": cell[1]}))
    return parse(stream.getvalue(), ".xlsx")


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{name[0]}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"'
        for name, space in {"o": "office", "s": "style", "t": "table", "x": "text"}.items()
    )
    content = (
        f'<o:document-content {spaces}><s:style s:name="up">'
        '<s:text-properties s:text-position="super 58%"/></s:style><o:body><o:spreadsheet>'
        f'<t:table t:name="S">{"".join(rows)}</t:table></o:spreadsheet></o:body></o:document-content>'
    )
    return parse(zipped({"content.xml": content, "META-INF/manifest.xml": "<m/>"}), ".ods")


def ods_row(*cells, repeats=1):
    cells = ((cell, "") if isinstance(cell, str) else cell for cell in cells)
    inner = "".join(
        f"<t:table-cell {rest}><x:p>{text}</x:p></t:table-cell>" for text, rest in cells
    )
    return f'<t:table-row t:number-rows-repeated="{repeats}">{inner}</t:table-row>'


def xlsb(*rows):
    """Write a sheet from each row's number and its cells, as the records of [MS-XLSB]."""

    def record(kind, data=b""):
        code = [kind] if kind < 128 else [kind & 127 | 128, kind >> 7]
        return bytes([*code, len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    cells = b""
    for number, row in rows:
        cells += record(0, struct.pack("<I", number) + bytes(21))
        for column, value in row.items():
            kind, data = (
                (6, wide(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
            )
            cells += record(kind, struct.pack("<II", column, 0) + data)
    book = record(156, bytes(8) + wide("r1") + wide("S")) + record(144) + record(132)
    relation = '<Relationship Id="{}" Type="{}/{}" Target="{}"/>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = f"<Relationships>{relation}</Relationships>".format
    sheet = record(129) + record(148, bytes(16)) + record(145) + cells + record(146) + record(130)
    parts = {
        "_rels/.rels": listed("r0", kinds, "officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": book,
        "xl/_rels/workbook.bin.rels": listed("r1", kinds, "worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": sheet,
    }
    return parse(zipped(parts), ".xlsb")


@pytest.mark.parametrize(
    ("value", "code", "text", "computed"),
    [
        (45000, "[$¥-411]#,##0", "¥45,000", "45000"),
        (-1234.567, '"£"#,##0.00;("£"#,##0.00)', "(£1,234.57)", "-1234.567"),
        (0.12345, "0.0%", "12.3%", "12.345"),
        (12, '0"%"', "12%", "12"),
        (1234567, "#,##0,", "1,235", "1234.567"),
        (1234567, '0.0,,"M"', "1.2M", "1234567"),
        (-5.5, "0.00;[Red]0.00", "-5.50", "-5.5"),
        (7, ";;;", "7", "7"),
        (1e30, "0.00", "1e+30", "1e+30"),
        (123, "00000", "00123", "123"),
        (date(2024, 7, 3), "dd/mm/yyyy", "03/07/2024", "2024-07-03"),
        (date(2024, 7, 3), 14, "2024-07-03", None),
        (1.5, "[h]:mm", "36:00", None),
    ],
)
def test_a_cell_is_shown_in_its_format_and_keeps_its_value(value, code, text, computed):
    document = xlsx((value, code))
    assert document.text == f"Item: box; Size: {text}"
    assert exact(document.tables[0].rows[0].cells[1]) == computed


def test_dates_follow_the_workbook_s_calendar():
    assert xlsx((date(2024, 7, 3), "d mmm yyyy"), date_1904=True).text.endswith("3 Jul 2024")


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["10", "^6"], "10^6"),
        (["40 m", "^2", " each"], "40 m^2 each"),
        (["2 s", "^-1"], "2 s^-1"),
        (["1,250", "^3"], "1,250[3]"),
        (["Sales", "^1"], "Sales[1]"),
        (["21", "^st"], "21st"),
    ],
)
def test_a_superscript_joins_no_number(runs, text):
    assert xlsx(runs).text == f"Item: box; Size: {text}"


def test_a_formula_s_placeholder_is_reported_and_never_read_as_zero():
    document = xlsx(("=2*3", "0.00"), (0, "0"))
    assert document.text == "Item: box\n\nItem: box; Size: 0"
    assert document.omissions == ('formula with no saved value in sheet "S" (cell B2)',)


def test_comments_and_text_boxes_are_listed_as_omitted():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet("S")
        sheet.write("A1", "Rent")
        sheet.write_comment("AB3", "Check this")
        sheet.insert_textbox("C3", "Draft")
    omissions = parse(stream.getvalue(), ".xlsx").omissions
    assert omissions == ('comment in sheet "S" (cell AB3)', 'text in shapes in sheet "S"')


def test_a_sheet_s_year_is_not_the_title_of_another_year_s_block():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Report 2023")
        for top, year in (0, 2023), (4, 2022):
            for row, cells in enumerate([[f"May {year}"], ["Item", "Cost"], ["Ink", 5]], top):
                sheet.write_row(row, 0, cells)
    titles = [table.title for table in parse(stream.getvalue(), ".xlsx").tables]
    assert titles == ["Report 2023\nMay 2023", "May 2022"]


def test_an_ods_cell_is_shown_as_it_was_saved():
    document = ods(
        ods_row("Item", "Share", "Due", "Area"),
        ods_row(
            ("box", 't:number-rows-spanned="2"'),
            ("12%", 'o:value-type="percentage" o:value="0.1234"'),
            ("3 Jul 24", 'o:value-type="date" o:date-value="2024-07-03"'),
            '10<x:span x:style-name="up">3</x:span><x:s/>m',
        ),
        ods_row("", "none"),
        ods_row(("", 't:number-columns-repeated="16384"'), repeats=1_000_000),
    )
    assert document.text.split("\n\n") == [
        "Item: box; Share: 12%; Due: 3 Jul 24; Area: 10^3 m",
        "Item: box; Share: none",
    ]
    assert list(map(exact, document.tables[0].rows[0].cells[1:3])) == ["12.34", "2024-07-03"]


def test_an_xls_gives_its_values_and_says_what_is_lost(load):
    document = load("a.xls", (SAMPLES / "orders.xls").read_bytes())
    assert document.located("row") == [
        (2, "Order: A1; Item: Crème; Due: 2024-07-03; Cost: 12.5"),
        (3, "Order: A1; Item: Salt; Due: 2024-07-04; Cost: 3"),
    ]
    assert "currency or percent sign" in document.omissions[0]


def test_a_sheet_of_vast_extent_is_refused_in_every_format():
    with pytest.raises(UnreadableError, match="cells"):
        ods(ods_row(("x", 't:number-columns-repeated="16384"'), repeats=1_000_000))
    with pytest.raises(UnreadableError, match="cells"):
        xlsb((0, {0: "corner"}), (1_048_575, {16_383: "corner"}))


_WORDS = st.from_regex(r"[A-Za-zéµ]{3,9}( [a-z]{1,9})?", fullmatch=True)
_AMOUNTS = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
_CODES = st.sampled_from(["General", "0.00", '"£"#,##0.00', "#,##0.00 [$€-407]", "0.00;(0.00)"])


@settings(max_examples=15)
@given(st.lists(st.tuples(_WORDS, _AMOUNTS, _CODES), min_size=1, max_size=8))
def test_every_word_and_number_comes_back(items):
    cells = [cell for word, amount, code in items for cell in ((amount, code), (word, code))]
    value = 'o:value-type="currency" o:value="{}"'.format
    opened = (ods_row(word, (f"£{amount:,.2f}", value(amount))) for word, amount, _ in items)
    binary = [{0: "Item", 1: "Size"}, *({0: word, 1: amount} for word, amount, _ in items)]
    for document in xlsx(*cells), ods(ods_row("Item", "Size"), *opened), xlsb(*enumerate(binary)):
        stored = {exact(row.cells[1]) for table in document.tables for row in table.rows}
        for word, amount, _ in items:
            assert word in document.text
            assert f"{abs(amount):.15g}" in document.text.replace(",", "")
            assert f"{amount:.15g}" in stored
