import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.lab.datasets.tabular import as_csv, frame_of
from qarac.tables.programs.parts import Links
from qarac.tables.programs.proposals import proposals
from qarac.tables.questions.parsing import Question


def results(frame, question):
    programs = (one.program for one in proposals(Links(Question(question), frame))[1:])
    return {program.words(frame): ", ".join(program.run(frame).values) for program in programs}


@pytest.mark.parametrize(
    ("question", "operation", "answer"),
    [
        ("hours for design", "sum of Hours where Team is Design", "28.5"),
        ("fees of Ana and Bo", "sum of Fee where Name is Ana or Bo", "$0.60"),
        ("how many in Q1 2025", "count of rows where Date is in Q1 2025", "6"),
        ("how many teams", "count of different values of Team", "3"),
        ("mean hours since February", "average of Hours where Date is from February on", "8.67"),
        ("who has 12 hours or more", "Name where Hours is at least 12", "Ana, Cy, Dee"),
        ("hours between 7 and 9", "Name where Hours is from 7 to 9", "Bo, Ana"),
        ("hours not for Design", "sum of Hours where Team is not Design", "37"),
        ("top 2 by hours", "Name at the 2 highest Hours", "Cy, Dee"),
        ("second lowest fee", "Fee at the 2nd lowest Fee", "$0.20"),
        ("team with most hours", "Team with the highest sum of Hours", "Design"),
        ("month with most hours", "Month with the highest sum of Hours", "January"),
        ("share of rows for Cy", "share of all rows where Name is Cy", "33.33%"),
        (
            "who is after Bo",
            "Name in the first row where the row is after the row where Name is Bo",
            "Cy",
        ),
        (
            "difference of Ana and Cy",
            "difference between Hours where Name is Ana and where Name is Cy",
            "2",
        ),
        (
            "has Bo more than Dee",
            "whether Hours where Name is Bo is higher than where Name is Dee",
            "no",
        ),
        ("Dee in March", "sum of Hours where Name is Dee and Date is in March", ""),
    ],
)
def test_a_program_is_proposed_and_says_what_it_does(hours, question, operation, answer):
    assert results(hours, question)[operation] == answer


def test_names_and_values_are_never_sql():
    hostile = "x'); DROP TABLE t; --"
    frame = frame_of(as_csv([[hostile, "Paid"], [hostile, 1], [hostile, 2], ["y", 4]]))
    assert results(frame, f"paid for {hostile}")[f"sum of Paid where {hostile} is {hostile}"] == "3"


def test_signs_tell_values_apart():
    frame = frame_of("Language,Jobs\nC,1\nC++,2\nC#,4\n")
    assert results(frame, "jobs for C++")["Jobs where Language is C++"] == "2"


WORDS = "how many top 3 not or between and than 0 -1 1e9 1:30 2025 03/04 may Q4 Ana hours most after % is"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=9))
def test_any_question_gives_programs_that_run(hours, words):
    assert results(hours, " ".join(words))["count of rows"] == "6"


CELLS = [
    "",
    "-",
    "Total",
    "Jan",
    "Q1",
    "2020",
    "1,234",
    "1.2.3",
    "9e+99",
    "(5)",
    "1:30",
    "03/04",
    "yes",
    "€2",
]


@given(
    st.lists(st.lists(st.sampled_from(CELLS) | st.text("a1,.", max_size=4), max_size=5), max_size=6)
)
def test_any_table_gives_programs_that_run(rows):
    frame = frame_of(as_csv([*rows, ["a", "1"]]))
    found = results(frame, "average difference of the top 2 a or 1 in Jan 2020, not over 1")
    assert any(found.values())
