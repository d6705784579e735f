"""One encoder for two languages, trained as LaBSE was (Feng et al. 2020)."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, normalize

from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import pretrained, pretrained_linear, word_vectors
from qarac.lab.modules.tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A base, the `margin` taken off a true pair's cosine, and the `scale` of cosines in the softmax."""

    base: str
    adapter_rank: int = 0
    margin: float = 0.3
    scale: float = 10.0


class Masked(NamedTuple):
    """Texts with some tokens `hidden`. Their `labels` are places in `choices`, a sample of the
    vocabulary, since scoring half a million tokens would take most of a step."""

    tokens: Tokens
    hidden: Tensor
    labels: Tensor
    choices: Tensor


class DualEncoder(nn.Module):
    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.shape, self.pooling = shape, weights.config["pooling"]
        self.base = pretrained(weights, adapter_rank=shape.adapter_rank)
        width = weights.config["hidden_size"]
        self.guess = nn.Linear(width, width)
        self.projection = None
        if "projection.weight" in weights.tensors:
            self.projection = pretrained_linear(weights, "projection")

    def encode(self, tokens: Tokens) -> Tensor:
        """Return unit vectors, (batch, width)."""
        words, mask = word_vectors(self.base, tokens), tokens.mask[..., None]
        pooled = words[:, 0] if self.pooling == "cls" else (words * mask).sum(1) / mask.sum(1)
        return normalize(self.projection(pooled).tanh() if self.projection else pooled)

    def forward(
        self, first: Tokens, second: Tokens, masked: tuple[Masked, Masked] | None = None
    ) -> dict[str, Tensor]:
        """Each sentence must rank its translation above the batch's others, by the margin.

        With `masked`, single sentences and then pairs, it fills their gaps instead.
        """
        if masked:
            return {"masked": self._filling(masked[0]), "translation": self._filling(masked[1])}
        cosines = self.encode(first) @ self.encode(second).T
        right = torch.arange(len(cosines), device=cosines.device)
        logits = self.shape.scale * (cosines - self.shape.margin * (right[:, None] == right))
        loss = (cross_entropy(logits, right) + cross_entropy(logits.T, right)) / 2
        hits = torch.stack([cosines.argmax(0), cosines.argmax(1)]) == right
        return {"ranking": loss, "accuracy": hits.float().mean()}

    def _filling(self, masked: Masked) -> Tensor:
        states = gelu(self.guess(word_vectors(self.base, masked.tokens)[masked.hidden]))
        table = self.base.embeddings.word_embeddings(masked.choices)
        return cross_entropy(states @ table.T, masked.labels)
