"""Fits the regressions behind `ask`'s confidence, by Newton's method with a ridge penalty."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qarac.answering.confidence import Regression, Signals

Example = tuple[Signals, bool]

_STEPS = 30
_RIDGE = 2.0  # On signals that are scaled to unit variance.


def fit_logistic(examples: Sequence[Example]) -> Regression:
    """The chance that each example is right."""
    names, x, scale = _scaled([signals for signals, _ in examples])
    centre = x.mean(axis=0)
    x = np.column_stack([x - centre, np.ones(len(x))])
    y = np.array([is_right for _, is_right in examples])
    ridge = np.diag([_RIDGE] * len(names) + [0.1])
    weights = np.zeros(x.shape[1])
    for _ in range(_STEPS):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * p * (1 - p)) @ x + ridge
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + ridge @ weights)
    return _regression(names, weights[:-1] / scale, weights[-1] - centre @ weights[:-1])


def fit_softmax(lists: Sequence[Sequence[Example]]) -> Regression:
    """Which of each list is right. Where several are, they share their list's chance."""
    lists = [own for own in lists if any(is_right for _, is_right in own)]
    names, stacked, scale = _scaled([signals for own in lists for signals, _ in own])
    blocks = np.split(stacked, np.cumsum([len(own) for own in lists])[:-1])
    weights = np.zeros(len(names))
    for _ in range(_STEPS):
        slope, curvature = _RIDGE * weights, _RIDGE * np.eye(len(names))
        for x, own in zip(blocks, lists, strict=True):
            p = np.exp((logits := x @ weights) - logits.max())
            p /= p.sum()
            among_right = p * [is_right for _, is_right in own]
            slope += x.T @ (p - among_right / among_right.sum())
            curvature += (x.T * p) @ x - np.outer(p @ x, p @ x)
        weights -= np.linalg.solve(curvature, slope) / 2
    return _regression(names, weights / scale, 0.0)


def _scaled(rows: Sequence[Signals]) -> tuple[list[str], NDArray[np.float64], NDArray[np.float64]]:
    names = list(rows[0])
    x = np.array([[row[name] for name in names] for row in rows], np.float64)
    scale = np.where(x.std(axis=0) > 1e-6, x.std(axis=0), np.inf)
    return names, x / scale, scale


def _regression(names: Sequence[str], weights: NDArray[np.float64], bias: float) -> Regression:
    return Regression(
        dict(zip(names, weights.round(4).tolist(), strict=True)), round(float(bias), 4)
    )
