"""What the training loop asks of the thing that it trains."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Protocol, TypeVar

from torch import nn

T = TypeVar("T")

_POOLED = 16  # Batches whose rows are sorted by length together.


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
        """This batch's rows. Each pass over them all has an order of its own."""
        positions = (
            divmod(position, len(rows))
            for position in range(self.number * count, (self.number + 1) * count)
        )
        return [rows[_order(self.seed, epoch, len(rows))[row]] for epoch, row in positions]

    def similar_rows(self, rows: Sequence[T], count: int, length: Callable[[T], int]) -> list[T]:
        """Likewise, but of similar length, which about halves the time spent on padding."""
        pool, place = divmod(self.number, _POOLED)
        pooled = sorted(replace(self, number=pool).rows(rows, count * _POOLED), key=length)
        start = count * _order(self.seed, pool, _POOLED)[place]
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
        """The module's arguments: tensors, or tuples of them."""


@lru_cache(maxsize=32)
def _order(seed: int, epoch: int, size: int) -> list[int]:
    return random.Random(repr((seed, epoch, size))).sample(range(size), size)
