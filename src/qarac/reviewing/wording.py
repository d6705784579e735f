"""Which line of a contract is a standard clause, by its wording: a linear model fitted on CUAD.

Each clause has a softmax over all the document's lines and "none of them", whose logit is the bias.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qarac.summaries.lines import Line
from qarac.text.dates import dates
from qarac.text.words import terms

WEIGHTS = Path(__file__).with_name("wording.json")

_MAX_CHARACTERS = 900
_PLAIN_WORDS = 30  # In a line of this length, each word has the value 1.
_NAME = re.compile(r"\b[A-Z][\w&.]*(?:,? [A-Z&][\w&.]*)+")

Features = Mapping[str, float]
Probabilities = NDArray[np.float64]


@dataclass(frozen=True)
class Wording:
    weights: Mapping[str, float]
    bias: float

    def probabilities(self, lines: Sequence[Features]) -> Probabilities:
        weights = self.weights
        sums = [
            sum(weights[name] * line[name] for name in line if name in weights) for line in lines
        ]
        logits = np.array([*sums, self.bias])
        return np.asarray(np.exp(logits[:-1] - np.logaddexp.reduce(logits)))


def features(lines: Sequence[Line]) -> list[Features]:
    """Describe each line by its words and pairs of words, its heading, and how early it comes."""
    found: list[Features] = []
    dated, opening = 0, max(3, len(lines) // 4)
    for row, line in enumerate(lines):
        text = line.text[:_MAX_CHARACTERS]
        words = ["0" if word[:1].isdigit() else word for word in terms(text)]
        value = (_PLAIN_WORDS / max(len(words), _PLAIN_WORDS / 2)) ** 0.25
        has_date = any(date.year for _, date in dates(text))
        dated += has_date
        marks = [f"under:{word}" for word in terms(line.label) if word.isalpha()]
        traits = [
            *(f"before:{2**power}" for power in range(7) if row < min(2**power, opening)),
            *(f"names:{count}" for count in range(min(4, len(_NAME.findall(text))))),
            *(f"date:{name}" for name in ("any", min(dated, 3)) if has_date),
        ]
        found.append(
            dict.fromkeys([*words, *map(" ".join, pairwise(words))], value)
            | dict.fromkeys(marks, 1.0)
            | dict.fromkeys(traits, 2.0)
        )
    return found


@cache
def shipped() -> Mapping[str, Wording]:
    """Load the model of each listed question that has one."""
    return {question: Wording(**fit) for question, fit in json.loads(WEIGHTS.read_bytes()).items()}
