"""Texts as padded tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class Tokens(NamedTuple):
    """Ids of shape (batch, tokens), padded on the right, and a mask that is false at the padding."""

    ids: Tensor
    mask: Tensor


class Texts(NamedTuple):
    """The same texts as the encoders `read` them, and as the decoder has them `written`."""

    read: Tokens
    written: Tokens


def padded(rows: Sequence[Sequence[int]], *, pad: int, limit: int) -> Tokens:
    """A row beyond the limit is cut, and keeps its end token."""
    rows = [[*row[:-1][: limit - 1], row[-1]] for row in rows]
    lengths = torch.tensor([len(row) for row in rows])
    longest = int(lengths.max())
    ids = torch.tensor([[*row, *[pad] * (longest - len(row))] for row in rows])
    return Tokens(ids, torch.arange(longest) < lengths[:, None])
