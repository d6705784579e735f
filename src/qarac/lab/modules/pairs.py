"""The torch models that read a pair of texts together."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot, pad
from torch.nn.utils.rnn import pad_sequence

from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import (
    Adapted,
    adapt_from,
    markable,
    pretrained,
    pretrained_linear,
    word_vectors,
)
from qarac.lab.modules.tokens import Tokens
from qarac.reasoning.splicer import FLUENT, FOLLOWS, LINK, POINTERS

UNLABELLED = -100


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A pretrained base, and the rank of its adapters."""

    base: str
    adapter_rank: int = 16


@dataclass(frozen=True, kw_only=True)
class VerifierArchitecture(Architecture):
    """`frozen_layers` of a DeBERTa base, from the first, have no adapters."""

    frozen_layers: int = 0


class Pairs(NamedTuple):
    """Tokenised pairs of texts, with the segment id of each token in `marks`."""

    tokens: Tokens
    marks: Tensor


class VerifierModel(nn.Module):
    """An entailment model. One on RoBERTa has marked tokens, and a fourth output for "the same matter"."""

    def __init__(self, *, weights: Weights, shape: VerifierArchitecture) -> None:
        super().__init__()
        width, rank = weights.config["hidden_size"], shape.adapter_rank
        if weights.config["model_type"] == "deberta-v2":
            self.base = pretrained(weights)
            adapt_from(self.base, shape.frozen_layers, rank)
            self.base.pooler = nn.ModuleDict({"dense": _adapted(weights, "pooler.dense", rank)})
            self.base.classifier = pretrained_linear(weights, "classifier")
            self._head = [self.base.pooler["dense"], nn.GELU(), self.base.classifier]
            return
        self.base = markable(weights, adapter_rank=rank)
        dense, labels = _adapted(weights, "classifier.dense", rank or width), nn.Linear(width, 4)
        for part in ("weight", "bias"):
            getattr(labels, part).data[:3] = torch.tensor(weights[f"classifier.out_proj.{part}"])
        self.base.classifier = nn.ModuleDict({"dense": dense, "out_proj": labels})
        self._head = [dense, nn.Tanh(), labels]

    def forward(self, pairs: Pairs, allowed: Tensor, same: Tensor) -> dict[str, Tensor]:
        """Return the losses. `allowed` (batch, 3) marks the labels that may be right."""
        logits = self.logits(pairs)
        labels = logits[:, :3].log_softmax(dim=1)
        losses = -labels.masked_fill(~allowed, -1e4).logsumexp(dim=1)
        hits = allowed.gather(1, labels.argmax(dim=1, keepdim=True))[:, 0]
        found = _means("label", losses, hits, UNLABELLED * allowed.all(dim=1))
        return found | (_decision("matter", logits[:, 3], same) if logits.shape[1] > 3 else {})

    def logits(self, pairs: Pairs) -> Tensor:
        logits: Tensor = nn.Sequential(*self._head)(word_vectors(self.base, *pairs)[:, 0])
        return logits


class SplicerModel(nn.Module):
    """One linear layer over the base. `qarac.reasoning.splicer` names its columns."""

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = markable(weights, adapter_rank=shape.adapter_rank)
        self.head = nn.Linear(weights.config["hidden_size"], LINK.stop)

    def forward(
        self,
        premises: Pairs,
        follows: Tensor,
        pointers: Tensor,
        links: Tensor,
        sentences: Pairs,
        fluent: Tensor,
    ) -> dict[str, Tensor]:
        """Return the losses. `pointers` (batch, 4) are the first and last tokens of head and tail."""
        scores = self.scores(premises)
        positions = scores[:, :, POINTERS].masked_fill(~premises.tokens.mask[:, :, None], -1e4)
        return (
            _decision("follows", scores[:, 0, FOLLOWS], follows)
            | _choice("spans", positions.mT.flatten(0, 1), pointers.flatten())
            | _choice("link", scores[:, 0, LINK], links)
            | _decision("fluency", self.scores(sentences)[:, 0, FLUENT], fluent)
        )

    def scores(self, pairs: Pairs) -> Tensor:
        scores: Tensor = self.head(word_vectors(self.base, *pairs))
        return scores


class ReaderModel(nn.Module):
    """A SQuAD 2.0 head over the base. The first token stands for "no answer"."""

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = markable(weights, adapter_rank=shape.adapter_rank)
        self.qa_outputs = nn.Linear(weights.config["hidden_size"], 2)

    def forward(self, pairs: Pairs, edges: Tensor, answered: Tensor) -> dict[str, Tensor]:
        """Return the loss. `edges` (batch, 2) are the teacher's span, and `answered` its probability."""
        logits = self.qa_outputs(word_vectors(self.base, *pairs))
        log_probs = logits.masked_fill(~pairs.tokens.mask[:, :, None], -1e4).log_softmax(dim=1)
        at_span = log_probs.gather(1, edges[:, None]).mean(dim=(1, 2))
        hits = (log_probs[:, 1:].argmax(dim=1) + 1 == edges).all(dim=1)
        return {
            "span": -(answered * at_span + (1 - answered) * log_probs[:, 0].mean(dim=1)).mean(),
            "span_accuracy": (hits * answered).sum() / answered.sum(),
        }


class RerankerModel(nn.Module):
    """A BERT cross-encoder that picks from a list, in which "none of these" has a logit of 0."""

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = pretrained(weights, adapter_rank=shape.adapter_rank)
        self.pooler = pretrained_linear(weights, "pooler.dense").requires_grad_(False)
        self.base.classifier = pretrained_linear(weights, "classifier")

    def forward(self, pairs: Pairs, sizes: Tensor, answered: Tensor) -> dict[str, Tensor]:
        """Return the losses. `pairs` holds lists of passages end to end, and `sizes` their lengths.

        Where `answered` is 1, a list's first passage is right. Each list is scored again without
        that passage, when "none" is right.
        """
        lists = list(self.logits(pairs).split(sizes.tolist()))
        logits = pad_sequence(lists, batch_first=True, padding_value=-1e4)
        logits = pad(logits.float(), (1, 0))
        wrong = logits.masked_fill(one_hot(answered, logits.shape[1]) * answered[:, None] > 0, -1e4)
        return _choice("choice", logits, answered) | _choice("none", wrong, 0 * answered)

    def logits(self, pairs: Pairs) -> Tensor:
        first = word_vectors(self.base, *pairs)[:, 0]
        logits: Tensor = self.base.classifier(self.pooler(first).tanh())[:, 0]
        return logits


def _adapted(weights: Weights, name: str, rank: int) -> Adapted:
    return Adapted(pretrained_linear(weights, name).requires_grad_(False), rank=rank)


def _choice(name: str, logits: Tensor, targets: Tensor) -> dict[str, Tensor]:
    losses = cross_entropy(logits, targets, ignore_index=UNLABELLED, reduction="none")
    return _means(name, losses, logits.argmax(dim=1) == targets, targets)


def _decision(name: str, logits: Tensor, targets: Tensor) -> dict[str, Tensor]:
    losses = binary_cross_entropy_with_logits(logits, (targets == 1).float(), reduction="none")
    return _means(name, losses, (logits > 0) == targets, targets)


def _means(name: str, losses: Tensor, hits: Tensor, targets: Tensor) -> dict[str, Tensor]:
    known = targets != UNLABELLED
    count = known.sum().clamp(min=1)
    return {name: (losses * known).sum() / count, f"{name}_accuracy": (hits * known).sum() / count}
