"""The ranker of table programs in torch. It learns from answers alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import markable, word_vectors
from qarac.lab.modules.pairs import Pairs
from qarac.tables.programs.inputs import TRAITS


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A pretrained base, how many of its layers to keep (0 for all), and the head's width."""

    base: str
    layers: int = 0
    adapter_rank: int = 32
    width: int = 128


class Choices(NamedTuple):
    """One question's `qarac.tables.programs.inputs.Inputs`, and which proposals give its answer."""

    pools: Tensor
    spans: Tensor
    traits: Tensor
    parts: Tensor
    right: Tensor


class RankerModel(nn.Module):
    """Scores a part from the question's state `q`, its column's `c`, its words' `w` and its traits.

    `score = Σ bias[trait] + MLP(Σ E[trait] + A q + B c + C w + (D q + D w) ⊙ F c)`

    A program scores the sum of its parts. The loss is the negative log of the total softmax
    probability of all the programs that give the right answer.
    """

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = markable(weights, adapter_rank=shape.adapter_rank, layers=shape.layers)
        self.base.set_attn_implementation("eager")  # The quicker, for short texts on a CPU.
        self.views = nn.Linear(weights.config["hidden_size"], 5 * shape.width)
        self.traits = nn.EmbeddingBag(TRAITS, 1 + shape.width, mode="sum", padding_idx=0)
        self.traits.weight.data *= 0.02
        self.hidden = nn.Linear(shape.width, shape.width)
        self.score = nn.Linear(shape.width, 1, bias=False)

    def forward(self, texts: Pairs, choices: Sequence[Choices]) -> dict[str, Tensor]:
        losses, hits = [], []
        for logits, item in zip(self.logits(texts, choices), choices, strict=True):
            losses.append(logits.logsumexp(0) - logits[item.right].logsumexp(0))
            hits.append(item.right[logits.argmax()])
        return {"answer": torch.stack(losses).mean(), "accuracy": torch.stack(hits).float().mean()}

    def logits(self, texts: Pairs, choices: Sequence[Choices]) -> list[Tensor]:
        """Return, for each question, a score for each proposed program."""
        states = self.views(word_vectors(self.base, *texts)).float()
        seen = []
        for item, tokens in zip(choices, states.unbind(), strict=True):
            pooled = (item.pools @ tokens[: item.pools.shape[1]]).float()
            of_question, _, _, question_key, _ = tokens[0].chunk(5)
            _, of_column, _, _, column_key = pooled[item.spans[:, 0]].chunk(5, dim=1)
            _, _, of_words, words_key, _ = pooled[item.spans[:, 1]].chunk(5, dim=1)
            interaction = (question_key + words_key) * column_key
            seen.append(of_question + of_column + of_words + interaction)
        width = max(item.traits.shape[1] for item in choices)
        traits = torch.cat(
            [pad(item.traits, (0, width - item.traits.shape[1])) for item in choices]
        )
        embedded = self.traits(traits)
        hidden = self.hidden((embedded[:, 1:] + torch.cat(seen)).relu()).relu()
        scores = embedded[:, 0] + self.score(hidden)[:, 0]
        return [
            (part_scores[item.parts] * (item.parts > 0)).sum(dim=1)
            for item, part_scores in zip(choices, scores.split(list(map(len, seen))), strict=True)
        ]
