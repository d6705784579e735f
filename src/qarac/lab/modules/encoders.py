"""The question encoder QE and the answer encoder AE."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from qarac.inference.encoder.architecture import (
    COUNT_SCALE,
    STANCE_SCALE,
    WORDING_SCALE,
    Architecture,
)
from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.base import pretrained, word_vectors
from qarac.lab.modules.pooling import GlobalAttentionPooling
from qarac.lab.modules.tokens import Texts, Tokens
from qarac.lab.modules.wording import WordingCode


class Encoders(nn.Module):
    """One base under two pooling heads. As first specified, the topic is the whole vector."""

    def __init__(
        self, *, weights: Weights, shape: Architecture, wording: WordingCode | None
    ) -> None:
        super().__init__()
        width = weights.config["hidden_size"]
        self.shape = shape
        self.base = pretrained(weights, adapter_rank=shape.adapter_rank)
        self.question_head = GlobalAttentionPooling(width=width)
        self.answer_head = GlobalAttentionPooling(width=width)
        self.wording = wording
        if shape.stance_size:
            self.stance_base = self.base
            if shape.stance_base:
                self.stance_base = pretrained(weights, adapter_rank=shape.adapter_rank)
            self.stance_head = GlobalAttentionPooling(width=width)
            self.stance = nn.Linear(width, shape.stance_size)

    def question_topic(self, tokens: Tokens) -> Tensor:
        """Return the topics of questions, (batch, width)."""
        return self._topic(self.question_head, tokens)

    def answer_topic(self, tokens: Tokens) -> Tensor:
        """Return the topics of answers, (batch, width)."""
        return self._topic(self.answer_head, tokens)

    def answer_stance(self, tokens: Tokens) -> Tensor:
        """Return the part of `AE` that consistency compares."""
        if not self.shape.stance_size:
            return self.answer_topic(tokens)
        return normalize(self.stance(normalize(pooled(self.stance_base, self.stance_head, tokens))))

    def answer(self, texts: Texts) -> Tensor:
        """Return `AE(text)`: every part that the decoder reads, end to end."""
        parts = [self.answer_topic(texts.read)]
        if self.shape.stance_size:
            parts.append(self.answer_stance(texts.read) * STANCE_SCALE)
        if self.wording is not None:
            parts.append(torch.full_like(parts[0][:, :1], COUNT_SCALE))
            parts.append(self.wording(texts.written) * WORDING_SCALE)
        return torch.cat(parts, dim=1)

    def _topic(self, head: GlobalAttentionPooling, tokens: Tokens) -> Tensor:
        topic = pooled(self.base, head, tokens)
        return normalize(topic) if self.shape.unit_length else topic


def pooled(base: nn.Module, head: GlobalAttentionPooling, tokens: Tokens) -> Tensor:
    """Encode and pool to (batch, width). A text that recurs in the batch is encoded once."""
    rows, places = torch.stack([tokens.ids, tokens.mask], dim=1).unique(dim=0, return_inverse=True)
    distinct = Tokens(rows[:, 0], rows[:, 1].bool())
    vectors: Tensor = head(word_vectors(base, distinct), distinct.mask)
    return vectors[places]
