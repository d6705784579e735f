"""The lines of a document that answer its kind's questions, found as `ask` finds a passage.

Keywords choose a few candidates, and only those are encoded and reranked, so a long file needs no index.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from qarac.checking.alignment import quantities
from qarac.inference import Encoder, Reranker
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.probabilities import sigmoid
from qarac.search.recent import recent_vectors
from qarac.summaries.kinds import BOILERPLATE, BOILERPLATE_COSINE, Point
from qarac.summaries.lines import Line
from qarac.summaries.salience import content
from qarac.text.words import terms

THRESHOLDS = 0.12, 0.06
"""The probability that a lead needs, and needs if the point's own `words` vouch for its label."""

_MAX_CANDIDATES = 7
_MAX_RARITY = 3.0  # An example's rarest words, such as its names, are its least telling.
_MAX_CHARACTERS = 450  # Of a line, as the models read it.


class Signals(NamedTuple):
    """How well a line answers a point.

    Attributes:
        cosine: To the closest of the point's examples or, without any, to its question.
        contrast: How much closer it is to a look-alike or, without any, to boilerplate.
        keywords: The share of an example's words that it has, the rare ones counting most.
        heading: Whether its heading has one of the point's words.
        relevance: The reranker's logit.
    """

    cosine: float
    contrast: float
    keywords: float
    heading: float
    relevance: float


# A logistic regression, fitted on the dev split of CUAD.
WEIGHTS, BIAS = Signals(cosine=3.05, contrast=-13, keywords=4.1, heading=0.4, relevance=0.18), -5.1
_EARLY_WEIGHT = 3.0


class Lead(NamedTuple):
    point: Point
    row: int
    probability: float


class Finder:
    """The lines of one document, to which questions are put. A pack has no `reranker`."""

    def __init__(self, lines: Sequence[Line], model: Encoder, reranker: Reranker | None) -> None:
        self._lines, self._model, self._reranker = lines, model, reranker
        self._terms = [set(terms(_negations_joined(line.text))) for line in lines]
        self._words = [content(_negations_joined(line.text)) for line in lines]
        self._counts = Counter(term for bag in self._words for term in bag)

    def leads(self, points: Sequence[Point]) -> list[Lead]:
        """Return the likely answers, likeliest first. A line that answers two points stays with one."""
        found = [lead for point in points for lead in self._answers(point)]
        kept: dict[int, Lead] = {}
        for lead in sorted(found, key=lambda lead: -lead.probability):
            given = sum(other.point is lead.point for other in kept.values())
            is_taken = any(one.point is lead.point and one.row in kept for one in found)
            if given < lead.point.most and not (lead.point.most == 1 and is_taken):
                kept.setdefault(lead.row, lead)
        return list(kept.values())

    def candidates(self, point: Point) -> dict[int, Signals]:
        examples = point.like or (point.question,)
        shares = np.max(
            [self._shares(content(_negations_joined(text))) for text in examples], axis=0
        )
        order = np.argsort(-shares - 0.2 * point.near_start * self._earliness, kind="stable")
        needed = set(terms(" ".join(point.words)))
        fitting = (
            int(at)
            for at in order
            if (not needed or not needed.isdisjoint(self._terms[at]))
            and not self._lines[at].breaks_off
            and (not point.has_figure or quantities(self._lines[at].text))
        )
        rows = list(islice(fitting, _MAX_CANDIDATES))
        if not (texts := [self._lines[at].text[:_MAX_CHARACTERS] for at in rows]):
            return {}
        vectors = recent_vectors(self._model, texts)
        cosines = (vectors @ recent_vectors(self._model, examples).T).max(axis=1)
        others = (vectors @ recent_vectors(self._model, point.unlike or BOILERPLATE).T).max(axis=1)
        if not point.unlike:
            others = np.where(others < BOILERPLATE_COSINE, 0, others)
        logits = (
            self._reranker.logits(point.question, texts) if self._reranker else [0.0] * len(rows)
        )
        named = content(point.label) | needed
        return {
            at: Signals(
                cosine=cosines[number],
                contrast=max(0, others[number] - cosines[number] + 0.05),
                keywords=shares[at],
                heading=bool(named & content(self._lines[at].label)),
                relevance=logits[number],
            )
            for number, at in enumerate(rows)
        }

    def _answers(self, point: Point) -> Iterator[Lead]:
        least = point.threshold or THRESHOLDS[bool(point.words)]
        for row, signals in self.candidates(point).items():
            early = _EARLY_WEIGHT * point.near_start * (self._earliness[row] - 0.5)
            if (probability := sigmoid(np.dot(signals, WEIGHTS) + BIAS + early)) >= least:
                yield Lead(point, row, probability)

    def _shares(self, wanted: frozenset[str]) -> list[float]:
        count = len(self._lines) + 50  # In a short document, a word isn't common because it occurs.
        rarity = {
            term: min(_MAX_RARITY, math.log(count / (1 + self._counts[term]))) for term in wanted
        }
        total = sum(rarity.values()) or 1
        return [sum(rarity[term] for term in wanted & bag) / total for bag in self._words]

    @property
    def _earliness(self) -> Floats:
        return (1 / np.sqrt(1 + np.arange(len(self._lines)) / 6)).astype(np.float32)


def _negations_joined(text: str) -> str:
    """Make "non-exclusive" one word, which is not "exclusive"."""
    return re.sub(r"(?i)\bnon[- ]", "non", text)
