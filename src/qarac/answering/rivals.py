"""Answers from other sources that can't be true together with the best one."""

from collections.abc import Sequence

from qarac.answering.candidates import Candidate, coverage, leading, read
from qarac.answering.confidence import shipped
from qarac.answering.readers import Readers
from qarac.answering.wording import normalise
from qarac.consistency.statements import statements, stored_frame
from qarac.consistency.verifier import Statement
from qarac.results import Answer
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval

# How far a passage may fall behind the answer's own, and still be worth the reader's time.
_SCORE_LAG = 0.3
_COVERAGE_LAG = 0.35
_MARGIN = 4.0  # The reader must be this sure of a rival's span.
_INCOMPATIBLE = 0.6


def rivals(
    retrieval: Retrieval, readers: Readers, ranked: Sequence[tuple[float, Candidate]]
) -> tuple[Answer, ...]:
    """`ranked` has the candidates that were read so far, best first."""
    best = ranked[0][1]
    already = {candidate.evidence: candidate for _, candidate in ranked}
    found: dict[str, Answer] = {}
    for evidence in leading(retrieval):
        if evidence == best.evidence or not _is_close(retrieval, evidence, best):
            continue
        other = already.get(evidence) or read(retrieval, readers.spans, evidence)
        if other and other.signals.margin >= _MARGIN and _differs(retrieval, readers, best, other):
            earlier = found.get(normalise(other.text))
            found[normalise(other.text)] = Answer(
                text=other.text,
                confidence=earlier.confidence if earlier else shipped().confidence(other.signals),
                sources=(earlier.sources if earlier else ()) + other.sources,
            )
    return tuple(found.values())


def _is_close(retrieval: Retrieval, evidence: Evidence, best: Candidate) -> bool:
    return (
        best.evidence.score - evidence.score <= _SCORE_LAG
        and best.signals.coverage - coverage(retrieval, evidence) <= _COVERAGE_LAG
    )


def _differs(retrieval: Retrieval, readers: Readers, best: Candidate, other: Candidate) -> bool:
    """Two leases are no conflict, but a question that doesn't say which lease has two answers."""
    mine, theirs = (set(normalise(candidate.text).split()) for candidate in (best, other))
    if mine <= theirs or theirs <= mine:
        return False
    if other.signals.coverage >= best.signals.coverage and _is_as_direct(retrieval, best, other):
        said = " ".join(best.sources[0].quote.split())
        pairs = [(Statement(said), Statement(said.replace(best.text, other.text)))]
    else:
        first, second = (
            [
                row
                for row in statements(
                    candidate.evidence,
                    stored_frame(retrieval.store, candidate.evidence.files[0]),
                    [],
                )
                if row.sentence.start == candidate.sources[0].start
            ]
            for candidate in (best, other)
        )
        pairs = [
            (a.statement, b.statement) for a in first for b in second if not a.is_apart_from(b)
        ]
    return any(found.refutes >= _INCOMPATIBLE for found in readers.judges.verifier.judge(pairs))


def _is_as_direct(retrieval: Retrieval, best: Candidate, other: Candidate) -> bool:
    mine, theirs = (retrieval.query.coverage(found.sources[0].quote) for found in (best, other))
    return theirs >= mine > 0
