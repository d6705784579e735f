from pathlib import Path

import pytest

from qarac.answering.understanding.padding import without_padding


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Hi, could you please tell me when the rent is due? Thanks!", "when the rent is due?"),
        ("quick question: who has the key, please?", "who has the key?"),
        ("I'd like to know how to clean the oven", "how to clean the oven"),
        ("hello world example", "hello world example"),
        ("Does the tenant know the code?", "Does the tenant know the code?"),
        ("please", "please"),
    ],
)
def test_padding_is_dropped(typed, meant):
    assert without_padding(typed) == meant


def test_a_typo_is_read_as_the_documents_word(examples):
    answer = examples.ask("how much is the depsoit")
    assert "£5,550" in answer.text
    assert answer.notices == ('Read "depsoit" as "deposit".',)


@pytest.mark.parametrize("question", ["Who is Larkfeld?", "where are the trains", "is it a roof"])
def test_names_and_real_words_are_not_corrected(examples, question):
    assert examples.ask(question).notices == ()


def test_an_abbreviation_finds_its_long_form(index, docs, write):
    write("terms.txt", "Staff may earn time off in lieu (TOIL) by working late.")
    write("rules.txt", "Time off in lieu expires after ninety days.")
    write("milk.txt", "Milk expires after five days.")
    index.add(docs)
    assert "ninety days" in index.ask("When does TOIL expire?").text


@pytest.fixture
def contracts(index, docs, write):
    clauses = {
        "Norvik supply.txt": ("Norvik", "Invoices are due within 30 days."),
        "Tessaro supply.txt": ("Tessaro", "Invoices are due within 60 days.\n\nDelivery is free."),
        "scan-0042.txt": ("Quillon", "Invoices are due within 90 days."),
    }
    for name, (party, text) in clauses.items():
        write(name, f"This agreement is made between {party} Ltd and the buyer.\n\nTERMS\n\n{text}")
    index.add(docs)
    return index


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("when are invoices due in the norvik deal", "30"),
        ("When are Tessaro's invoices due?", "60"),
        ("when are quillon invoices due", "90"),
    ],
)
def test_a_named_document_answers_alone(contracts, question, days):
    answer = contracts.ask(question)
    assert f"{days} days" in answer.text
    assert (len({one.path for one in answer.excerpts}), answer.alternatives) == (1, ())


def test_a_named_document_is_not_answered_for_by_its_neighbour(contracts):
    answer = contracts.ask("What does delivery cost under the Norvik agreement?")
    assert answer.text is None
    assert answer.reason == "The question names Norvik supply.txt, so nothing else was searched."


@pytest.mark.parametrize(
    ("edition", "file"),
    [("OPL 2.1", "OPL-2.1.txt"), ("OPLv2", "OPL-2.txt"), ("OPL version 3.0", "OPL-3.txt")],
)
def test_an_edition_picks_its_file(index, docs, write, edition, file):
    for number, days in (("2", 10), ("2.1", 20), ("3", 30)):
        write(f"OPL-{number}.txt", f"A breach must be cured within {days} days.")
    write("notes.txt", "A breach of the dyke was cured in a week.")
    index.add(docs)
    excerpts = index.ask(f"How long to cure a breach under {edition}?").excerpts
    assert [Path(one.path).name for one in excerpts] == [file]


def test_a_common_noun_names_no_file(index, docs, write):
    write("logs.txt", "The server writes its logs every hour.")
    write("disk.txt", "Old files are deleted after a week.")
    index.add(docs)
    assert len(index.ask("when are logs deleted").excerpts) == 2
