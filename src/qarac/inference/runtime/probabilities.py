"""From logits to probabilities."""

import math

import numpy as np

from qarac.inference.runtime.checkpoint import Floats


def sigmoid(logit: float) -> float:
    """Turn a logit into a probability. It is written with tanh, which can't overflow."""
    return (1 + math.tanh(logit / 2)) / 2


def logit(probability: float) -> float:
    """Turn a probability into a logit, which is kept finite."""
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(probability / (1 - probability))


def softmax(logits: Floats) -> Floats:
    """Turn logits into probabilities that sum to 1 over all the entries, whatever their shape."""
    odds = np.exp(logits - logits.max(initial=-np.inf))
    probabilities: Floats = odds / odds.sum()
    return probabilities
