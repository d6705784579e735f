"""Chooses among candidate answers, or declines."""

from collections.abc import Iterable
from itertools import islice

from qarac.answering.candidates import Candidate, candidates
from qarac.answering.confidence import Calibration, shipped
from qarac.answering.wording import normalise
from qarac.errors import InputError
from qarac.results import Answer
from qarac.runtime.span_reader import SpanReader
from qarac.search.retrieval import Retrieval

_SURE = 0.6  # No further passage is read after an answer with this confidence.
_NEAREST = 3


def ask(retrieval: Retrieval, reader: SpanReader, min_confidence: float | None = None) -> Answer:
    calibration = shipped()
    threshold = calibration.threshold if min_confidence is None else min_confidence
    if not 0 <= threshold <= 1:
        raise InputError(f"The minimum confidence must be from 0 to 1, not {threshold}")

    ranked = weigh(candidates(retrieval, reader), calibration, enough=max(_SURE, threshold))
    if not ranked or ranked[0][0] < threshold:
        nearest = tuple(map(retrieval.hit, islice(retrieval.evidence(), _NEAREST)))
        return Answer(text=None, confidence=0.0, nearest=nearest, notices=retrieval.notices())

    confidence, best = ranked[0]
    agreeing = (
        source
        for chance, other in ranked
        if chance >= threshold and normalise(other.text) == normalise(best.text)
        for source in other.sources
    )
    return Answer(
        text=best.text, confidence=confidence, sources=tuple(agreeing), notices=retrieval.notices()
    )


def weigh(
    found: Iterable[Candidate], calibration: Calibration, enough: float = _SURE
) -> list[tuple[float, Candidate]]:
    """Candidates with their confidence, best first. Stops drawing them once one is sure enough."""
    weighed = []
    for candidate in found:
        weighed.append((calibration.confidence(candidate.signals), candidate))
        if weighed[-1][0] >= enough:
            break
    return sorted(weighed, key=lambda pair: -pair[0])
