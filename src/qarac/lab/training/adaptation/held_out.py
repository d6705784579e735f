"""Scores an encoder on held-out questions, and chooses its keyword weight."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qarac.inference.encoder.geometry import unit
from qarac.inference.encoder.model import Model
from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.training.adaptation.questions import Written
from qarac.lab.training.adaptation.snapshot import Snapshot
from qarac.results import SearchScores
from qarac.search.hybrid import KEYWORD_WEIGHT
from qarac.search.query import keywords_of
from qarac.store.protocol import Store
from qarac.store.records import Codes

# Written questions copy their passage's words, which flatters keywords. So the weight stays near.
WEIGHTS = [round(KEYWORD_WEIGHT * step, 2) for step in (1, 0.75, 1.25, 0.5, 1.5)]

_KEYWORD_MATCHES = 200
_NDCG_CUTOFF = 10


class HeldOutSearch:
    """A search test in which each held-out question must find its own passage in the snapshot."""

    def __init__(self, store: Store, snapshot: Snapshot, held: Sequence[Written]) -> None:
        self._questions = [item.question for item in held]
        self._own = np.array([snapshot.texts[item.passage] for item in held])
        self._keywords = np.zeros((len(held), len(snapshot.texts)), np.float32)
        with store.reading():
            for row, question in zip(self._keywords, self._questions, strict=True):
                matches = store.matching(keywords_of(question, store), _KEYWORD_MATCHES, None)
                for number, score in matches.items():
                    if (text := store.passage(number)[1].with_context) in snapshot.texts:
                        row[snapshot.texts[text]] = score / max(matches.values())

    def scores(self, model: Model, codes: Codes, weight: float | None = None) -> SearchScores:
        """Score an encoder and its vectors with this keyword weight, or else with the best one."""
        questions = unit(model.embed_queries(self._questions))
        cosines = questions @ unit(codes.astype(np.float32)).T
        weight = self._best_weight(cosines) if weight is None else weight
        vectors, hybrid = (float(self._gains(cosines, share).mean()) for share in (0, weight))
        return SearchScores(vectors, hybrid, weight)

    def _gains(self, cosines: Floats, weight: float) -> NDArray[np.float64]:
        """Return each question's nDCG@10."""
        scores = (1 - weight) * cosines + weight * self._keywords
        ahead = np.sum(scores > scores[np.arange(len(scores)), self._own, None], axis=1)
        return np.where(ahead < _NDCG_CUTOFF, 1 / np.log2(ahead + 2), 0)

    def _best_weight(self, cosines: Floats) -> float:
        """Choose the weight nearest to the default that is within two standard errors of the best."""
        gains = np.array([self._gains(cosines, weight) for weight in WEIGHTS])
        losses = gains[gains.mean(axis=1).argmax()] - gains
        is_level = losses.mean(axis=1) <= 2 * losses.std(axis=1) / np.sqrt(losses.shape[1])
        return WEIGHTS[int(is_level.argmax())]
