"""DeBERTa's relative attention against transformers, on small random models."""

import numpy as np
import pytest
import torch

import qarac
from qarac.inference.verifier import LABELS, load_verifier
from qarac.lab import datasets
from qarac.lab.datasets.rows import Claim
from qarac.lab.modules.base import load_model
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.train import TASKS, train

FP32 = qarac.Runtime(backend="fp32")
SETTINGS = {
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "position_buckets": 16,
    "id2label": dict(enumerate(LABELS)),
}


@pytest.fixture
def deberta(tiny):
    return tiny("deberta-v2", "AutoModelForSequenceClassification", **SETTINGS)


def test_near_and_far_tokens_attend_as_in_transformers(deberta):
    model, tokenizer, folder = deberta
    pairs = [("a", "b"), ("dogs bark at night, and the cat sat on the mat", "who ran away?")]
    with torch.no_grad():
        ids = (torch.tensor([tokenizer.encode(*pair).ids]) for pair in pairs)
        expected = [model(one).logits[0].softmax(0) for one in ids]
    found = load_verifier(folder, FP32).classify(pairs)
    np.testing.assert_allclose([row[:3] for row in found], np.stack(expected), atol=1e-4)


def test_an_adapter_learns_from_partial_labels_and_runs_the_same(deberta, tmp_path):
    rows = [
        (split, Claim(f"a {split} cat", "no dog", "consistent", "written"))
        for split in ("train", "dev")
    ]
    datasets.write(iter(rows), tmp_path / "corpora", ["written_claims"], set())
    changes = [f"model.base={deberta[2]}", "model.frozen_layers=1", "batch={written=1}"]
    recipe = load_recipe(
        "judge", [*changes, "steps=20", "learning_rate=0.01", "then={}", "int8=[]"]
    )
    history = train(recipe, tmp_path / "corpora", tmp_path / "model")
    assert history[-1].dev["label"] < history[0].dev["label"] / 2

    task = TASKS["verifier"](recipe, tmp_path / "corpora")
    load_model(tmp_path / "model", task.module.eval())
    with torch.no_grad():
        expected = task.module.logits(task.batch(Draw("dev", 0, 0))[0])[0].softmax(0)
    (found,) = load_verifier(tmp_path / "model", FP32).classify([("a dev cat", "no dog")])
    np.testing.assert_allclose(found[:3], expected, atol=1e-3)
