"""The decoder D: from a vector and the tokens so far, the next token."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, pad

from qarac.inference.encoder.architecture import WORDING_SCALE, Architecture
from qarac.inference.encoder.wording import GATE_SCALE, GUESSES, TokenSupport
from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import pretrained
from qarac.lab.modules.wording import WordingCode


class LanguageModelHead(nn.Module):
    """RoBERTa's output head, tied to the word embeddings. It starts from the base's own, if any."""

    def __init__(self, *, weights: Weights) -> None:
        super().__init__()
        width = weights.config["hidden_size"]
        self.dense = nn.Linear(width, width)
        self.layer_norm = nn.LayerNorm(width, eps=weights.config["layer_norm_eps"])
        self.bias = nn.Parameter(torch.zeros(weights.config["vocab_size"]))
        if "lm_head.bias" in weights.tensors:
            saved = {name: torch.tensor(weights[f"lm_head.{name}"]) for name in self.state_dict()}
            self.load_state_dict(saved)

    def forward(self, states: Tensor, embeddings: Tensor) -> Tensor:
        return linear(self.layer_norm(gelu(self.dense(states))), embeddings, self.bias)


class Decoder(nn.Module):
    """A causal base, then a head of two causal layers.

    The head puts the sentence vector in front of the base's outputs, applies one layer, drops that
    first position, applies the second layer and then the language model head.

    With a wording part, the head is also told which tokens the code suggests next, and it sets the
    gates under which the code's evidence joins the logits. With feedback, it is told too what evidence
    each written token had, and how much of each kind the text has had and lacked so far.
    """

    def __init__(
        self, *, weights: Weights, shape: Architecture, wording: WordingCode | None
    ) -> None:
        super().__init__()
        width = weights.config["hidden_size"]
        self.meaning_size = shape.meaning_size(width)
        self.base = pretrained(
            weights, adapter_rank=shape.adapter_rank, causal=True, layers=shape.decoder_layers
        )
        is_wider = self.meaning_size > width
        self.projection = nn.Linear(self.meaning_size, width) if is_wider else nn.Identity()
        layer = type(self.base.encoder.layer[0])
        self.first, self.second = layer(self.base.config), layer(self.base.config)
        self.lm_head = LanguageModelHead(weights=weights)
        self.wording = wording
        if wording is not None:
            kinds = len(TokenSupport._fields)
            self.hint = nn.Linear(GUESSES * (width + kinds), width)
            self.gates = nn.Linear(width, kinds)
            nn.init.zeros_(self.gates.weight)
            with torch.no_grad():  # Start by trusting `left`, `pair` and `triple`.
                self.gates.bias.copy_(torch.arange(kinds) < 3)
        self.feedback = nn.Linear(3 * len(TokenSupport._fields), width) if shape.feedback else None
        if self.feedback is not None:  # A decoder that was trained without it starts unchanged.
            nn.init.zeros_(self.feedback.weight)
            nn.init.zeros_(self.feedback.bias)

    def forward(self, vector: Tensor, ids: Tensor) -> Tensor:
        """Map (batch, size) and (batch, steps) to next-token logits, (batch, steps, vocabulary)."""
        meaning, code = vector[:, : self.meaning_size], vector[:, self.meaning_size :]
        embeddings = self.base.get_input_embeddings().weight
        states = self.base(ids).last_hidden_state
        if self.wording is None:
            return self.lm_head.forward(self._head(meaning, states), embeddings)

        shortlist, found = self.wording.read(code.detach() / WORDING_SCALE, ids)
        table = torch.stack(found, dim=-1)
        best = found.likelihood.sort(dim=-1, descending=True, stable=True).indices[..., :GUESSES]
        support = table.take_along_dim(best[..., None], 2)
        hints = torch.cat([embeddings[shortlist[best]], support], dim=-1)
        states = states + self.hint(hints.flatten(2))
        if self.feedback is not None:
            states = states + self.feedback(_history(table, ids[..., None] == shortlist))
        states = self._head(meaning, states)
        gated = GATE_SCALE * torch.einsum("bske,bse->bsk", table, self.gates(states))
        logits = self.lm_head.forward(states, embeddings)
        return logits.index_add(2, shortlist, gated.to(logits.dtype))

    def _head(self, meaning: Tensor, states: Tensor) -> Tensor:
        states = torch.cat([self.projection(meaning)[:, None], states], dim=1)
        states = self.first(states, _causal_mask(states))[:, 1:]
        result: Tensor = self.second(states, _causal_mask(states))
        return result


def _history(table: Tensor, is_written: Tensor) -> Tensor:
    """Describe each token by the evidence that it had a step before. The start token had none."""
    chosen = torch.einsum("bsk,bske->bse", is_written[:, 1:].to(table.dtype), table[:, :-1])
    had, lacked = chosen.cumsum(dim=1).tanh(), (1 - chosen).cumsum(dim=1).tanh()
    return pad(torch.cat([chosen, had, lacked], dim=-1), (0, 0, 1, 0))


def _causal_mask(states: Tensor) -> Tensor:
    steps = states.shape[1]
    return states.new_full((1, 1, steps, steps), -torch.inf).triu(diagonal=1)
