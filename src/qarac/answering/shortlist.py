"""The passages that may answer a question, each with the probability that it does."""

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

_MAX_SCORE_GAP = 0.25  # A passage whose hybrid score is further behind the best is not reranked.
_MAX_DISTANCE = 600  # Characters between two passages that count as neighbours.
_MIN_LOGIT = -8.0  # Logits below this all mean the same.


@dataclass(frozen=True, eq=False)
class Prospect:
    """A shortlisted passage, with the probability that it is the one that answers, if any does."""

    evidence: Evidence
    signals: Signals
    probability: float


def shortlist(
    question: Question, reranker: Reranker | None, combiner: Regression
) -> tuple[Prospect, ...]:
    """Rank the best passages by a softmax over the reranker's logit and the first search's signals."""
    found = question.retrieval.top(DEPTH)
    close = [one for one in found if found[0].score - one.score <= _MAX_SCORE_GAP]
    texts = [question.reranker_input(evidence) for evidence in close]
    logits = reranker.logits(question.text, texts) if reranker else [0.0] * len(close)
    signals = [_signals(question, close, logits, at) for at in range(len(close))]
    probabilities = softmax(np.array([combiner.logit(row) for row in signals])).tolist()
    prospects = map(Prospect, close, signals, probabilities)
    return tuple(sorted(prospects, key=lambda prospect: -prospect.probability))


def _signals(
    question: Question, found: Sequence[Evidence], logits: Sequence[float], at: int
) -> Signals:
    hit, query = found[at], question.retrieval.query
    neighbours = [row for row, other in enumerate(found) if row != at and _is_near(hit, other)]
    gaps = [found[0].score - other.score for other in found]
    return {
        "relevance": max(logits[at], _MIN_LOGIT),
        "similarity": hit.similarity,
        "lag": gaps[at],
        "coverage": query.coverage(f"{hit.files[0].label} {hit.passage.with_context}"),
        "neighbour": max((1 - gaps[row] / _MAX_SCORE_GAP for row in neighbours), default=0),
        "length": math.log(len(hit.passage.text) + 1),
        "row": hit.passage.sentences[-1].place.row is not None,
        "pointer": hit.passage.is_pointer,
    }


def _is_near(one: Evidence, other: Evidence) -> bool:
    gap = max(one.passage.start - other.passage.end, other.passage.start - one.passage.end)
    return one.files == other.files and gap < _MAX_DISTANCE
