"""The trainer model with more losses, without which search collapses and stance stays vague."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.functional import cosine_similarity, cross_entropy, normalize

from qarac.inference.encoder.architecture import Architecture
from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import pretrained, word_vectors
from qarac.lab.modules.pooling import GlobalAttentionPooling
from qarac.lab.modules.tokens import Tokens
from qarac.lab.modules.trainer import TrainerBatch, TrainerModel, losses

CORRECTIONS = ("ranking", "anchor", "ordinal", "grading", "denial")

_RANKING_SCALE = 20.0
_ORDINAL_SCALE = 5.0
# The cosines that mean neither agreement nor contradiction.
_AROUND_ZERO = -1 / 3, 1 / 3
_ON_ONE_SUBJECT = 0.25, 0.6


class Extras(NamedTuple):
    """Sentences that stand near an answer without being it, and whole paragraphs."""

    distractor: Tokens
    paragraph: Tokens


class CorrectedTrainerModel(TrainerModel):
    """The trainer model with five more losses.

    | Loss    | What it asks                                                                    |
    |---------|---------------------------------------------------------------------------------|
    | ranking | A question is nearer its answer than the batch's other answers and distractors  |
    | anchor  | Topics stay near those of the untrained base                                    |
    | ordinal | The consistency cosine falls on the right side of two thresholds about zero     |
    | grading | The same, with thresholds that let two statements on one subject be alike       |
    | denial  | The cosine of a contradiction is low, however far past its threshold            |
    """

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__(weights=weights, shape=shape)
        self.anchor_base = pretrained(weights).requires_grad_(False)
        head = GlobalAttentionPooling(width=weights.config["hidden_size"])
        self.anchor_head = head.requires_grad_(False)

    def forward(self, batch: TrainerBatch, extras: Extras | None = None) -> dict[str, Tensor]:
        outputs = self.outputs(batch)
        if extras is None:
            return losses(outputs, batch)
        candidates = torch.cat([outputs.answer, self.encoders.answer_topic(extras.distractor)])
        scores = _RANKING_SCALE * normalize(outputs.question) @ normalize(candidates).T
        targets = torch.arange(len(scores), device=scores.device)
        anchored = [
            (outputs.question, batch.question),
            (outputs.answer, batch.answer),
            (self.encoders.answer_topic(extras.paragraph), extras.paragraph),
        ]
        cosine, agreement = outputs.consistency, batch.agreement
        low, high = _ON_ONE_SUBJECT
        predicted = (cosine > high).int() - (cosine < low).int()
        return losses(outputs, batch) | {
            "ranking": cross_entropy(scores, targets),
            "anchor": torch.stack([self._drift(*pair) for pair in anchored]).mean(),
            "ordinal": _ordinal(cosine, agreement, *_AROUND_ZERO),
            "grading": _ordinal(cosine, agreement, low, high),
            "denial": ((1 + cosine) * (agreement < 0)).mean(),
            "ranking_accuracy": (scores.argmax(dim=1) == targets).float().mean(),
            "consistency_accuracy": (predicted == agreement).float().mean(),
        }

    def _drift(self, topic: Tensor, tokens: Tokens) -> Tensor:
        untrained = self.anchor_head(word_vectors(self.anchor_base.eval(), tokens), tokens.mask)
        return (1 - cosine_similarity(topic, untrained)).mean()


def _ordinal(cosine: Tensor, agreement: Tensor, low: float, high: float) -> Tensor:
    sides = _ORDINAL_SCALE * torch.stack([cosine - high, low - cosine])
    wanted = torch.stack([agreement > 0, agreement < 0]).float()
    return functional.binary_cross_entropy_with_logits(sides, wanted)
