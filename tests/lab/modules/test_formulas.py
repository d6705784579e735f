"""Each formula of the specification, against a case worked out by other means."""

import math
from types import SimpleNamespace

import pytest
import torch
from torch.nn.functional import normalize

from qarac.inference.encoder.architecture import Architecture
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.lab.modules.base import trained_tensors
from qarac.lab.modules.corrected import CorrectedTrainerModel, Extras
from qarac.lab.modules.pooling import GlobalAttentionPooling
from qarac.lab.modules.tokens import Texts, Tokens, padded
from qarac.lab.modules.trainer import TrainerBatch, TrainerModel, losses
from qarac.lab.modules.wording import WordingCode

SPECIFIED = {}
DEPARTING = {
    "adapter_rank": 2,
    "unit_length": True,
    "stance_size": 8,
    "stance_base": True,
    "wording_size": 256,
}
either_shape = pytest.mark.parametrize(
    "shape", [SPECIFIED, DEPARTING], ids=["specified", "departing"]
)


def tokens(*rows):
    return padded([[0, *row, 2] for row in rows], pad=1, limit=50)


def texts(*rows):
    return Texts(tokens(*rows), tokens(*rows))


BATCH = TrainerBatch(
    sentence=texts([10, 11, 12], [13]),
    question=tokens([14, 15], [16]),
    answer=tokens([17], [18, 19]),
    premise0=texts([20, 21], [22]),
    premise1=texts([21, 23], [24, 22]),
    conclusion=tokens([20, 23], [24]),
    statement0=tokens([25], [26, 27]),
    statement1=tokens([28, 29], [30]),
    agreement=torch.tensor([1.0, -1.0]),
)


@pytest.fixture(scope="module")
def build(tiny):
    weights = Checkpoint(tiny("roberta")[2]).load()

    def build(shape, kind=TrainerModel):
        torch.manual_seed(0)
        return kind(weights=weights, shape=Architecture(base="", **shape)).eval()

    return build


def test_pooling_has_no_softmax_and_ignores_padding():
    head = GlobalAttentionPooling(width=2)
    head.L.data = torch.tensor([[0.0, 1.0], [-1.0, 0.0]])
    head.G.data = torch.tensor([[2.0, 0.0], [0.0, 1.0]])
    words = torch.tensor([[[2.0, 0.0], [0.0, 3.0], [99.0, 99.0]]])
    # g = (2, 3) G = (4, 3); l = (0, 2) and (−3, 0); so a = 3/5 and −4/5.
    expected = [0.6 * 2, -0.8 * 3]
    assert head(words, torch.tensor([[True, True, False]]))[0].tolist() == pytest.approx(expected)


def test_the_four_losses():
    target = Tokens(torch.tensor([[0, 1, 0]]), torch.tensor([[True, True, False]]))
    outputs = SimpleNamespace(
        encode_decode=torch.tensor([[[1.0, 3.0], [9.0, 1.0]]]).log(),
        question_answering=torch.tensor([[3.0, 4.0], [1.0, 0.0]]),
        reasoning=torch.tensor([[[7.0, 1.0], [9.0, 1.0]]]).log(),
        consistency=torch.tensor([0.5, 0.0]),
    )
    found = losses(outputs, BATCH._replace(sentence=Texts(target, target), conclusion=target))
    assert {name: value.item() for name, value in found.items()} == pytest.approx(
        {
            "encode_decode": -math.log(3 / 4),
            "question_answering": (25 + 1) / 2,
            "reasoning": -math.log(1 / 8),
            "consistency": (0.25 + 1) / 2,
        }
    )


def test_the_four_outputs(build):
    model = build(SPECIFIED)
    base = model.encoders.base
    model.encoders.question_head.L.data.normal_()

    def qe(row):
        return model.encoders.question_head(
            base(tokens(row).ids).last_hidden_state, tokens(row).mask
        )

    def ae(row):
        return model.encoders.answer_head(base(tokens(row).ids).last_hidden_state, tokens(row).mask)

    outputs = model.outputs(BATCH)
    close = torch.testing.assert_close
    close(
        outputs.encode_decode[:1], model.decoder(ae([10, 11, 12]), torch.tensor([[0, 10, 11, 12]]))
    )
    close(outputs.question_answering[:1], qe([14, 15]) - ae([17]))
    close(
        outputs.reasoning[:1],
        model.decoder(ae([20, 21]) + ae([21, 23]), torch.tensor([[0, 20, 23]])),
    )
    first, second = ae([25])[0], ae([28, 29])[0]
    close(outputs.consistency[0], first @ second / (first.norm() * second.norm()))


def test_the_decoder_head_step_by_step(build):
    """With no mask, a layer's last output is what a causal layer gives at that position."""
    decoder = build(SPECIFIED).decoder
    vector, ids = torch.randn(1, 32), torch.tensor([[0, 10, 11]])

    def by_prefix(layer, states):
        prefixes = [states[:, :end] for end in range(1, states.shape[1] + 1)]
        return torch.cat(
            [layer(p, torch.zeros(1, 1, p.shape[1], p.shape[1]))[:, -1:] for p in prefixes], dim=1
        )

    states = torch.cat([vector[:, None], decoder.base(ids).last_hidden_state], dim=1)
    states = by_prefix(decoder.second, by_prefix(decoder.first, states)[:, 1:])
    expected = decoder.lm_head(states, decoder.base.embeddings.word_embeddings.weight)
    torch.testing.assert_close(decoder(vector, ids), expected, atol=1e-4, rtol=1e-4)


