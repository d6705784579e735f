"""From logits to probabilities."""

import math

import numpy as np

from qarac.inference.runtime.checkpoint import Floats


def sigmoid(logit: float) -> float:
    """Written with tanh, which can't overflow."""
    return (1 + math.tanh(logit / 2)) / 2


def logit(chance: float) -> float:
    """The inverse of `sigmoid`, kept finite."""
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance))


def softmax(logits: Floats) -> Floats:
    """Over all the entries, whatever their shape."""
    odds = np.exp(logits - logits.max(initial=-np.inf))
    chances: Floats = odds / odds.sum()
    return chances
