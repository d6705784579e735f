"""The trainer model with more losses, without which search collapses and stance stays vague."""

from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.functional import cosine_similarity, cross_entropy, normalize

from qarac.inference.encoder.architecture import Architecture
from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import pretrained
from qarac.lab.modules.encoders import pooled
from qarac.lab.modules.pooling import GlobalAttentionPooling
from qarac.lab.modules.tokens import Tokens
from qarac.lab.modules.trainer import Outputs, TrainerBatch, TrainerModel, losses

CORRECTIONS = (
    *("ranking", "distillation", "anchor", "parity", "distinction"),
    *("ordinal", "grading", "sharpening", "denial", "negation"),
)

_RANKING_SCALE = 20.0
_ORDINAL_SCALE, _SHARP_SCALE = 5.0, 16.0
# The cosines that mean neither agreement nor contradiction.
_AROUND_ZERO = -1 / 3, 1 / 3
_ON_ONE_SUBJECT = 0.25, 0.6


class Extras(NamedTuple):
    """Sentences that stand near an answer without being it, and whole paragraphs.

    Attributes:
        counterparts: Neutral sentences, then their masculine forms, then their feminine ones.
        relevance: A teacher's probabilities, for each question, over the answers and distractors.
    """

    distractor: Tokens
    paragraph: Tokens
    counterparts: Tokens | None = None
    relevance: Tensor | None = None


class CorrectedTrainerModel(TrainerModel):
    """The trainer model with more losses, of which a recipe weighs some.

    | Loss         | What it asks                                                                   |
    |--------------|--------------------------------------------------------------------------------|
    | ranking      | A question is nearer its answer than the batch's other answers and distractors |
    | distillation | It ranks those texts as the reranker does, which reads each with the question  |
    | anchor       | Topics stay near those of the untrained base, or where `anchor_here` left them |
    | parity       | A sentence that names no gender is as near its masculine as its feminine form  |
    | distinction  | Those three keep their meanings, or parity would simply make them all the same |
    | ordinal      | The consistency cosine falls on the right side of two thresholds about zero    |
    | grading      | The same, with thresholds that let two statements on one subject be alike      |
    | sharpening   | The same again, but content once a cosine is a little past its threshold       |
    | denial       | The cosine of a contradiction is low, however far past its threshold           |
    | negation     | That cosine is −1 where the contradiction only adds words, such as "not"       |
    """

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__(weights=weights, shape=shape)
        self.anchor_base = pretrained(weights).requires_grad_(False)
        head = GlobalAttentionPooling(width=weights.config["hidden_size"])
        self.anchor_head = head.requires_grad_(False)

    def anchor_here(self) -> None:
        """Measure drift from the topics as they are now, so that earlier training isn't undone."""
        self.anchor_base = deepcopy(self.encoders.base).requires_grad_(False)
        self.anchor_head = deepcopy(self.encoders.answer_head).requires_grad_(False)

    def forward(self, batch: TrainerBatch, extras: Extras | None = None) -> dict[str, Tensor]:
        outputs = self.outputs(batch)
        found = losses(outputs, batch)
        if extras and "question_answering" in found:
            found |= self._topic_losses(outputs, batch, extras)
        if extras and "consistency" in found:
            found |= _stance_losses(outputs, batch)
        if extras and extras.counterparts:
            found |= self._gender_losses(extras.counterparts)
        return found

    def _topic_losses(
        self, outputs: Outputs, batch: TrainerBatch, extras: Extras
    ) -> dict[str, Tensor]:
        candidates = torch.cat([outputs.answer, self.encoders.answer_topic(extras.distractor)])
        scores = _RANKING_SCALE * normalize(outputs.question) @ normalize(candidates).T
        targets = torch.arange(len(scores), device=scores.device)
        anchored = [(outputs.question, batch.question), (outputs.answer, batch.answer)]
        if len(extras.paragraph.ids):
            anchored.append((self.encoders.answer_topic(extras.paragraph), extras.paragraph))
        found = {
            "ranking": cross_entropy(scores, targets),
            "anchor": torch.stack([self._drift(*pair) for pair in anchored]).mean(),
            "ranking_accuracy": (scores.diagonal() == scores.amax(dim=1)).float().mean(),
        }
        if extras.relevance is not None:
            found["distillation"] = functional.kl_div(
                scores.log_softmax(dim=1), extras.relevance, reduction="batchmean"
            )
        return found

    def _gender_losses(self, counterparts: Tokens) -> dict[str, Tensor]:
        topics = normalize(self.encoders.answer_topic(counterparts))
        neutral, masculine, feminine = topics.chunk(3)
        return {
            "parity": (neutral * (feminine - masculine)).sum(dim=1).abs().mean(),
            "distinction": self._drift(topics, counterparts),
        }

    def _drift(self, topic: Tensor, tokens: Tokens) -> Tensor:
        before = pooled(self.anchor_base.eval(), self.anchor_head, tokens)
        return (1 - cosine_similarity(topic, before)).mean()


def _stance_losses(outputs: Outputs, batch: TrainerBatch) -> dict[str, Tensor]:
    cosine, agreement = outputs.consistency, batch.agreement
    low, high = _ON_ONE_SUBJECT
    predicted = (cosine > high).int() - (cosine < low).int()
    is_negation = (agreement < 0) & _is_within(batch.statement0, batch.statement1)
    return {
        "ordinal": _ordinal(cosine, agreement, *_AROUND_ZERO),
        "grading": _ordinal(cosine, agreement, low, high),
        "sharpening": _ordinal(cosine, agreement, low, high, _SHARP_SCALE),
        "denial": ((1 + cosine) * (agreement < 0)).mean(),
        "negation": ((1 + cosine).square() * is_negation).mean(),
        "consistency_accuracy": (predicted == agreement).float().mean(),
    }


def _is_within(first: Tokens, second: Tokens) -> Tensor:
    """Tell for each row whether the second text has every token of the first."""
    is_shared = (first.ids[:, :, None] == second.ids[:, None]).any(dim=2)
    return (is_shared | ~first.mask).all(dim=1)


def _ordinal(
    cosine: Tensor, agreement: Tensor, low: float, high: float, scale: float = _ORDINAL_SCALE
) -> Tensor:
    sides = scale * torch.stack([cosine - high, low - cosine])
    wanted = torch.stack([agreement > 0, agreement < 0]).float()
    return functional.binary_cross_entropy_with_logits(sides, wanted)
