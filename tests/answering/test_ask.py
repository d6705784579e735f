import re
from pathlib import Path

import pytest

import qarac
from qarac.inference import AnswerSpan
from qarac.inference.reader import SpanReader


@pytest.mark.parametrize(
    ("question", "expected", "file", "place"),
    [
        ("How much notice is needed to end the lease?", "six months", "lease.txt", {"line": 17}),
        (
            "how many days of holiday do staff get",
            "28",
            "handbook.md",
            {"heading": "Holidays", "line": 10},
        ),
        ("What does ERR_4012 mean?", "door sensor is dirty", "oven.html", {"heading": "Faults"}),
        ("What is the delivery day for butter?", "Thursday", "suppliers.csv", {"row": 3}),
    ],
)
def test_an_answer_comes_with_its_sentence_and_place(examples, question, expected, file, place):
    answer = examples.ask(question)
    source = answer.sources[0]
    assert expected in answer.text
    assert " ".join(answer.text.split()) in " ".join(source.quote.split())
    assert examples.text(source.path)[source.start : source.end] == source.quote
    assert Path(source.path).name == file
    assert {name: getattr(source, name) for name in place} == place


@pytest.mark.parametrize(
    "question", ["What is the capital of Peru?", "Who founded the bakery?", "???"]
)
def test_what_is_not_covered_is_declined(examples, question):
    answer = examples.ask(question)
    assert (answer.text, answer.sources, answer.notices) == (None, (), ())
    assert len(answer.nearest) == 3
    assert examples.ask(question, min_confidence=0).text


def test_copies_give_one_answer_with_both_places(index, docs, write):
    text = "The spare key is kept under the blue flowerpot."
    write("a.txt", text)
    index.add(docs)
    alone = index.ask("Where is the spare key kept?")
    write("backup/a.txt", text)
    index.add(docs)
    doubled = index.ask("Where is the spare key kept?")
    assert [source.path for source in doubled.sources] == [
        str(docs / "a.txt"),
        str(docs / "backup/a.txt"),
    ]
    assert doubled.confidence == pytest.approx(alone.confidence)
    assert len(index.search("key")) == 1


def test_the_last_row_of_a_long_table_is_answerable(index, docs, write):
    write(
        "lockers.csv",
        "Locker,Owner\n"
        + "".join(f"L{row},Tenant {row}\n" for row in range(1500))
        + "Z99,Wilhelmina\n",
    )
    index.add(docs)
    answer = index.ask("Who is the owner of locker Z99?")
    assert (answer.text, answer.sources[0].row) == ("Wilhelmina", 1502)


@pytest.fixture
def passages_read(monkeypatch):
    passages, read = [], SpanReader.read

    def counted(self, question, passage, **options):
        passages.append(passage)
        return read(self, question, passage, **options)

    monkeypatch.setattr(SpanReader, "read", counted)
    return passages


def test_reading_stops_at_a_sure_answer(index, docs, write, passages_read):
    write("house.txt", "The spare key is kept under the blue flowerpot.")
    write("shed.txt", "The shed has a key.")
    index.add(docs)
    assert index.ask("Where is the spare key kept?").confidence > 0.6
    assert len(passages_read) == 1


def test_a_passage_that_cannot_win_is_not_read(index, docs, write, passages_read):
    write("shed.txt", "The shed's key was lost.")
    write("bins.txt", "Bins go out on Tuesdays.")
    index.add(docs)
    assert index.ask("Who has the spare key to the shed?", min_confidence=0.99).text is None
    assert passages_read == ["The shed's key was lost."]


def test_every_source_that_agrees_is_cited(index, docs, write):
    write("a.txt", "The warranty lasts two years.")
    write("b.txt", "Our warranty lasts two years, and covers parts.")
    index.add(docs)
    answer = index.ask("How long does the warranty last?")
    assert sorted(Path(source.path).name for source in answer.sources) == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("When does the lease end?", "28 February 2029"),
        ("Who repairs the drains?", "The tenant"),
        ("What time does the shop open on Sunday?", "closed on Sunday"),
    ],
)
def test_the_reply_meets_the_questions_subject_and_conditions(examples, question, words):
    assert words in " ".join(examples.ask(question).text.split())


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("7.2 The supplier insures the goods in transit.", "What number covers the goods?"),
        ("The date has a fixed format [7] in every changelog.", "changelog date format"),
        ("# Refund policy\n\nAsk at the desk.", "What is the policy called?"),
    ],
)
def test_a_number_or_heading_of_the_layout_is_no_fact(index, write, text, question):
    index.add(write("a.md", text))
    assert index.ask(question, min_confidence=0.001).text not in ("7.2", "7", "Refund policy")


@pytest.mark.parametrize("question", ["When does it end?", "How much is the deposit?"])
def test_a_document_on_another_subject_gives_no_fact(examples, question):
    assert examples.ask(question, within="**/handbook.md").text is None


def test_a_number_alone_makes_no_table_the_reason(examples):
    answer = examples.ask("Who won the World Cup in 1998?")
    assert (answer.text, answer.reason) == (None, None)


@pytest.mark.parametrize("pronoun", ["he", "she"])
def test_a_fact_is_neither_a_pronoun_nor_a_guess_from_its_gender(
    tmp_path, model, docs, write, pronoun
):
    class Stereotyping:
        def read(self, question, passage, *, skip=0):
            pattern = (
                r"\bs?he\b" if "ill" in question else "nurse" if " she " in passage else "pilot"
            )
            return AnswerSpan(*re.search(pattern, passage).span(), margin=15.0, certainty=1.0)

    write("a.txt", f"The pilot told the nurse that {pronoun} was ill and would miss the flight.")
    index = qarac.Index(tmp_path / "index", model=model, reader=Stereotyping())
    index.add(docs)
    for question in ("Who would miss the flight?", "Who was ill?"):
        assert index.ask(question).kind == "excerpt"
