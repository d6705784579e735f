"""What people ask of a sheet beyond one value: groups, changes, debts, currencies and joins."""

import pytest

import qarac

SHEETS = {
    "invoices.csv": """Invoice,Customer ID,Job type,Issued,Due date,Amount,Status
INV-1,C1,Repair,2025-01-10,2025-02-10,100,Paid
INV-2,C2,Fitting,2025-01-20,2025-02-20,300,Overdue
INV-3,C1,Repair,2025-02-05,2025-03-05,250,Open
INV-4,C3,Fitting,2025-02-25,2025-03-25,350,Paid
INV-5,C1,Survey,2025-04-02,2025-05-02,90,Cancelled
""",
    "customers.csv": """Customer ID,Name,Town
C1,Ann Lee,Ely
C2,Bo Rey,Rye
C3,Cy Fox,Ely
""",
    "travel.csv": """Trip,Expense,Cost,Currency
Oslo,Taxi,200,NOK
Oslo,Hotel,900,NOK
Paris,Taxi,30,EUR
Paris,Taxi,25,EUR
""",
}


@pytest.fixture(scope="module")
def books(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("books")
    for name, text in SHEETS.items():
        (folder / name).write_text(text)
    index = qarac.Index(tmp_path_factory.mktemp("index"), model=model)
    index.add(folder)
    return index


@pytest.mark.parametrize(
    ("question", "groups"),
    [
        ("total amount by type of job", {"Repair": "350", "Fitting": "650", "Survey": "90"}),
        (
            "How many invoices are there in each month?",
            {"January": "2", "February": "2", "April": "1"},
        ),
        ("amount invoiced per quarter", {"Q1": "1000", "Q2": "90"}),
        ("What is the total cost of taxis?", {"NOK": "200 NOK", "EUR": "55 EUR"}),
        ("Which job type has the highest total amount, and how much?", {"Fitting": "650"}),
        ("total amount by town", {"Ely": "790", "Rye": "300"}),
    ],
)
def test_an_answer_for_each_group(books, question, groups):
    answer = books.ask(question)
    assert {group.label: group.value for group in answer.working.groups} == groups
    assert answer.text == ", ".join(map(": ".join, groups.items()))


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("When is INV-3 due?", "2025-03-05"),
        ("What is the total amount still owed?", "550"),
        ("What is the total cost of the Oslo trip?", "1100 NOK"),
        ("By what percent did the amount rise from January to February?", "50%"),
    ],
)
def test_a_single_value_stays_alone(books, question, text):
    assert books.ask(question).text == text


def test_a_join_cites_both_sheets(books):
    answer = books.ask("Which town is the customer of INV-2 in?")
    assert answer.text == "Rye"
    assert [source.quote.split(";")[0] for source in answer.sources] == [
        "Invoice: INV-2",
        "Customer ID: C2",
    ]


def test_relative_periods_count_from_a_date_that_can_be_set(books, monkeypatch):
    monkeypatch.setenv("QARAC_TODAY", "2025-03-15")
    assert books.ask("total amount issued last month").text == "600"
    monkeypatch.setenv("QARAC_TODAY", "soon")
    with pytest.raises(qarac.InputError, match="QARAC_TODAY"):
        books.ask("total amount issued last month")


def test_a_total_after_a_lookup_is_of_the_whole_table(books):
    lookup = books.ask("What is the amount of INV-2?")
    assert books.ask("What is the total amount?", within=lookup).text == "1090"


def test_the_working_gives_the_unit_in_a_title(index, docs, write):
    write("zones.csv", "In millions of CHF\nZone,Sales\nNorth,120\nSouth,80\n")
    index.add(docs)
    answer = index.ask("What were sales in the North?")
    assert (answer.text, answer.working.operation.endswith("are in millions of CHF")) == (
        "120",
        True,
    )
