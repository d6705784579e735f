"""What the training loop asks of the thing that it trains."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Protocol, TypeVar

from torch import nn

T = TypeVar("T")

_SORTED_BATCHES = 16  # The rows of this many batches are sorted by length together.


@dataclass(frozen=True)
class Draw:
    """The randomness of one batch. It follows from these fields alone, which makes a resume exact.

    Attributes:
        split: "train" or "dev".
        number: Counts the batches of all processes together.
    """

    split: str
    seed: int
    number: int

    @cached_property
    def random(self) -> random.Random:
        return random.Random(repr(self))

    def rows(self, rows: Sequence[T], count: int) -> list[T]:
        """Return this batch's rows. Each epoch shuffles them differently."""
        start = self.number * count
        positions = (divmod(position, len(rows)) for position in range(start, start + count))
        return [rows[_order(self.seed, epoch, len(rows))[row]] for epoch, row in positions]

    def similar_rows(self, rows: Sequence[T], count: int, length: Callable[[T], int]) -> list[T]:
        """Return a batch of rows of similar length, which about halves the time spent on padding."""
        pool, place = divmod(self.number, _SORTED_BATCHES)
        pooled = sorted(replace(self, number=pool).rows(rows, count * _SORTED_BATCHES), key=length)
        start = count * _order(self.seed, pool, _SORTED_BATCHES)[place]
        return pooled[start : start + count]


class Task(Protocol):
    """A model and its data.

    Attributes:
        module: Takes a batch's arguments, and returns scalars by name. Those that the recipe's
            `losses` weigh are minimised; the rest are only reported.
    """

    @property
    def module(self) -> nn.Module: ...

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        """Return the module's arguments: tensors, or tuples of them."""


@lru_cache(maxsize=32)
def _order(seed: int, epoch: int, size: int) -> list[int]:
    return random.Random(repr((seed, epoch, size))).sample(range(size), size)
