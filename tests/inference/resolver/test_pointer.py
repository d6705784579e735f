import numpy as np
import pytest
import torch

from qarac.errors import InputError
from qarac.inference.resolver import Resolver
from qarac.inference.resolver.pointer import Architecture
from qarac.inference.resolver.windows import windows
from qarac.inference.resolver.words import pronoun_spans
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import saved_tensors
from qarac.lab.modules.base import trained_tensors
from qarac.lab.modules.coreference import Pointer
from qarac.lab.training.tasks.pronouns import stacked


def test_training_lowers_both_losses(trained):
    before, after = trained[2][0].dev, trained[2][-1].dev
    assert after["labelled"] < before["labelled"] / 2
    assert after["generated"] < before["generated"] / 2


def test_the_runtime_agrees_with_torch_on_a_padded_batch(trained, monkeypatch):
    monkeypatch.setattr(
        "qarac.inference.resolver.resolver._NEGLIGIBLE", 0
    )  # Compare unlikely spans too.
    recipe, folder, _ = trained
    shape = Architecture(**recipe.model)
    base = Checkpoint(shape.base)
    pointer = Pointer(weights=base.load(), shape=shape).eval()
    saved = saved_tensors(folder)
    for name, parameter in trained_tensors(pointer).items():
        parameter.data.copy_(torch.tensor(saved[name]))

    texts = ["If it fell, Bob saw a cup.", "An owl met Eve Day at noon and she hid in a Barn."]
    batch = [windows(base.tokenizer(), text, pronoun_spans(text), 48)[0] for text in texts]
    with torch.no_grad():
        expected = pointer.log_probabilities(stacked(batch, pad=1)).exp().numpy()
    found = Resolver(folder, Runtime(backend="fp32")).candidates(texts)
    for window, chances, pronouns in zip(batch, expected, found, strict=True):
        (candidates,) = pronouns.values()
        assert len(candidates) > 1
        at = [chances[window.tokens(span)] for span in candidates]
        np.testing.assert_allclose(list(candidates.values()), at, rtol=1e-3, atol=1e-5)
        assert sum(at) + chances[0, 0] == pytest.approx(1, abs=0.01)


def test_every_pronoun_of_a_long_text_is_in_one_window_with_what_precedes_it(tiny):
    text = "Tom saw a cat and he fed it. " * 30
    pronouns = pronoun_spans(text)
    found = windows(tiny()[1], text, pronouns, 48)
    assert [pronoun for window in found for pronoun in window.pronouns] == pronouns
    for window in found:
        assert len(window.ids) == 48
        for (start, _), token in window.pronouns.items():
            assert window.offsets[token, 0] == start
            assert token > 24 or window.offsets[1, 0] == 0


def test_a_trained_folder_resolves_text_longer_than_its_window(trained):
    sentences = ["Zed7 is a town.", "It is old."] * 10
    (resolved,) = Resolver(trained[1], threshold=0).resolve_sentences([sentences])
    assert resolved[:2] == ["Zed7 is a town.", "Zed7 is old."]
    assert resolved[::2] == sentences[::2]


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="can't be read"):
        Resolver(tmp_path)
