"""The two models of how-to steps. `qarac.steps.areas` and `qarac.steps.traits` describe them."""

from typing import NamedTuple

import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import markable, word_vectors
from qarac.lab.modules.tokens import Tokens
from qarac.steps.areas import KINDS, WIDEST, Architecture, last_tokens
from qarac.steps.traits import TRAITS

_NEVER = -1e4


class Sentences(NamedTuple):
    """A span is numbered `first token × WIDEST + width − 1`.

    Attributes:
        allowed: (batch, spans).
        steps: (steps, 5): the row, the kind, and the spans of the verb, object and argument.
    """

    tokens: Tokens
    capitals: Tensor
    allowed: Tensor
    steps: Tensor


class Screens(NamedTuple):
    """`traits` is (batch, objects, TRAITS), and the masks (batch, objects). Object 0 is "none"."""

    traits: Tensor
    present: Tensor
    right: Tensor


class StepsModel(nn.Module):
    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        self.base = markable(weights, adapter_rank=shape.adapter_rank)
        size, width = shape.area_size, shape.screen_size
        kinds = nn.Linear(size, len(KINDS))
        kinds.bias.data[0] = 6  # Nearly every span is no verb.
        self.areas = nn.ModuleDict(
            {
                "views": nn.Linear(weights.config["hidden_size"], 3 * size),
                "widths": nn.Embedding.from_pretrained(torch.zeros(WIDEST, size), freeze=False),
                "kinds": kinds,
                "queries": nn.Linear(size, 2 * size),
            }
        )
        config = transformers.BertConfig(
            hidden_size=width,
            intermediate_size=2 * width,
            num_hidden_layers=shape.screen_layers,
            num_attention_heads=weights.config["num_attention_heads"],
            layer_norm_eps=weights.config["layer_norm_eps"],
            initializer_range=0.05,
        )
        self.screen = nn.ModuleDict(
            {
                "traits": nn.Linear(TRAITS, width),
                "context": transformers.BertModel(config).encoder,
                "score": nn.Linear(width, 1),
            }
        )

    def forward(self, sentences: Sentences | None, screens: Screens | None) -> dict[str, Tensor]:
        return (self._extraction(sentences) if sentences else {}) | (
            self._grounding(screens) if screens else {}
        )

    def span_areas(self, tokens: Tokens, capitals: Tensor) -> Tensor:
        """(batch, spans, size)."""
        starts, ends, middles = self.areas["views"](
            word_vectors(self.base, tokens, capitals)
        ).chunk(3, 2)
        count = starts.shape[1]
        last = torch.tensor(last_tokens(count).clip(max=count - 1), device=starts.device)
        widths = torch.arange(WIDEST, device=starts.device)
        means = middles[:, last].cumsum(dim=2) / (widths[:, None] + 1)
        found: Tensor = starts[:, :, None] + ends[:, last] + means + self.areas["widths"](widths)
        return found.relu().flatten(1, 2)

    def object_logits(self, traits: Tensor, present: Tensor) -> Tensor:
        """(batch, objects)."""
        padding = _NEVER * ~present
        states = self.screen["context"](self.screen["traits"](traits), padding[:, None, None])[0]
        logits: Tensor = self.screen["score"](states)[:, :, 0] + padding
        return logits

    def _extraction(self, batch: Sentences) -> dict[str, Tensor]:
        areas = self.span_areas(batch.tokens, batch.capitals)
        rows, kinds, verbs = batch.steps[:, :3].T
        wanted = torch.zeros_like(batch.allowed, dtype=torch.long).index_put((rows, verbs), kinds)
        logits = self.areas["kinds"](areas[batch.allowed])
        queries = self.areas["queries"](areas[rows, verbs]).unflatten(1, (2, -1))
        scores = (areas[rows] @ queries.mT).masked_fill(~batch.allowed[rows, :, None], _NEVER)
        return {
            "verbs": cross_entropy(logits, wanted[batch.allowed], reduction="sum") / len(rows),
            "spans": cross_entropy(scores, batch.steps[:, 3:]),
            "spans_accuracy": (scores.argmax(dim=1) == batch.steps[:, 3:])
            .all(dim=1)
            .float()
            .mean(),
        }

    def _grounding(self, batch: Screens) -> dict[str, Tensor]:
        chances = self.object_logits(batch.traits, batch.present).log_softmax(dim=1)
        return {
            "objects": -chances.masked_fill(~batch.right, _NEVER).logsumexp(dim=1).mean(),
            "objects_accuracy": batch.right.gather(1, chances.argmax(1, keepdim=True))
            .float()
            .mean(),
        }
