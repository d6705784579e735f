import pytest

from qarac.lab import datasets
from qarac.lab.datasets.rows import Question
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.qarac import QaracTask
from qarac.lab.training.tasks.teacher import Teacher

BINS = (
    "The bins are emptied on Monday.",
    "Rubbish is collected each Monday.",
    "The bins are green.",
)


def test_a_question_shares_its_probability_among_its_own_texts():
    row = Question("when are the bins emptied", BINS[0], BINS[1:])
    answer, also, wrong, foreign = Teacher().relevance([row], [*BINS, "Bins go on Monday."])[0]
    assert answer > also > foreign == 0
    assert answer > wrong
    assert answer + also + wrong == pytest.approx(1)


def test_questions_about_the_same_texts_are_drawn_together(corpora, changes, tmp_path):
    rows = [
        (split, row)
        for kind in datasets.sources.KINDS
        if kind is not Question
        for split in ("train", "dev")
        for row in datasets.load(corpora, kind, split)
    ]
    for number in range(8):
        texts = f"cat {number}", f"dog {number}", f"red {number}"
        for answer in texts[:2]:
            others = tuple(text for text in texts if text != answer)
            rows.append(("train" if number else "dev", Question(f"{answer}?", answer, others)))
    datasets.write(iter(rows), tmp_path, [], set())
    settings = ["batch.questions=1", "batch.siblings=3", "losses.distillation=1"]
    task = QaracTask(load_recipe("small", [*changes, *settings]), tmp_path)
    batch, extras = task.batch(Draw("train", 0, 0))
    assert (len(batch.question.ids), len(extras.distractor.ids)) == (2, 1)
    assert extras.relevance.argmax(dim=1).tolist() == [0, 1]
    assert task.module(batch, extras)["distillation"] > 0
