import pytest

from qarac import InputError
from qarac.results import Problem
from qarac.reviewing import review, wording
from qarac.reviewing.questions import MAX_QUESTIONS, columns, has_short_answer, lists

POINTS = {point.label: point for point in lists()["contract"]}


def cell(grid, name, label):
    (row,) = (row for row in grid.rows if row.path.endswith(f"{name}.txt"))
    return row.cells[grid.questions.index(POINTS[label].question)]


@pytest.mark.parametrize(
    ("name", "label", "words"),
    [
        ("nda", "Parties", "Alder Robotics Inc."),
        ("nda", "Parties", "Birch Analytics Ltd"),
        ("nda", "Date", "3 June 2021"),
        ("nda", "Term", "two years"),
        ("nda", "Termination", "thirty days"),
        ("nda", "Governing law", "Oregon"),
        ("supply", "Parties", "Cedar Mills LLC and Dunlin Foods"),
        ("supply", "Term", "three years"),
        ("supply", "Renewal", "one-year terms"),
        ("supply", "Governing law", "Ohio"),
    ],
)
def test_a_standard_clause_is_quoted_exactly(indexed, grid, name, label, words):
    found = cell(grid, name, label)
    source = found.source
    assert found.state == "found"
    assert words in found.answer.text
    assert indexed.text(source.path)[source.start : source.end] == source.quote


def test_a_date_is_cut_from_its_clause(grid):
    answer = cell(grid, "supply", "Date").answer
    assert (answer.kind, answer.text) == ("fact", "March 9, 2019")


def test_a_missing_clause_is_absent(grid):
    assert cell(grid, "nda", "Renewal").state == "absent"
    assert cell(grid, "supply", "Termination").answer.text is None
    assert {(one.state, one.source) for one in grid.rows[1].cells} == {("absent", None)}


def test_any_other_question_is_asked_of_each_file_alone(grid):
    nda, _, supply = (row.answers[-1] for row in grid.rows)
    assert nda.text is None
    assert "18 months" in supply.text


def test_plain_english_is_found_too(examples):
    (row,) = examples.review(["Term", "Termination"], within="lease.txt").rows
    assert "five years" in row.answers[0].text
    assert "six months" in row.answers[1].text


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("Who are the parties to this contract?", "Parties"),
        ("What law governs this contract?", "Governing law"),
        ("How long does the lease last?", "Term"),
        ("Does the NDA automatically renew?", "Renewal"),
        ("When does the warranty expire?", None),
        ("Who signed the agreement?", None),
        ("Can a party terminate with cause?", None),
        ("Can this contract be terminated for cause?", None),
    ],
)
def test_a_typed_question_is_listed_only_if_it_means_the_same(model, question, label):
    assert columns(question, None, model) == [(question, POINTS.get(label))]


def test_the_additions_fit_the_lists():
    assert set(wording.shipped()) <= {point.question for point in POINTS.values()}
    assert sum(map(has_short_answer, POINTS.values())) == 2


def test_cells_and_progress_are_reported_as_they_come(indexed):
    seen, steps = [], []
    grid = indexed.review(
        "Governing law",
        on_cell=lambda *filled: seen.append(filled),
        progress=lambda *step: steps.append(step),
    )
    assert seen == [(row.path, "Governing law", row.cells[0]) for row in grid.rows]
    assert steps == [(1, 3), (2, 3), (3, 3)]


def test_each_copy_cites_itself_and_a_changed_file_is_left_out(index, docs, write, contracts):
    paths = [write(f"{name}.txt", (contracts / "supply.txt").read_text()) for name in "abc"]
    index.add(docs)
    paths[2].write_text("Something else.")
    grid = index.review("Governing law")
    assert [row.cells[0].source.path for row in grid.rows] == list(map(str, paths[:2]))
    assert "c.txt" in grid.notices[0]


def test_nothing_is_absent_from_a_file_that_was_read_in_part(indexed, contracts, monkeypatch):
    class Status:
        partial = (Problem(str(contracts / "recipe.txt"), "page 2 is a scan"),)

    monkeypatch.setattr(review, "status", lambda store: Status)
    (only,) = indexed.review("Governing law", within="recipe.txt").rows[0].cells
    assert only.state == "unsure"
    assert "page 2 is a scan" in only.answer.reason


def test_a_list_of_ones_own(indexed, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        '[[points]]\nlabel = "Return"\nquestion = "Must copies be returned?"\n'
        'like = ["The recipient shall return or destroy all copies on request."]'
    )
    nda, recipe, _ = indexed.review(kind=path).rows
    assert "within ten days" in nda.answers[0].text
    assert recipe.cells[0].state == "absent"


@pytest.mark.parametrize("questions", [[], ["  "], ["Why?"] * (MAX_QUESTIONS + 1), ["x" * 10**6]])
def test_bad_questions_are_refused(indexed, questions):
    with pytest.raises(InputError, match="question"):
        indexed.review(questions)
