import openpyxl
import pytest
from reportlab.platypus import SimpleDocTemplate, Table

import qarac


def test_a_total_comes_with_its_working(office):
    answer = office.ask("How many hours did the Design team work?")
    working = answer.working
    assert (answer.text, working.operation) == ("28.5", "sum of Hours where Team is Design, 3 rows")
    assert [source.row for source in answer.sources] == [4, 5, 7]
    cells = [(cell.column, cell.text, cell.role) for cell in working.rows[1].cells]
    assert cells == [
        ("Name", "Bo", "label"),
        ("Team", "Design", "condition"),
        ("Hours", "7.5", "value"),
    ]
    source = answer.sources[0]
    assert office.text(source.path)[source.start : source.end] == source.quote


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the total fee?", "$1,012.60"),
        ("Which product has the highest price?", "Desk"),
        ("What is the total for Heating?", "580"),
        ("What was the rent in March?", "950"),
        ("What is the travel budget?", "12,000 euros"),
        ("When does the Design team meet?", "Tuesday"),
    ],
)
def test_the_right_table_or_prose_answers(office, question, answer):
    assert answer in office.ask(question).text


@pytest.mark.parametrize(
    "question",
    [
        "What is the total of Hours for Marketing?",
        "total hours for marketing",
        "total hours for sales",
        "how many hours did zed work",
        "How many hours were logged in December?",
        "What is the total fee in 2019?",
        "How many hours did Dee work in March?",
        "What is the price of a sofa?",
    ],
)
def test_a_value_that_the_table_lacks_is_declined(office, question):
    assert office.ask(question).text is None


def test_a_refusal_names_the_value(office):
    answer = office.ask("What is the total of Hours for Marketing?")
    assert answer.reason == 'Nothing in hours.csv matches "Marketing".'


def test_follow_ups_refer_to_the_rows_or_change_a_value(office):
    design = office.explore("What is the total of Hours for Design?")
    assert (
        office.explore("Which of those has the highest fee?", after=design).answer.sources[0].row
        == 7
    )
    assert office.ask("What is their average of Hours?", within=design.answer).text == "9.5"
    platform = office.explore("What about Platform?", after=design)
    assert platform.answer.text == "23"
    assert office.explore("And in March?", after=platform).answer.text == "3"


def test_an_ambiguous_column_matters_only_when_the_answer_depends_on_it(index, docs, write):
    write("orders.csv", "Customer;Date;Units\nAcme;03/04/2025;1,234\nGlobex;04/03/2025;2,500\n")
    index.add(docs)
    for question, example in (
        ("What is the total of Units?", "1,234"),
        ("Which customer has the latest date?", "03/04"),
        ("Which customer ordered in May?", "03/04"),
    ):
        answer = index.ask(question)
        assert answer.text is None
        assert f"ambiguous: {example}" in answer.notices[0]
    answer = index.ask("Which customer has the most units?")
    assert (answer.text, answer.notices) == ("Globex", ())


def test_cells_that_cannot_be_added_are_reported(index, docs, write):
    write("costs.csv", "Item,Cost,Weight\nTea,$3,2\nJam,€4,tbc\nSalt,$1,5\nRice,$2,1\n")
    index.add(docs)
    cost, weight = (index.ask(f"What is the total {name}?") for name in ("cost", "weight"))
    assert (cost.text, weight.text) == ("$: $6, €: €4", "8")
    assert "mixes $ and €" in index.ask("Which item has the highest cost?").notices[0]
    assert "1 of the 4 rows" in weight.notices[0]


def test_two_tables_that_fit_alike_both_answer_until_one_is_named(index, docs, write):
    for year, amount in ((2024, 5), (2025, 7)):
        write(f"sales-{year}.csv", f"Region,Revenue\nNorth,{amount}\nSouth,10\n")
    index.add(docs)
    both = index.ask("What is the total revenue?")
    assert {both.text, both.alternatives[0].text} == {"15", "17"}
    named = index.ask("What is the total revenue in 2025?")
    assert (named.text, named.alternatives) == ("17", ())
    assert index.ask("What is the total revenue?", within="sales-2024.csv").text == "15"


def test_a_workbook_with_merged_cells_and_two_header_rows(index, docs):
    book = openpyxl.Workbook()
    sheet = book.active
    rows = [["Region", "Shop", "Sales", None], [None, None, "Online", "Counter"]]
    rows += [["North", "York", 1.234, 5], [None, "Hull", 2.345, 6], ["South", "Bath", 4.5, 7]]
    for row in rows:
        sheet.append(row)
    for cells in ("C1:D1", "A3:A4"):
        sheet.merge_cells(cells)
    book.save(docs / "shops.xlsx")
    index.add(docs)
    answer = index.ask("What are the total online sales in the North?")
    assert (answer.text, answer.notices, answer.sources[1].row) == ("3.579", (), 4)


def test_a_total_spans_the_pages_of_a_pdf(index, docs):
    rows = [
        ["Part", "Maker", "Units"],
        *([f"Part {n}", f"Works {n % 3}", n + 100] for n in range(90)),
    ]
    SimpleDocTemplate(str(docs / "parts.pdf")).build([Table(rows, repeatRows=1, colWidths=120)])
    index.add(docs)
    answer = index.ask("What is the total of Units?")
    assert (answer.text, answer.sources[-1].page) == (str(sum(range(100, 190))), 3)


def test_a_long_table_is_summed_whole_and_hides_no_other(index, docs, write):
    lines = (f"{('Acme', 'Globex')[n % 2]},{n / 100:.2f}" for n in range(1200))
    write("ledger.csv", "Customer,Amount\n" + "\n".join(lines))
    write("refunds.csv", "Customer,Amount refunded\nAcme,4\nAcme,5\nGlobex,1\n")
    index.add(docs)
    answer = index.ask("What is the total amount for Globex in the ledger?")
    assert (answer.text, answer.working.count, len(answer.sources)) == ("3600.00", 600, 100)
    assert index.ask("What is the total amount refunded for Acme?").text == "9"


def test_a_year_in_the_file_s_name_does_not_date_another_year_s_table(tmp_path, model):
    block = "Harvest {}\nCrop,Weight\nKale,{}\nLeek,{}\n\n".format
    (path := tmp_path / "garden 2023.csv").write_text(block(2022, 11, 12) + block(2023, 30, 50))
    index = qarac.Index(tmp_path / "index", model=model)
    index.add(path)
    answer = index.ask("What was the total weight in 2023?")
    assert (answer.text, answer.alternatives) == ("80", ())


def test_the_first_row_is_no_answer_to_a_question_on_something_else(examples):
    assert examples.ask("Who won the cup?").text is None
