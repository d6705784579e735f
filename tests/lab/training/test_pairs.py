import numpy as np
import pytest
import torch

import qarac
from qarac.inference.reranker import load_reranker
from qarac.inference.runtime.marking import mark
from qarac.inference.verifier import load_verifier
from qarac.lab import datasets
from qarac.lab.datasets.rows import Ranked
from qarac.lab.modules.base import load_model
from qarac.lab.modules.pairs import Pairs
from qarac.lab.modules.tokens import padded
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.train import TASKS, train
from qarac.reasoning.splicer import Splicer


@pytest.mark.parametrize(
    ("name", "source", "runner", "output"),
    [("verifier", "facts", load_verifier, "logits"), ("splicer", "syllogisms", Splicer, "scores")],
)
def test_a_pair_model_runs_the_same_without_torch(tiny, tmp_path, name, source, runner, output):
    base = tiny("roberta", "AutoModelForSequenceClassification", num_labels=3)[2]
    datasets.prepare(tmp_path, tmp_path / "corpora", [source])
    changes = [f"model.base={base}", f"batch={{{source}=4}}", "steps=3", "learning_rate=0.02"]
    recipe = load_recipe(name, [*changes, "then={}"])
    train(recipe, tmp_path / "corpora", tmp_path / "model")
    module = TASKS[name](recipe, tmp_path / "corpora").module.eval()
    load_model(tmp_path / "model", module)

    network = runner(tmp_path / "model", qarac.Runtime(backend="fp32"))._network
    marked = mark(network.tokenizer, ("a red cat", "a big cat"))
    assert sum(marked.type_ids) == len("red" + "big")
    pairs = Pairs(padded([marked.ids], pad=1, limit=99), torch.tensor([marked.type_ids]))
    with torch.no_grad():
        np.testing.assert_allclose(
            network.run([marked], output), getattr(module, output)(pairs), atol=1e-3
        )


def test_the_reranker_learns_and_runs_the_same_without_torch(tiny, tmp_path):
    base = tiny("bert", "AutoModelForSequenceClassification", num_labels=1)[2]
    rows = [
        (split, Ranked(f"a {split} cat", "a red cat", ("a dog", "no hen"), "questions"))
        for split in ("train", "dev")
    ]
    datasets.write(iter(rows), tmp_path / "corpora", ["rankings"], set())
    changes = [f"model.base={base}", "steps=20", "learning_rate=0.001", "dev_batches=1", "int8=[]"]
    recipe = load_recipe("reranker", changes)
    history = train(recipe, tmp_path / "corpora", tmp_path / "model")
    assert history[-1].train["choice"] < history[0].dev["choice"] / 2

    task = TASKS["reranker"](recipe, tmp_path / "corpora")
    load_model(tmp_path / "model", task.module.eval())
    with torch.no_grad():
        expected = task.module.logits(task.batch(Draw("dev", 0, 0))[0])[:3]
    reranker = load_reranker(tmp_path / "model", qarac.Runtime(backend="fp32"))
    found = reranker.logits("a dev cat", ["a red cat", "a dog", "no hen"])
    np.testing.assert_allclose(found, expected, atol=1e-3)
