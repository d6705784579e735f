"""The one meaning of confidence: the probability that a reply is right, fitted for each kind of reply."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources

from qarac.inference.runtime.probabilities import sigmoid

Signals = Mapping[str, float]
"""What is known of a candidate, by name. Each answerer describes its own."""


@dataclass(frozen=True)
class Regression:
    """A logistic regression on signals, with the confidence below which its kind of reply isn't given."""

    weights: Mapping[str, float]
    bias: float = 0.0
    threshold: float = 0.0

    def logit(self, signals: Signals) -> float:
        return self.bias + sum(weight * signals[name] for name, weight in self.weights.items())

    def confidence(self, signals: Signals) -> float:
        return sigmoid(self.logit(signals))


Calibration = Mapping[str, Regression]
"""A regression for each kind of reply, and one under "passage" that orders the shortlist."""


@cache
def shipped(*, reranked: bool) -> Calibration:
    """Load the fits that `qarac eval calibration` made, for use with a reranker or without one."""
    fits = json.loads(resources.files(__package__).joinpath("calibration.json").read_bytes())
    variant = "reranked" if reranked else "plain"
    return {name: Regression(**fit) for name, fit in fits[variant].items()}
