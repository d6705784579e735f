"""What a summary leads with, for each kind of document, and what it never has."""

from pathlib import Path

import pytest

import qarac

EXAMPLES = Path(__file__).parents[2] / "examples"
MINUTES = """# Allotment society: minutes of the meeting on 4 March

Present were Ana, Bo, Cy and Dee, and apologies were received from Eli.

The minutes of the last meeting were read. The treasurer said that the water bill has doubled.
Members talked at length about the hedge along the lane.

The committee agreed to raise the yearly fee to £45. Bo will get three quotes for a new gate by 20 March.

The next meeting is on 8 April at 7 pm.
"""
PAPER = """# Sleep and recall in older adults

## Abstract

Memory declines with age, but the part that sleep plays is poorly understood.
We conducted a randomised trial with 240 participants aged over 65.

## Introduction

Older adults sleep less deeply than younger ones. Naps are common in many countries.

## Methods

Volunteers learned forty pairs of words at noon.

## Results

We found that recall was significantly higher after a nap than after rest.

## References

Smith and Jones wrote a review of sleep and memory in older adults in 2019.
"""
LETTER = """Dear Mr Okafor,

Thank you for your email, and I hope you are well.
The bakery will close for repairs to the oven from 3 to 10 June. We cannot deliver your bread
during that time. Deliveries of bread will start again on 11 June.
Your standing order for bread is unchanged.
For example, this document keeps the price of bread.

Please do not hesitate to contact me if you have any questions.

Yours sincerely,
Helen Marsh
Shop manager
"""


def points(summary):
    return {sentence.label: sentence.text for sentence in summary.sentences}


def test_a_contract_leads_with_its_parties_term_money_and_ending():
    summary = qarac.summarize(EXAMPLES / "lease.txt")
    assert summary.kind == "contract"
    assert list(points(summary))[:4] == ["Parties", "Term", "Payment", "Termination"]
    assert "£1,850" in points(summary)["Payment"]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (MINUTES, "minutes", {"Decision": "£45", "Action": "three quotes", "Date": "8 April"}),
        (PAPER, "paper", {"Method": "randomised", "Findings": "recall was"}),
    ],
)
def test_the_kind_is_recognised_and_its_questions_are_answered(write, text, kind, expected):
    summary = qarac.summarize(write("a.md", text), sentences=9)
    assert summary.kind == kind
    for label, words in expected.items():
        assert any(one.label == label and words in one.text for one in summary.sentences)
    assert "Smith and Jones" not in summary.text


def test_a_report_takes_a_figure_from_its_statements(write):
    text = "The year went well for the shop.\n\n| | 2024 | 2023 |\n|---|---|---|\n| Revenue | $90 | $70 |\n"
    path = write("a.md", f"{text}| Costs | 50 | 40 |\n")
    assert "Revenue: $90 (2024) and $70 (2023)." in qarac.summarize(path, kind="report").text


def test_courtesies_signatures_and_dangling_sentences_are_no_points(write):
    text = qarac.summarize(write("letter.txt", LETTER), sentences=10).text
    assert "close for repairs" in text
    assert not any(
        word in text for word in ("that time", "example", "sincerely", "hesitate", "Thank you")
    )


def test_a_kind_can_be_a_file_of_ones_own(write):
    own = write("mine.toml", '[[points]]\nlabel = "Roof"\nquestion = "Who maintains the roof?"\n')
    summary = qarac.summarize(EXAMPLES / "lease.txt", kind=own, sentences=1)
    assert points(summary) == {"Roof": "The landlord maintains the roof and the outside walls."}
    assert qarac.summarize(EXAMPLES / "lease.txt", kind="general").kind == "general"


@pytest.mark.parametrize(
    ("text", "message"), [("[[points", "as TOML"), ("[[points]]\nlabel = 'A'", "question")]
)
def test_a_bad_kind_is_named(write, text, message):
    with pytest.raises(qarac.InputError, match=message):
        qarac.summarize(EXAMPLES / "lease.txt", kind=write("mine.toml", text))
    with pytest.raises(qarac.InputError, match="one of: contract"):
        qarac.summarize(EXAMPLES / "lease.txt", kind="sonnet")


@pytest.mark.parametrize(
    ("currency", "total"), [("GBP", " Amount adds up to 60."), ("EUR", "")], ids=["one", "mixed"]
)
def test_a_table_is_described(write, currency, total):
    rows = f"A1,2025-01-03,10,2,GBP\nA2,2025-03-09,20,4,GBP\nA3,2025-02-01,30,6,{currency}\n"
    summary = qarac.summarize(write("orders.csv", f"Order,Date,Amount,Unit price,Currency\n{rows}"))
    assert summary.text == (
        "The table has 3 rows, one for each Order, with Date, Amount, Unit price and Currency. "
        f"Date runs from 2025-01-03 to 2025-03-09.{total}"
    )


def test_an_overview_has_every_document_or_counts_it(examples):
    whole, short = examples.summarize(), qarac.summarize(EXAMPLES, sentences=3)
    groups = {sentence.label: sentence.group for sentence in whole.sentences}
    assert (len(groups), groups["lease.txt"], whole.left_out) == (4, "Contracts", ())
    assert (len(points(short)), len(short.left_out)) == (3, 1)


def test_a_text_that_is_all_boilerplate_is_still_quoted(write):
    text = "Copyright 2021 Birch Inc, and all rights are reserved."
    assert qarac.summarize(write("notice.txt", text)).text == text
