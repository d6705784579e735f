import random

import numpy as np
import pytest
import torch

import qarac
from qarac.lab.datasets import load, prepare
from qarac.lab.datasets.gaps import gapped
from qarac.lab.datasets.rows import GAP, Parallel
from qarac.lab.modules.base import load_model
from qarac.lab.modules.writer import Seq2SeqWriter
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.translation import TranslationTask
from qarac.lab.training.train import train

NOTES = """The bridge closes in March. The bridge over the harbour closes for repairs in March.
Repairs take a month. It may rain."""


@pytest.fixture
def pairs(write):
    """A language in which each letter is a digit."""
    chance, cipher = random.Random(0), str.maketrans("abcdefghij", "0123456789")
    texts = [" ".join(chance.sample("abcdefghij", 3)) for _ in range(600)]
    return write(
        "Translations.csv", "en;xx\n" + "\n".join(f"{t};{t.translate(cipher)}" for t in texts)
    )


def test_unseen_translations_are_found_and_the_runtime_agrees(pairs, tiny, tmp_path):
    changes = [f"model.base={tiny()[2]}", "steps=80", "learning_rate=1e-2", "report_every=80"]
    recipe = load_recipe("translation", changes)
    history = train(recipe, pairs, tmp_path / "model")
    assert history[-1].dev["accuracy"] > history[0].dev["accuracy"] + 0.3

    task = TranslationTask(recipe, tmp_path / "model" / "corpora")
    load_model(tmp_path / "model", task.module.eval())
    model = qarac.load(tmp_path / "model", runtime=qarac.Runtime(backend="fp32"))
    with torch.no_grad():
        expected = task.module.encode(task._tokens(["a b", "1 2 3"]))
    np.testing.assert_allclose(model.encode_answers(["a b", "1 2 3"]), expected, atol=1e-4)
    assert not model.has_decoder


def test_language_modelling_comes_first(pairs, tmp_path):
    seen = []
    recipe = load_recipe("translation-lm", ["steps=1", "dev_batches=1"])
    train(
        recipe,
        pairs.parent,
        tmp_path / "model",
        observe=lambda _, losses, __: seen.append(list(losses)),
    )
    assert seen == [["masked", "translation"], ["ranking"], ["ranking"]]


def test_mined_pairs_are_training_data(write, tmp_path):
    rows = "".join(f"1.2\tOne {n}\tEins {n}\ta\tb\n" for n in range(3))
    prepare(
        write("m.tsv", f"score\tfirst\tsecond\tx\ty\n{rows}"), tmp_path / "out", ["translations"]
    )
    assert load(tmp_path / "out", Parallel, "dev") == [Parallel("One 0", "Eins 0")]


def test_the_gap_is_the_sentence_most_like_the_rest():
    row = gapped(NOTES.replace("\n", " ").replace(". ", ".|").split("|"))
    assert row.target == "The bridge over the harbour closes for repairs in March."
    assert row.source == f"The bridge closes in March. {GAP} Repairs take a month. It may rain."


@pytest.mark.parametrize("has_examples", [False, True])
def test_summaries_are_fine_tuned_if_there_are_examples(write, docs, tmp_path, has_examples):
    for month in ("March", "May"):
        write(f"{month}.txt", NOTES.replace("March", month))
    if has_examples:
        write("summaries.csv", "Document,Summary\nThe shop shut.,Shut.\nThe shop opened.,Open.")
    recipe = load_recipe("summaries", ["steps=1", "dev_batches=1", "batch.rows=1"])
    train(recipe, docs, tmp_path / "model")

    assert (tmp_path / "model" / "first-stage").exists() == has_examples
    assert "bridge" in Seq2SeqWriter(tmp_path / "model").write(NOTES).lower()
