"""The passages that may answer a question, each with its share of the chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qarac.answering.confidence import Regression, Signals
from qarac.answering.understanding import Question
from qarac.inference import Reranker
from qarac.inference.runtime.probabilities import softmax
from qarac.search.evidence import Evidence

DEPTH = 20

_LAG = 0.25  # A passage whose hybrid score is further behind the best is not worth reranking.
_NEAR = 600  # Characters between two passages that speak for each other.
_FLOOR = -8.0  # Logits below this all mean the same.


@dataclass(frozen=True, eq=False)
class Prospect:
    """Attributes:
    chance: That this is the passage that answers, if one of them does.
    """

    evidence: Evidence
    signals: Signals
    chance: float


def shortlist(
    question: Question, reranker: Reranker | None, combiner: Regression
) -> tuple[Prospect, ...]:
    """Best first, by a softmax over the reranker's logit and what the first search knew."""
    found = question.retrieval.top(DEPTH)
    close = [one for one in found if found[0].score - one.score <= _LAG]
    texts = [question.as_read(one) for one in close]
    logits = reranker.logits(question.text, texts) if reranker else [0.0] * len(close)
    signals = [_signals(question, close, logits, at) for at in range(len(close))]
    chances = softmax(np.array([combiner.logit(own) for own in signals])).tolist()
    prospects = map(Prospect, close, signals, chances)
    return tuple(sorted(prospects, key=lambda prospect: -prospect.chance))


def _signals(
    question: Question, found: Sequence[Evidence], logits: Sequence[float], at: int
) -> Signals:
    own, query = found[at], question.retrieval.query
    neighbours = [row for row, other in enumerate(found) if row != at and _is_near(own, other)]
    return {
        "relevance": max(logits[at], _FLOOR),
        "similarity": own.similarity,
        "lag": found[0].score - own.score,
        "coverage": query.coverage(f"{own.files[0].label} {own.passage.with_context}"),
        "neighbour": max(
            (1 - (found[0].score - found[row].score) / _LAG for row in neighbours), default=0
        ),
        "length": math.log(len(own.passage.text) + 1),
        "row": own.passage.sentences[-1].place.row is not None,
        "pointer": own.passage.is_pointer,
    }


def _is_near(one: Evidence, other: Evidence) -> bool:
    gap = max(one.passage.start - other.passage.end, other.passage.start - one.passage.end)
    return one.files == other.files and gap < _NEAR
