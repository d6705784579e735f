"""The pronoun pointer in torch. `qarac.inference.resolver.pointer` has the formula."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from qarac.inference.resolver import pointer
from qarac.inference.resolver.pointer import LONGEST_MENTION, MAPS, Architecture
from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import markable, word_vectors
from qarac.lab.modules.tokens import Tokens

_TEMPERATURE = 3


class Windows(NamedTuple):
    """A row for each pronoun: `capitals` (batch, tokens), `edges` (batch, tokens, 2), `pronouns` (batch)."""

    tokens: Tokens
    capitals: Tensor
    edges: Tensor
    pronouns: Tensor


class Pointer(nn.Module):
    """A base whose segment embeddings mark capitals, under three bilinear maps."""

    buckets: Tensor

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = markable(weights, adapter_rank=shape.adapter_rank)
        self.head = nn.ModuleDict()
        self.head["hidden"] = nn.Linear(weights.config["hidden_size"], shape.hidden_size)
        self.head["query"] = nn.Linear(shape.hidden_size, MAPS * shape.key_size)
        self.head["key"] = nn.Linear(shape.hidden_size, MAPS * shape.key_size)
        self.distances = nn.Parameter(torch.zeros(MAPS, pointer.DISTANCES))
        self.register_buffer("buckets", torch.tensor(pointer.distance_buckets(shape.window)))

    def forward(
        self, windows: Windows, antecedents: Tensor, generated: Tensor, twins: int = 0
    ) -> dict[str, Tensor]:
        """The loss `−log Σ P(mention)` and the accuracy, on labelled rows and on generated ones.

        Args:
            antecedents: (mentions, 3): the row, first token and last token of each right answer.
            generated: (batch), true for the rows that rules made.
            twins: So many of the last rows are counterfactuals of the rows before them. The loss
                `twins` is the total variation between the two rows' probabilities, softened so that
                a sure answer can't hide a leaning.
        """
        log_probs = self.log_probabilities(windows)
        right = torch.zeros_like(log_probs, dtype=torch.bool)
        right[antecedents.unbind(dim=1)] = True
        right, log_probs = right.flatten(1), log_probs.flatten(1)
        losses = -log_probs.masked_fill(~right, -torch.inf).logsumexp(dim=1)
        hits = right.gather(1, log_probs.argmax(dim=1, keepdim=True)).squeeze(1)
        twin_rows = log_probs[len(log_probs) - 2 * twins :]
        ours, theirs = (twin_rows / _TEMPERATURE).softmax(1).tensor_split(2)
        return {"twins": (ours - theirs).abs().sum() / max(1, 2 * twins)} | {
            f"{origin}{measure}": (values * rows).sum() / rows.sum()
            for origin, rows in (("labelled", ~generated), ("generated", generated))
            for measure, values in (("", losses), ("_accuracy", hits))
        }

    def log_probabilities(self, windows: Windows) -> Tensor:
        """Score each span as the antecedent: (batch, first token, last token)."""
        ids = windows.tokens.ids
        states = word_vectors(self.base, windows.tokens, windows.capitals)
        hidden = functional.gelu(self.head["hidden"](states))
        queries, keys = (
            self.head[name](hidden).unflatten(2, (MAPS, -1)).transpose(1, 2)
            for name in ("query", "key")
        )
        rows, tokens = ids.shape
        biases = self.distances[:, self.buckets[:tokens, :tokens]]
        starts, ends, mentions = (queries @ keys.mT / keys.shape[3] ** 0.5 + biases).unbind(dim=1)
        at_pronoun = torch.arange(rows, device=ids.device), windows.pronouns
        scores: Tensor = starts[at_pronoun][:, :, None] + ends[at_pronoun][:, None] + mentions
        scores = scores.masked_fill(~_allowed(windows), -torch.inf)
        return scores.flatten(1).log_softmax(dim=1).view_as(scores)


def _allowed(windows: Windows) -> Tensor:
    last = torch.arange(windows.edges.shape[1], device=windows.edges.device)
    first, pronoun = last[:, None], windows.pronouns[:, None, None]
    allowed = windows.edges[:, :, None, 0] & windows.edges[:, None, :, 1]
    allowed &= (first <= last) & (last < first + LONGEST_MENTION)
    allowed &= (last < pronoun) | (first > pronoun)
    allowed[:, 0, 0] = True
    return allowed
