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

_MAX_PASSAGES = 4
# How far a passage may fall behind the answer's own, and still be worth the reader's time.
_MAX_RELEVANCE_GAP = 4.0
_MAX_COVERAGE_GAP = 0.35
_MAX_NEIGHBOUR_GAP = (
    0.15  # For a sentence of the same document, where many share the subject's words.
)
_MARGIN = 4.0  # A rival span's margin must reach this, or be within this of the best span's.
_MIN_REFUTATION = 0.6


def contenders(
    inquiry: Inquiry, prospects: Sequence[Prospect], read_span: CandidateReader, best: Candidate
) -> list[Candidate]:
    """Read the answers of the passages that are nearly as relevant as the best."""
    found = (
        read_span(prospect)
        for prospect in prospects[:_MAX_PASSAGES]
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
    gap = _MAX_NEIGHBOUR_GAP if evidence.files == best.evidence.files else _MAX_COVERAGE_GAP
    least = query.coverage(best.sources[0].quote) - gap
    return (
        best.signals["relevance"] - prospect.signals["relevance"] <= _MAX_RELEVANCE_GAP
        and best.signals["coverage"] - prospect.signals["coverage"] <= _MAX_COVERAGE_GAP
        and any(query.coverage(text) >= least for text in evidence.passage.texts())
    )


def _differs(retrieval: Retrieval, models: Models, best: Candidate, other: Candidate) -> bool:
    """Tell whether two answers clash. Two leases don't, unless the question fails to say which it means."""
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
    return any(found.refutes >= _MIN_REFUTATION for found in models.checking.judge.judge(pairs))


def _stated(retrieval: Retrieval, candidate: Candidate) -> list[Stated]:
    evidence = candidate.evidence
    found = statements(evidence, stored_subject(retrieval.store, evidence.files[0]), [])
    return [row for row in found if row.sentence.start == candidate.sources[0].start]
