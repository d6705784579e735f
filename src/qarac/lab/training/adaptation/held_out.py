"""Compares two encoders on held-out questions.

Both get the index's own keyword weight. Written questions copy their passage's words, so a higher
weight always scores better on them, while it makes search worse for the questions that people ask.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarac.inference.encoder.geometry import unit
from qarac.inference.encoder.model import Model
from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.training.adaptation.questions import Written
from qarac.lab.training.adaptation.snapshot import Snapshot
from qarac.results import SearchScores
from qarac.search.hybrid import keyword_weight_of
from qarac.search.query import keywords_of
from qarac.store.protocol import Store
from qarac.store.records import Codes

_KEYWORD_MATCHES = 200
_NDCG_CUTOFF = 10
_STANDARD_ERRORS = 2


class Gains(NamedTuple):
    """Each question's nDCG@10, by vectors alone and in a hybrid search with this keyword weight."""

    vectors: NDArray[np.float64]
    hybrid: NDArray[np.float64]
    keyword_weight: float

    @property
    def scores(self) -> SearchScores:
        vectors, hybrid = float(self.vectors.mean()), float(self.hybrid.mean())
        return SearchScores(vectors, hybrid, self.keyword_weight)

    def beats(self, other: "Gains") -> bool:
        """Whether hybrid search is better by more than chance, and vectors alone are no worse."""
        changes = self.hybrid - other.hybrid
        chance = _STANDARD_ERRORS * changes.std(ddof=1) / np.sqrt(len(changes))
        return bool(changes.mean() > chance and self.vectors.mean() >= other.vectors.mean())


class HeldOutSearch:
    """A search test in which each held-out question must find its own passage in the snapshot."""

    def __init__(self, store: Store, snapshot: Snapshot, held: Sequence[Written]) -> None:
        self._questions = [item.question for item in held]
        self._own = np.array([snapshot.texts[item.passage] for item in held])
        self._keywords = np.zeros((len(held), len(snapshot.texts)), np.float32)
        with store.reading():
            self._weight = keyword_weight_of(store)
            for row, question in zip(self._keywords, self._questions, strict=True):
                matches = store.matching(keywords_of(question, store), _KEYWORD_MATCHES, None)
                for number, score in matches.items():
                    if (text := store.passage(number)[1].with_context) in snapshot.texts:
                        row[snapshot.texts[text]] = score / max(matches.values())

    def gains(self, model: Model, codes: Codes) -> Gains:
        """Score an encoder, given its vectors for the snapshot's passages."""
        cosines = unit(model.embed_queries(self._questions)) @ unit(codes.astype(np.float32)).T
        return Gains(self._ndcg(cosines, 0), self._ndcg(cosines, self._weight), self._weight)

    def _ndcg(self, cosines: Floats, weight: float) -> NDArray[np.float64]:
        scores = (1 - weight) * cosines + weight * self._keywords
        ahead = np.sum(scores > scores[np.arange(len(scores)), self._own, None], axis=1)
        return np.where(ahead < _NDCG_CUTOFF, 1 / np.log2(ahead + 2), 0)
