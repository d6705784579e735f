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

_MASKED_LOGIT = -1e4


class Sentences(NamedTuple):
    """A batch for step extraction. A span is numbered `first token × WIDEST + width − 1`.

    Attributes:
        allowed: (batch, spans).
        steps: (steps, 5): the row, the kind, and the spans of the verb, object and argument.
    """

    tokens: Tokens
    capitals: Tensor
    allowed: Tensor
    steps: Tensor


class Screens(NamedTuple):
    """A batch for grounding: `traits` (batch, objects, TRAITS) and two masks. Object 0 is "none"."""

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
        self.screen = nn.ModuleDict()
        self.screen["traits"] = nn.Linear(TRAITS, width)
        self.screen["context"] = transformers.BertModel(config).encoder
        self.screen["score"] = nn.Linear(width, 1)

    def forward(self, sentences: Sentences | None, screens: Screens | None) -> dict[str, Tensor]:
        scores = self._extraction(sentences) if sentences else {}
        return scores | (self._grounding(screens) if screens else {})

    def span_areas(self, tokens: Tokens, capitals: Tensor) -> Tensor:
        """Return a vector for each span, (batch, spans, size)."""
        states = word_vectors(self.base, tokens, capitals)
        starts, ends, middles = self.areas["views"](states).chunk(3, 2)
        count = starts.shape[1]
        last = torch.tensor(last_tokens(count).clip(max=count - 1), device=starts.device)
        widths = torch.arange(WIDEST, device=starts.device)
        means = middles[:, last].cumsum(dim=2) / (widths[:, None] + 1)
        found: Tensor = starts[:, :, None] + ends[:, last] + means + self.areas["widths"](widths)
        return found.relu().flatten(1, 2)

    def object_logits(self, traits: Tensor, present: Tensor) -> Tensor:
        """Score each object of a screen, (batch, objects)."""
        padding = _MASKED_LOGIT * ~present
        states = self.screen["context"](self.screen["traits"](traits), padding[:, None, None])[0]
        logits: Tensor = self.screen["score"](states)[:, :, 0] + padding
        return logits

    def _extraction(self, batch: Sentences) -> dict[str, Tensor]:
        areas = self.span_areas(batch.tokens, batch.capitals)
        rows, kinds, verbs = batch.steps[:, :3].T
        wanted = torch.zeros_like(batch.allowed, dtype=torch.long).index_put((rows, verbs), kinds)
        logits = self.areas["kinds"](areas[batch.allowed])
        queries = self.areas["queries"](areas[rows, verbs]).unflatten(1, (2, -1))
        scores = (areas[rows] @ queries.mT).masked_fill(
            ~batch.allowed[rows, :, None], _MASKED_LOGIT
        )
        hits = (scores.argmax(dim=1) == batch.steps[:, 3:]).all(dim=1)
        return {
            "verbs": cross_entropy(logits, wanted[batch.allowed], reduction="sum") / len(rows),
            "spans": cross_entropy(scores, batch.steps[:, 3:]),
            "spans_accuracy": hits.float().mean(),
        }

    def _grounding(self, batch: Screens) -> dict[str, Tensor]:
        log_probs = self.object_logits(batch.traits, batch.present).log_softmax(dim=1)
        loss = -log_probs.masked_fill(~batch.right, _MASKED_LOGIT).logsumexp(dim=1).mean()
        hits = batch.right.gather(1, log_probs.argmax(1, keepdim=True))
        return {"objects": loss, "objects_accuracy": hits.float().mean()}
