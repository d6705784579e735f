"""Proposes a few words of a passage, where the question asks for no more."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from qarac.answering.answerers.rivals import CandidateReader, contenders, rivals
from qarac.answering.answerers.spans import Candidate, read
from qarac.answering.inquiry import Inquiry, Proposal
from qarac.answering.shortlist import Prospect
from qarac.results import Answer
from qarac.text.questions import answer_type, is_how_to, is_polar
from qarac.text.words import normalise

_MAX_PASSAGES = 3
_MIN_PROBABILITY = 0.08
_STOP_CONFIDENCE = 0.8  # No further passage is read after a fact with this confidence.
_NO_VERIFIER = (
    "This pack has no verifier or model of steps, so it shows no rival answers or procedures."
)


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    if not is_wanted(inquiry):
        return
    read_span = cache(partial(_permitted_span, inquiry))
    found: list[Candidate] = []
    for at, prospect in enumerate(_readable(inquiry)[:_MAX_PASSAGES]):
        if at and prospect.probability < _MIN_PROBABILITY:
            break
        if candidate := read_span(prospect):
            found.append(candidate)
            text, sources = candidate.text, candidate.sources
            answer = Answer(text=text, confidence=0.0, kind="fact", sources=sources)
            completed = partial(_with_others, inquiry, read_span, found, candidate)
            yield Proposal("fact", answer, candidate.signals, completed)
            if inquiry.calibration["fact"].confidence(candidate.signals) >= _STOP_CONFIDENCE:
                break


def is_wanted(inquiry: Inquiry) -> bool:
    text = inquiry.question.text
    if answer_type(text) == "keywords" and inquiry.min_confidence != 0:
        return False
    return not (inquiry.question.retrieval.query.is_foreign or is_polar(text) or is_how_to(text))


def _readable(inquiry: Inquiry) -> list[Prospect]:
    return [one for one in inquiry.shortlist if inquiry.tables.readable(one.evidence)]


def _permitted_span(inquiry: Inquiry, prospect: Prospect) -> Candidate | None:
    found = read(inquiry, prospect)
    parts = inquiry.tables.readable(prospect.evidence)
    return found if found and any(found.text in part for part in parts) else None


def _with_others(
    inquiry: Inquiry,
    read_span: CandidateReader,
    earlier: Sequence[Candidate],
    best: Candidate,
    answer: Answer,
) -> Answer:
    """Add to an answer every source that agrees, and the answers that can't be true together with it."""
    others = contenders(inquiry, _readable(inquiry), read_span, best)
    agreeing = (
        source
        for other in [best, *earlier, *others]
        if normalise(other.text) == normalise(best.text)
        and (other is best or other.signals["margin"] > 0)
        for source in other.sources
    )
    can_check = inquiry.models.can_check
    return replace(
        answer,
        sources=tuple(dict.fromkeys(agreeing)),
        alternatives=rivals(inquiry, best, others) if can_check else (),
        notices=() if can_check else (_NO_VERIFIER,),
    )
