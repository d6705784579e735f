"""The one meaning of confidence: the chance that a reply is right, fitted for each kind of reply."""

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
    """A logistic regression on signals, and the confidence below which the kind isn't given."""

    weights: Mapping[str, float]
    bias: float = 0.0
    threshold: float = 0.0

    def logit(self, signals: Signals) -> float:
        return self.bias + sum(weight * signals[name] for name, weight in self.weights.items())

    def confidence(self, signals: Signals) -> float:
        return sigmoid(self.logit(signals))


Calibration = Mapping[str, Regression]
"""One for each answerer, and one under "passage" that orders the shortlist."""


@cache
def shipped(*, reranked: bool) -> Calibration:
    """The fits that `qarac eval calibration` makes. A pack has no reranker, and so has its own."""
    fits = json.loads(resources.files(__package__).joinpath("calibration.json").read_bytes())
    own = fits["reranked" if reranked else "plain"]
    return {name: Regression(**fit) for name, fit in own.items()}
