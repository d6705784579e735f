import random
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import qarac
from qarac.lab.datasets import load
from qarac.lab.datasets.rows import Question
from qarac.lab.training.adaptation import adapt as adapting
from qarac.lab.training.adaptation import budget, sets
from qarac.lab.training.adaptation.adapt import adapt
from qarac.lab.training.adaptation.held_out import Gains, HeldOutSearch
from qarac.lab.training.adaptation.questions import WRITER, Questioner, Written, is_sound
from qarac.lab.training.adaptation.snapshot import Snapshot
from qarac.lab.training.adaptation.undoing import store_of, undo

QUERY = "Where is ba?"
WORDS = [first + second for first in "abcdefghijk" for second in "abcdefghijk"]
ENDS = ("day", "night", "week", "year")


class Quoter:
    """Stands in for the slow writer. Keywords can't tell which word it asks about, as they ignore repeats."""

    calls = 0

    def __init__(self, *_):
        pass

    def about(self, seeds):
        Quoter.calls += 1
        for seed in seeds:
            answer = seed.surroundings(with_itself=True)
            word = seed.text.split()[0].lower()
            others = random.Random(seed.text).sample(WORDS, 2)
            question = " ".join([word] * 4 + others) + "?"
            yield Written(question, seed.passage.with_context, answer, ())


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when a test moves it, and a millisecond at each reading."""
    clock = SimpleNamespace(now=0.0)

    def read():
        clock.now += 0.001
        return clock.now

    monkeypatch.setattr(budget, "monotonic", read)
    return clock


@pytest.fixture
def collection(tiny, write, docs, tmp_path, clock, monkeypatch):
    """An index with a random encoder, of documents that each keep repeating a word of their own."""
    for word in WORDS:
        lines = (f"{word.title()} is what we call the {word} of the {end}." for end in ENDS)
        write(f"{word}.txt", " ".join(lines))
    index = qarac.Index(tmp_path / "index", model=tiny()[2])
    index.add(docs)
    monkeypatch.setattr(adapting, "Questioner", Quoter)
    return qarac.Index(tmp_path / "index")


def scores(index, **options):
    return [hit.score for hit in index.search(QUERY, **options)]


def test_adapting_resumes_improves_moves_with_its_index_and_is_undone(collection, tmp_path):
    original, encoder = scores(collection), collection.status().encoder

    def interrupt(task, done, total):
        if task == "Training" and done > 41:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        adapt(collection, 5, progress=interrupt)
    assert scores(collection) == original
    steps, calls = [], Quoter.calls
    result = adapt(collection, 5, progress=lambda *seen: steps.append(seen[:2]))
    assert (Quoter.calls, steps[0]) == (calls, ("Training", 41))
    assert result.adopted
    assert result.after.vectors > result.before.vectors + 0.1
    assert result.after.keyword_weight == result.before.keyword_weight
    adapted = scores(collection)
    assert original != adapted == scores(collection, keyword_weight=result.after.keyword_weight)

    collection.close()
    moved = qarac.Index(shutil.move(tmp_path / "index", tmp_path / "moved"))
    assert scores(moved) == adapted
    assert undo(moved) == encoder
    assert scores(moved) == pytest.approx(original, abs=0.02)
    assert not list((tmp_path / "moved").glob("adapt*-*"))
    with pytest.raises(qarac.InputError, match="no adaptation"):
        undo(moved)


def test_an_encoder_that_is_no_better_is_not_adopted(collection, monkeypatch):
    monkeypatch.setattr(adapting, "_MAX_EPOCHS", 0.01)
    monkeypatch.setattr(HeldOutSearch, "_ndcg", lambda *_: np.zeros(5))
    original = scores(collection)
    assert not adapt(collection, 5).adopted
    assert scores(collection) == original
    assert not list(Path(collection.status().location).glob("adapt*-*"))


def test_only_a_hybrid_gain_beyond_chance_wins():
    def gains(vectors, *hybrid):
        return Gains(np.full(len(hybrid), vectors), np.array(hybrid), 0.28)

    before = gains(0.5, *[0.5] * 20)
    assert gains(0.6, *[0.5, 1] * 10).beats(before)
    assert not gains(0.4, *[0.5, 1] * 10).beats(before)
    assert not gains(0.9, *[0.1, 1] * 10).beats(before)
    assert not gains(0.9, *[0.5] * 20).beats(before)


def test_held_out_passages_stay_out_of_training(collection, tmp_path):
    seeds = Snapshot(store_of(collection)).seeds
    written = list(Quoter().about(seeds))
    sets.prepare(tmp_path / "sets", written, seeds)
    held = {one.passage.split()[0] for one in written if sets.is_held_out(one.passage)}
    trained = {row.answer.split()[0] for row in load(tmp_path / "sets", Question, "train")}
    assert held
    assert held.isdisjoint(trained)


def test_too_little_time_or_text_is_named(collection, examples):
    with pytest.raises(qarac.InputError, match="at least --minutes 2"):
        adapt(collection, 1)
    with pytest.raises(qarac.InputError, match="needs 200 sentences"):
        adapt(examples)


def test_the_limit_holds_when_training_is_slower_than_planned(collection, clock):
    def slow(task, done, total):
        clock.now += {"Writing questions": 10, "Training": 20}.get(task, 0)

    assert adapt(collection, 2, progress=slow).questions
    assert 90 < clock.now < 120


def test_a_slow_writer_is_stopped_in_time_and_resumes(collection, clock, monkeypatch):
    def slowly(self, seeds, about=Quoter.about):
        clock.now += 8
        yield from about(self, seeds)

    monkeypatch.setattr(Quoter, "about", slowly)
    monkeypatch.setattr(adapting, "_SEEDS_PER_SAVE", 2)
    monkeypatch.setattr(adapting, "_MAX_EPOCHS", 0.01)
    with pytest.raises(qarac.InputError, match="time ran out"):
        adapt(collection, 2)
    assert clock.now < 120
    assert adapt(collection, 60).held_out >= 10


def test_the_shipped_writer_asks_what_the_passage_answers(examples, model):
    store = store_of(examples)
    written = list(Questioner(store, model, str(WRITER)).about(Snapshot(store).seeds[:12]))
    assert len(written) >= 6
    assert all(one.passage not in one.negatives for one in written)
    assert any(one.negatives for one in written)


@pytest.mark.parametrize(
    "question",
    ["What is it?", "What does this study of gene repair show?", "Which gene repairs the broken"],
)
def test_poor_questions_are_dropped(question):
    assert not is_sound(question)
    assert is_sound("Which gene repairs broken strands?")
