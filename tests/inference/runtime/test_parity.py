"""Our graphs against transformers, on small random models."""

import numpy as np
import pytest
import torch

import qarac
from qarac.inference.reader import load_reader
from qarac.inference.reranker import reranker_graph
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.network import Network

pytestmark = pytest.mark.parametrize("architecture", ["bert", "roberta", "xlm-roberta"])

FP32 = qarac.Runtime(backend="fp32")
TEXTS = ["the cat sat", "a", "dogs bark at night.", "the dog ran", "who, me?"]


@torch.no_grad()
def reference(model, encoding):
    return model(
        input_ids=torch.tensor([encoding.ids]), token_type_ids=torch.tensor([encoding.type_ids])
    )


def pooled(model, tokenizer):
    rows = []
    for text in TEXTS:
        words = reference(model, tokenizer.encode(text)).last_hidden_state[0]
        vector = torch.cosine_similarity(words, words.sum(0)[None]) @ words
        rows.append((vector / vector.norm()).numpy())
    return np.stack(rows)


def test_encoder(tiny, architecture):
    model, tokenizer, folder = tiny(architecture)
    ours = qarac.load(folder, runtime=FP32).encode_answers(TEXTS)
    np.testing.assert_allclose(ours, pooled(model, tokenizer), atol=1e-5)


def test_int8_stays_close(tiny, architecture):
    model, tokenizer, folder = tiny(architecture)
    cosines = (qarac.load(folder).encode_answers(TEXTS) * pooled(model, tokenizer)).sum(axis=1)
    assert 0.99 < cosines.min() < 0.9999999


def test_cross_encoder(tiny, architecture):
    model, tokenizer, folder = tiny(
        architecture, "AutoModelForSequenceClassification", num_labels=3
    )
    pairs = list(zip(TEXTS, reversed(TEXTS), strict=True))
    expected = [reference(model, tokenizer.encode(*pair)).logits[0] for pair in pairs]
    network = Network(Checkpoint(folder), reranker_graph, FP32)
    logits = network.run(network.tokenizer.encode_batch(pairs), "logits")
    np.testing.assert_allclose(logits, np.stack(expected), atol=1e-4)


def test_span_reader(tiny, architecture):
    model, tokenizer, folder = tiny(architecture, "AutoModelForQuestionAnswering")
    passage = "a b c d e f g"
    output = reference(model, tokenizer.encode("q", passage))
    starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
    score, first, last = max(
        (starts[3 + i] + ends[3 + j], i, j) for i in range(7) for j in range(i, 7)
    )

    span = load_reader(folder, FP32).read("q", passage)

    assert (span.start, span.end) == (2 * first, 2 * last + 1)
    assert span.margin == pytest.approx(score - starts[0] - ends[0], abs=1e-4)
