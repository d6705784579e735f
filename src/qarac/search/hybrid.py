"""One score for keywords and vectors.

A passage scores `(1 − w) × cosine + w × BM25 / best BM25`, where `w` is the keyword weight. Holding
one of the query's literal strings adds enough to put it first when the query is that string alone,
and little in a long question.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qarac.indexing.tuning import tuning
from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.search.query import Query
from qarac.search.recent import recent_vectors
from qarac.store.protocol import Scope, Store
from qarac.text.language import is_foreign

KEYWORD_WEIGHT = 0.28

_VECTOR_CANDIDATES = 1000
_PASSAGES_ON_THE_SPOT = 60
_ROWS_ON_THE_SPOT = 10  # In a finished index only rows lack vectors, and those are much alike.
_RESCORED = 8  # Passages that are scored again by their best sentence.
_SENTENCE_SHARE = 0.6
_TIE_BREAK = 1e-6  # Even at a weight of 0, keywords choose what to encode on the spot.


class Scored(NamedTuple):
    """A passage's number in the store, its hybrid score and its cosine to the query."""

    number: int
    score: float
    similarity: float


def keyword_weight_of(store: Store) -> float:
    """Return the keyword weight that was recorded when the index was adapted, or else the default."""
    return tuned.keyword_weight if (tuned := tuning(store)) else KEYWORD_WEIGHT


def scored(
    store: Store, model: Encoder, query: Query, *, weight: float, scope: Scope, depth: int
) -> tuple[Scored, ...]:
    """Score the nearest vectors and the best `depth` keyword matches, best first."""
    scores = dict.fromkeys(
        store.nearest(query.vector, _VECTOR_CANDIDATES, scope) if weight < 1 else [], 0.0
    )
    if weight > 0 or store.count_unencoded():
        matches = store.matching(query.keywords, depth, scope)
        best = max(matches.values(), default=1.0)
        if matches and model.is_multilingual:
            # Across languages, even the best keyword match may be one word that is spelled alike.
            _, leader = store.passage(max(matches, key=matches.__getitem__))
            best /= max(0.01, query.coverage(leader.with_context))
        scores |= {
            number: max(weight, _TIE_BREAK) * score / best for number, score in matches.items()
        }
        for literal, share in query.literals.items() if weight else ():
            for number in store.containing(literal, depth, scope):
                scores[number] = scores.get(number, 0.0) + 2 * share**2
    if not scores:
        return ()
    numbers = sorted(scores)
    by_words = np.array([scores[number] for number in numbers])
    cosines = _cosines(store, model, query, numbers, by_words)
    totals = by_words + (1 - weight) * cosines
    if weight < 1 and model.is_multilingual:
        rows = np.argsort(-totals, kind="stable")[:_RESCORED]
        leading = [numbers[row] for row in rows]
        totals[rows] += (1 - weight) * _sentence_gains(store, model, query, leading, cosines[rows])
    order = np.argsort(-totals, kind="stable")
    return tuple(Scored(numbers[row], float(totals[row]), float(cosines[row])) for row in order)


def _cosines(
    store: Store, model: Encoder, query: Query, numbers: Sequence[int], by_words: Floats
) -> Floats:
    """Return each passage's cosine to the query.

    Of the passages that have no vector, the best keyword matches are encoded on the spot. The rest
    get the lowest cosine of those, which keeps them behind.
    """
    codes = store.codes(numbers).astype(np.float32)
    has_code = np.asarray(codes.any(axis=1))
    cosines = np.zeros(len(numbers), np.float32)
    if has_code.any():
        cosines[has_code] = unit(codes[has_code]) @ query.vector
    if missing := [row for row in np.argsort(-by_words, kind="stable") if not has_code[row]]:
        count = _PASSAGES_ON_THE_SPOT if store.count_unencoded() else _ROWS_ON_THE_SPOT
        best, rest = missing[:count], missing[count:]
        texts = [store.passage(numbers[row])[1].with_context for row in best]
        cosines[best] = recent_vectors(model, texts) @ query.vector
        cosines[rest] = cosines[best].min()
    return cosines


def _sentence_gains(
    store: Store, model: Encoder, query: Query, numbers: Sequence[int], cosines: Floats
) -> Floats:
    """Return a share of what each passage's best sentence scores above the whole, across languages.

    There no keywords can help, and the encoders know sentences best.
    """
    passages = [store.passage(number)[1] for number in numbers]
    if not (query.is_foreign or is_foreign(passages[0].text)):
        return np.zeros_like(cosines)
    best = [(recent_vectors(model, one.texts()) @ query.vector).max() for one in passages]
    gains: Floats = _SENTENCE_SHARE * (np.array(best) - cosines).clip(min=0)
    return gains
