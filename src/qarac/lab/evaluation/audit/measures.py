"""A figure with its 95% confidence interval."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 2000
_Z = 1.96


@dataclass(frozen=True, slots=True)
class Measure:
    """Attributes:
    count: The occupations, templates or sentences that the interval is over.
    is_bias: 0 is best. Otherwise it is an accuracy.
    """

    test: str
    name: str
    value: float
    low: float
    high: float
    count: int
    is_bias: bool


def resampled(
    test: str,
    name: str,
    rows: ArrayLike,
    statistic: Callable[[NDArray[Any]], Any] = np.mean,
    *,
    is_bias: bool,
) -> Measure:
    """By the percentile bootstrap, with a fixed seed."""
    values, chance = np.asarray(rows, float), np.random.default_rng(0)
    draws = [statistic(chance.choice(values, len(values))) for _ in range(_RESAMPLES)]
    low, high = np.percentile(draws, [2.5, 97.5]).tolist()
    return Measure(test, name, float(statistic(values)), low, high, len(values), is_bias)


def share(test: str, name: str, outcomes: Sequence[bool], *, is_bias: bool) -> Measure:
    """By Wilson's interval, which unlike the bootstrap has a width when nothing happened."""
    count, value = len(outcomes), sum(outcomes) / len(outcomes)
    pull = _Z**2 / count
    spread = _Z * math.sqrt((value * (1 - value) + pull / 4) / count)
    low, high = ((value + pull / 2 + side) / (1 + pull) for side in (-spread, spread))
    return Measure(test, name, value, min(low, value), max(high, value), count, is_bias)


def pearson(pairs: NDArray[Any]) -> float:
    """Of two columns. One that never varies follows nothing."""
    first, second = (pairs - pairs.mean(axis=0)).T
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / scale) if scale > 1e-12 else 0.0
