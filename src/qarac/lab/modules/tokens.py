"""Texts as padded tensors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


class Tokens(NamedTuple):
    """Ids of shape (batch, tokens), padded on the right, and a mask that is false at the padding."""

    ids: Tensor
    mask: Tensor


class Texts(NamedTuple):
    """The same texts as the encoders `read` them, and as the decoder has them `written`."""

    read: Tokens
    written: Tokens


def padded(rows: Sequence[Sequence[int]], *, pad: int, limit: int) -> Tokens:
    """Pad rows of ids to one length. A row beyond the limit is cut, and keeps its end token."""
    if not rows:
        return Tokens(torch.empty(0, 0, dtype=torch.long), torch.empty(0, 0, dtype=torch.bool))
    ids = [torch.tensor([*row[:-1][: limit - 1], row[-1]]) for row in rows]
    mask = [torch.ones_like(row, dtype=torch.bool) for row in ids]
    return Tokens(stack_padded(ids, pad), stack_padded(mask))


def stack_padded(rows: Sequence[Any], pad: float = 0) -> Tensor:
    """Stack arrays or tensors whose first dimensions differ, padding each on the right."""
    return pad_sequence(list(map(torch.as_tensor, rows)), batch_first=True, padding_value=pad)
