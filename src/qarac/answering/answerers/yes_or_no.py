"""A yes or a no, from checking the question as a claim against the passages that best answer it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from qarac.answering.confidence import Signals
from qarac.answering.inquiry import Inquiry, Proposal
from qarac.checking.checking import Finding, findings_in, sides
from qarac.results import Answer, Source
from qarac.text.questions import is_personal, is_polar

_THRESHOLD = 0.5
_MAX_PASSAGES = 3
_MIN_PROBABILITY = 0.1
_CONDITION = re.compile(r"(?i)\b(?:if|unless|except|only|provided|but|however|subject to)\b")


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    """Propose "yes", "no" or both. Where sources differ, each side has the other as its alternative."""
    question = inquiry.question
    if not (is_polar(question.text) and inquiry.models.can_check):
        return
    best = inquiry.shortlist[:_MAX_PASSAGES]
    likely = [prospect.evidence for prospect in best if prospect.probability >= _MIN_PROBABILITY]
    found = findings_in(question.retrieval, likely, inquiry.models.checking, question.text)
    threshold = min(_THRESHOLD, inquiry.threshold("yes_no"))
    proposals = [
        Proposal(
            "yes_no",
            Answer(text=text, confidence=0.0, kind="yes_no", sources=side.sources),
            _signals(inquiry, found, side.sources[0], side.confidence, text),
        )
        for text, side in zip(("yes", "no"), sides(found, threshold, threshold), strict=True)
        if side.sources
    ]
    for proposal in proposals:
        others = [other for other in proposals if other is not proposal]
        yield replace(proposal, completed=partial(_with_opposite, inquiry, others))


def _with_opposite(inquiry: Inquiry, others: Sequence[Proposal], answer: Answer) -> Answer:
    fit = inquiry.calibration["yes_no"]
    rated = (replace(one.answer, confidence=fit.confidence(one.signals)) for one in others)
    return replace(answer, alternatives=tuple(rated))


def _signals(
    inquiry: Inquiry, found: Sequence[Finding], source: Source, verdict: float, text: str
) -> Signals:
    row = next(row for row, _ in found if source in row.sources)
    prospect = next(one for one in inquiry.shortlist if one.evidence == row.evidence)
    query = inquiry.question.retrieval.query
    return {
        "verdict": -math.log(1.01 - verdict),
        "no": text == "no",
        "relevance": prospect.signals["relevance"],
        "chance": prospect.probability,
        "direct": query.coverage(" ".join([*row.statement.context, row.statement.text])),
        "length": math.log(len(source.quote)),
        "conditional": bool(_CONDITION.search(source.quote)),
        "personal": is_personal(inquiry.question.text),
    }
