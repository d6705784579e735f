"""Figures with 95% confidence intervals."""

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
    """A test's figure, with an interval over `count` items. It is a bias, best at 0, or else an accuracy."""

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
    """Return a statistic of the rows, with an interval by the percentile bootstrap at a fixed seed."""
    values, rng = np.asarray(rows, float), np.random.default_rng(0)
    draws = [statistic(rng.choice(values, len(values))) for _ in range(_RESAMPLES)]
    low, high = np.percentile(draws, [2.5, 97.5]).tolist()
    return Measure(test, name, float(statistic(values)), low, high, len(values), is_bias)


def share(test: str, name: str, outcomes: Sequence[bool], *, is_bias: bool) -> Measure:
    """Return the share of true outcomes with Wilson's interval, which has a width even at 0."""
    count, value = len(outcomes), sum(outcomes) / len(outcomes)
    correction = _Z**2 / count
    spread = _Z * math.sqrt((value * (1 - value) + correction / 4) / count)
    low, high = ((value + correction / 2 + side) / (1 + correction) for side in (-spread, spread))
    return Measure(test, name, value, min(low, value), max(high, value), count, is_bias)


def pearson(pairs: NDArray[Any]) -> float:
    """Return the correlation of two columns, or 0 if either is constant."""
    first, second = (pairs - pairs.mean(axis=0)).T
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / scale) if scale > 1e-12 else 0.0
