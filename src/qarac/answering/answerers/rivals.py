"""Answers from other sources that can't be true together with the best one."""

from collections.abc import Callable, Sequence

from qarac.answering.answerers.spans import Candidate
from qarac.answering.inquiry import Inquiry
from qarac.answering.models import Models
from qarac.answering.shortlist import Prospect
from qarac.checking.judge import Statement
from qarac.checking.statements import Stated, statements, stored_subject
from qarac.results import Answer
from qarac.search.retrieval import Retrieval
from qarac.text.words import normalise

CandidateReader = Callable[[Prospect], Candidate | None]

_PASSAGES = 4
# How far a passage may fall behind the answer's own, and still be worth the reader's time.
_RELEVANCE_LAG = 4.0
_COVERAGE_LAG = 0.35
_NEIGHBOUR_LAG = 0.15  # For a sentence of the same document, where many share the subject's words.
_MARGIN = 4.0  # The reader must be this sure of a rival's span, or no more than this less than of the best.
_INCOMPATIBLE = 0.6


def contenders(
    inquiry: Inquiry, prospects: Sequence[Prospect], reading: CandidateReader, best: Candidate
) -> list[Candidate]:
    """The answers of passages that are nearly as apt as the best."""
    found = (
        reading(prospect)
        for prospect in prospects[:_PASSAGES]
        if prospect.evidence != best.evidence and _is_close(inquiry, best, prospect)
    )
    return list(filter(None, found))


def rivals(inquiry: Inquiry, best: Candidate, others: Sequence[Candidate]) -> tuple[Answer, ...]:
    found: dict[str, Answer] = {}
    for other in others:
        if other.signals["margin"] < min(_MARGIN, best.signals["margin"] - _MARGIN):
            continue
        if _differs(inquiry.question.retrieval, inquiry.models, best, other):
            earlier = found.get(normalise(other.text))
            confidence = inquiry.calibration["fact"].confidence(other.signals)
            found[normalise(other.text)] = Answer(
                text=other.text,
                confidence=earlier.confidence if earlier else confidence,
                kind="fact",
                sources=(earlier.sources if earlier else ()) + other.sources,
            )
    return tuple(found.values())


def _is_close(inquiry: Inquiry, best: Candidate, prospect: Prospect) -> bool:
    query, evidence = inquiry.question.retrieval.query, prospect.evidence
    lag = _NEIGHBOUR_LAG if evidence.files == best.evidence.files else _COVERAGE_LAG
    least = query.coverage(best.sources[0].quote) - lag
    return (
        best.signals["relevance"] - prospect.signals["relevance"] <= _RELEVANCE_LAG
        and best.signals["coverage"] - prospect.signals["coverage"] <= _COVERAGE_LAG
        and any(query.coverage(text) >= least for text in evidence.passage.texts())
    )


def _differs(retrieval: Retrieval, models: Models, best: Candidate, other: Candidate) -> bool:
    """Two leases are no conflict, but a question that doesn't say which lease has two answers."""
    words = [set(normalise(candidate.text).split()) for candidate in (best, other)]
    if words[0] <= words[1] or words[1] <= words[0]:
        return False
    direct = [retrieval.query.coverage(candidate.sources[0].quote) for candidate in (best, other)]
    if other.signals["coverage"] >= best.signals["coverage"] and direct[1] >= direct[0] > 0:
        said = " ".join(best.sources[0].quote.split())
        pairs = [(Statement(said), Statement(said.replace(best.text, other.text)))]
    else:
        pairs = [
            (first.statement, second.statement)
            for first in _stated(retrieval, best)
            for second in _stated(retrieval, other)
            if not first.is_apart_from(second)
        ]
    return any(found.refutes >= _INCOMPATIBLE for found in models.checkers.judge.judge(pairs))


def _stated(retrieval: Retrieval, candidate: Candidate) -> list[Stated]:
    evidence = candidate.evidence
    found = statements(evidence, stored_subject(retrieval.store, evidence.files[0]), [])
    return [row for row in found if row.sentence.start == candidate.sources[0].start]
