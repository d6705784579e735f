"""The reply when nothing is sure enough: what came closest, and what wasn't searched."""

from collections.abc import Collection, Sequence

from qarac.answering.inquiry import Inquiry, Proposal
from qarac.results import Answer
from qarac.store.records import File

_MAX_NEAREST = 3


def answer(inquiry: Inquiry, proposed: Sequence[Proposal]) -> Answer:
    retrieval, named = inquiry.question.retrieval, inquiry.question.named
    refusals = [proposal.answer for proposal in proposed if proposal.answer.text is None]
    reasons = [refusal.reason for refusal in refusals if refusal.reason]
    if named:
        reasons.append(f"The question names {_listed(named)}, so nothing else was searched.")
    notices = [notice for refusal in refusals for notice in refusal.notices]
    if retrieval.allowed is None and (skipped := [f for f in retrieval.files() if f.problem]):
        notices.append(f"{_listed(skipped)} could not be read. `qarac status` says why.")
    best = [prospect.evidence for prospect in inquiry.shortlist]
    nearest = list(dict.fromkeys([*best, *retrieval.top(_MAX_NEAREST)]))[:_MAX_NEAREST]
    return Answer(
        text=None,
        confidence=0.0,
        nearest=tuple(map(retrieval.hit, nearest)),
        reason=reasons[0] if reasons else None,
        notices=tuple(notices),
    )


def _listed(files: Collection[File]) -> str:
    first, more = min(file.path.name for file in files), len(files) - 1
    return f"{first} and {more:,} other file{'s' * (more > 1)}" if more else first
