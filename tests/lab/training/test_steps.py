import numpy as np
import pytest
import torch

import qarac
from qarac.lab.datasets.howto import instructions, screens
from qarac.lab.modules.base import load_model
from qarac.lab.modules.tokens import padded
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.steps import StepsTask
from qarac.lab.training.train import train
from qarac.steps import traits
from qarac.steps.areas import areas, words
from qarac.steps.extraction import Extractor
from qarac.steps.grounding import Grounder


def test_both_models_learn_and_run_the_same_without_torch(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(instructions, "_SENTENCES", 400)
    monkeypatch.setattr(screens, "_SCREENS", 60)
    changes = f"model.base={tiny()[2]} steps=10 dev_batches=1 batch.sentences=6 int8=[]"
    recipe = load_recipe("steps", changes.split())
    history = train(recipe, tmp_path, tmp_path / "model")
    assert history[-1].dev["objects"] < history[0].dev["objects"]

    module = StepsTask(recipe, tmp_path / "model/corpora").module.eval()
    load_model(tmp_path / "model", module)
    exact = qarac.Runtime(backend="fp32")
    extractor, grounder = Extractor(tmp_path / "model", exact), Grounder(tmp_path / "model", exact)
    read = words(extractor._network.tokenizer, "Tap Save now.")
    ours = areas(extractor._network.run([read], "views")[0], extractor._head["widths.weight"])
    objects = np.random.default_rng(0).random((1, 5, traits.TRAITS), np.float32)
    with torch.no_grad():
        theirs = module.span_areas(
            padded([read.ids], pad=1, limit=99), torch.tensor([read.type_ids])
        )
        logits = module.object_logits(torch.tensor(objects), torch.ones(1, 5, dtype=torch.bool))
    assert ours.ravel() == pytest.approx(theirs.numpy().ravel(), abs=1e-3)
    found = grounder._network.call(traits=objects)["logits"]
    assert found.ravel() == pytest.approx(logits.numpy().ravel(), abs=1e-3)