def test_the_wording_code():
    code = WordingCode(vocabulary=20, size=16)
    c, b1, b2 = code.c, code.b1, code.b2
    expected = c[7] * (1 + b1[0] + b1[0] * b2[0])
    expected += c[9] * (1 + b1[7] + b1[7] * b2[0])
    expected += c[2] * (1 + b1[9] + b1[9] * b2[7])
    assert torch.equal(code(tokens([7, 9], [3, 4, 5, 6]))[0], expected)


@either_shape
def test_padding_changes_nothing(build, shape):
    model = build(shape)
    alone, beside = (
        model.encoders.answer(batch) for batch in (texts([13]), texts([13], [10, 11, 12, 14]))
    )
    torch.testing.assert_close(alone, beside[:1], atol=1e-5, rtol=1e-5)
    logits = model.decoder(beside, tokens([13], [10, 11, 12, 14]).ids)
    torch.testing.assert_close(
        model.decoder(alone, tokens([13]).ids), logits[:1, :3], atol=1e-4, rtol=1e-4
    )


@either_shape
def test_the_decoder_cannot_see_later_tokens(build, shape):
    model = build(shape)
    vector = model.encoders.answer(texts([10, 11, 12]))
    first, second = (
        model.decoder(vector, torch.tensor([ids])) for ids in ([0, 10, 11, 12], [0, 10, 40, 41])
    )
    torch.testing.assert_close(first[:, :2], second[:, :2])
    assert not torch.allclose(first[:, 2], second[:, 2], atol=1e-3)


@either_shape
def test_one_step_sends_gradients_to_all_three_models(build, shape):
    model = build(shape)
    sum(model(BATCH).values()).backward()
    moved = [name for name, p in trained_tensors(model).items() if p.grad.abs().sum() > 0]
    for part in (
        "encoders.base",
        "encoders.question_head",
        "encoders.answer_head",
        "decoder.base",
        "decoder.first",
    ):
        assert any(name.startswith(part) for name in moved), part


def test_the_decoders_losses_reach_the_answer_encoder(build):
    model = build(SPECIFIED)
    model(BATCH)["reasoning"].backward()
    assert model.encoders.answer_head.L.grad.abs().sum() > 0
    assert model.encoders.question_head.L.grad is None


def test_the_anchor_measures_drift_from_the_base(build):
    model = build(DEPARTING, CorrectedTrainerModel)
    extras = Extras(tokens([31]), tokens([32, 33]))
    assert model(BATCH, extras)["anchor"].item() == pytest.approx(0, abs=1e-6)
    model.encoders.answer_head.L.data.normal_()
    assert model(BATCH, extras)["anchor"] > 0.05
    model.encoders.question_head.L.data.copy_(model.encoders.answer_head.L)
    model.anchor_here()
    assert model(BATCH, extras)["anchor"].item() == pytest.approx(0, abs=1e-6)


def test_distillation_is_nothing_when_the_encoders_rank_as_the_teacher_does(build):
    model = build(DEPARTING, CorrectedTrainerModel)
    extras = Extras(tokens([31]), tokens([32, 33]))
    outputs, wrong = model.outputs(BATCH), model.encoders.answer_topic(extras.distractor)
    own = (20 * outputs.question @ torch.cat([outputs.answer, wrong]).T).softmax(dim=1)

    def loss(relevance):
        return model(BATCH, extras._replace(relevance=relevance))["distillation"].item()

    assert loss(own) == pytest.approx(0, abs=1e-5)
    assert loss(torch.eye(*own.shape)) == pytest.approx(model(BATCH, extras)["ranking"].item())


def test_a_text_that_recurs_in_a_batch_gets_its_own_vector_each_time(build):
    topic = build(DEPARTING).encoders.answer_topic
    rows = [[23, 22], [20], [23, 22]]
    alone = torch.cat([topic(tokens(row)) for row in rows])
    torch.testing.assert_close(topic(tokens(*rows)), alone)


def test_parity_is_the_lean_of_a_neutral_sentence_towards_one_gender(build):
    model = build(DEPARTING, CorrectedTrainerModel)

    def found(*rows):
        return model(BATCH, Extras(tokens([31]), tokens([32, 33]), tokens(*rows)))

    man, woman = normalize(model.encoders.answer_topic(tokens([20, 22], [21, 22])))
    leaning = found([21, 22], [20, 22], [21, 22])
    assert leaning["parity"].item() == pytest.approx(1 - (man @ woman).item(), abs=1e-5)
    assert leaning["distinction"].item() == pytest.approx(0, abs=1e-6)
    assert found([23], [20, 22], [20, 22])["parity"].item() == pytest.approx(0, abs=1e-6)


def test_only_a_contradiction_that_adds_words_counts_as_a_negation(build):
    model = build(DEPARTING, CorrectedTrainerModel)

    def negation(second, agreement):
        pair = {"statement0": tokens([20, 21]), "statement1": tokens(second)}
        batch = BATCH._replace(**pair, agreement=torch.tensor([agreement]))
        return model(batch, Extras(tokens([31]), tokens([32, 33])))["negation"].item()

    assert negation([20, 25, 21], -1.0) > 0
    assert negation([20, 25], -1.0) == negation([20, 25, 21], 1.0) == 0
