"""The torch models that read a pair of texts together."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot, pad
from torch.nn.utils.rnn import pad_sequence

from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import Adapted, markable, pretrained, pretrained_linear, word_vectors
from qarac.lab.modules.tokens import Tokens
from qarac.reasoning.splicer import FLUENT, FOLLOWS, LINK, POINTERS

UNLABELLED = -100


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A pretrained base, and the rank of its adapters."""

    base: str
    adapter_rank: int = 16


class Pairs(NamedTuple):
    """Tokenised pairs of texts, with the segment id of each token in `marks`."""

    tokens: Tokens
    marks: Tensor


class VerifierModel(nn.Module):
    """A RoBERTa entailment model, with a fourth output for "the same matter"."""

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = markable(weights, adapter_rank=shape.adapter_rank)
        width = weights.config["hidden_size"]
        dense, labels = nn.Linear(width, width).requires_grad_(False), nn.Linear(width, 4)
        for part in ("weight", "bias"):
            getattr(dense, part).data[:] = torch.tensor(weights[f"classifier.dense.{part}"])
            getattr(labels, part).data[:3] = torch.tensor(weights[f"classifier.out_proj.{part}"])
        self.base.classifier = nn.ModuleDict(
            {"dense": Adapted(dense, rank=shape.adapter_rank or width), "out_proj": labels}
        )

    def forward(self, pairs: Pairs, labels: Tensor, same: Tensor) -> dict[str, Tensor]:
        """Return the losses. `labels` and `same` have a class for each row, or `UNLABELLED`."""
        logits = self.logits(pairs)
        return _choice("label", logits[:, :3], labels) | _decision("matter", logits[:, 3], same)

    def logits(self, pairs: Pairs) -> Tensor:
        head = self.base.classifier
        first = word_vectors(self.base, *pairs)[:, 0]
        logits: Tensor = head["out_proj"](head["dense"](first).tanh())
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
