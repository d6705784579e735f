"""Fits the regressions behind `ask`'s confidence, with a ridge penalty."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qarac.answering.confidence import Regression, Signals
from qarac.errors import MissingExtraError

Example = tuple[Signals, bool]

_RIDGE = 2.0  # On signals that are scaled to unit variance.


def fit_logistic(examples: Sequence[Example]) -> Regression:
    """Fit the probability that an example is right. There must be both right and wrong ones."""
    try:
        from sklearn.linear_model import LogisticRegression
    except ModuleNotFoundError as error:
        raise MissingExtraError("Fitting the confidence", "train") from error
    names, x, scale = _scaled([signals for signals, _ in examples])
    fit = LogisticRegression(C=1 / _RIDGE, solver="newton-cholesky", tol=1e-8)
    fit.fit(x, [is_right for _, is_right in examples])
    return _regression(names, fit.coef_[0] / scale, fit.intercept_[0])


def fit_softmax(lists: Sequence[Sequence[Example]]) -> Regression:
    """Fit a softmax over each list's examples, to maximise the total probability of its right ones."""
    try:
        from scipy.optimize import minimize
    except ModuleNotFoundError as error:
        raise MissingExtraError("Fitting the confidence", "train") from error
    lists = [examples for examples in lists if any(is_right for _, is_right in examples)]
    names, x, scale = _scaled([signals for examples in lists for signals, _ in examples])
    right = np.array([is_right for examples in lists for _, is_right in examples], bool)
    starts = np.cumsum([0, *map(len, lists[:-1])])

    def loss(weights: NDArray[np.float64]) -> float:
        logits = x @ weights
        of_all = np.logaddexp.reduceat(logits, starts)
        of_right = np.logaddexp.reduceat(np.where(right, logits, -np.inf), starts)
        return float(np.sum(of_all - of_right) + _RIDGE / 2 * weights @ weights)

    return _regression(names, minimize(loss, np.zeros(len(names))).x / scale, 0.0)


def _scaled(rows: Sequence[Signals]) -> tuple[list[str], NDArray[np.float64], NDArray[np.float64]]:
    """Return the signals' names, their values at unit variance, and the divisors. A constant becomes 0."""
    names = list(rows[0])
    x = np.array([[row[name] for name in names] for row in rows], np.float64)
    scale = np.where(x.std(axis=0) > 1e-6, x.std(axis=0), np.inf)
    return names, x / scale, scale


def _regression(names: Sequence[str], weights: NDArray[np.float64], bias: float) -> Regression:
    rounded = dict(zip(names, weights.round(4).tolist(), strict=True))
    return Regression(rounded, round(float(bias), 4))
