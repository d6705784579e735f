"""The arbiter: every answerer proposes, and one reply is chosen.

A wrong fact is far worse than a passage, and a passage is better than nothing. So the surest short
answer that reaches its kind's threshold is given, failing that the excerpt, and failing that none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from qarac.aliases import Progress
from qarac.answering import not_found
from qarac.answering.answerers import ANSWERERS
from qarac.answering.excerpts import MAX_EXCERPTS
from qarac.answering.inquiry import Inquiry, Proposal
from qarac.answering.models import Models
from qarac.answering.shortlist import DEPTH
from qarac.answering.understanding import understand
from qarac.arguments import checked_fraction
from qarac.errors import InputError
from qarac.results import Answer, DocumentAnswer, Source
from qarac.search.retrieval import Retrieval
from qarac.store.records import File

MAX_DOCUMENTS = 2000


def ask(inquiry: Inquiry) -> Answer:
    """Answer a question or decline, and attach the best excerpts either way."""
    if inquiry.min_confidence is not None:
        checked_fraction("minimum confidence", inquiry.min_confidence)
    question = inquiry.question
    proposed = proposals(inquiry)
    answer = _choice(inquiry, proposed) or not_found.answer(inquiry, proposed)
    notices = (*question.notices, *answer.notices, *question.retrieval.ranking(DEPTH).notices)
    return replace(answer, excerpts=_excerpts(inquiry, answer), notices=notices)


def ask_each(
    retrieval: Retrieval, models: Models, min_confidence: float | None, progress: Progress
) -> list[DocumentAnswer]:
    """Put one question to each document alone, and return an answer for each file."""
    return [
        DocumentAnswer(path=str(file.path), answer=answer)
        for files, search in each_document(retrieval, progress)
        for answer in [ask(Inquiry(understand(search, models), models, min_confidence))]
        for file in files
    ]


def each_document(
    retrieval: Retrieval, progress: Progress
) -> Iterator[tuple[tuple[File, ...], Retrieval]]:
    """Yield each document's files, with the same search in it alone, reporting progress."""
    searches = retrieval.by_document()
    if len(searches) > MAX_DOCUMENTS:
        raise InputError(
            f"There are {len(searches):,} documents, and at most {MAX_DOCUMENTS:,} can be asked in "
            "turn. Choose some with `within`."
        )
    for done, search in enumerate(searches, 1):
        yield search
        progress(done, len(searches))


def proposals(inquiry: Inquiry) -> list[Proposal]:
    return [proposal for answerer in ANSWERERS for proposal in answerer(inquiry)]


def _choice(inquiry: Inquiry, proposed: Sequence[Proposal]) -> Answer | None:
    sure = [
        (confidence, proposal)
        for proposal in proposed
        if proposal.answer.text is not None
        for confidence in [inquiry.calibration[proposal.fit].confidence(proposal.signals)]
        if confidence >= inquiry.threshold(proposal.fit)
    ]
    doubted = {one.fit for one in proposed} - {one.fit for _, one in sure}
    if "excerpt" in doubted:  # A fact is no surer than the passage that it is cut from.
        sure = [pair for pair in sure if pair[1].fit != "fact"]
    if not sure:
        return None
    confidence, best = max(sure, key=lambda pair: _precedence(inquiry, *pair))
    return best.completed(replace(best.answer, confidence=confidence))


def _precedence(
    inquiry: Inquiry, confidence: float, proposal: Proposal
) -> tuple[bool, bool, float]:
    """Rank short answers above excerpts, and a likely inference above a fact from one of its premises."""
    is_likely = confidence >= inquiry.calibration[proposal.fit].threshold
    return proposal.answer.kind != "excerpt", proposal.answer.inferred and is_likely, confidence


def _excerpts(inquiry: Inquiry, answer: Answer) -> tuple[Source, ...]:
    """Return the excerpts to show, beginning with the one that holds the answer's source."""
    retrieval = inquiry.question.retrieval
    found = [window.cited(retrieval)[0] for window in inquiry.windows]
    if answer.sources:
        cited = answer.sources[0]
        found.sort(key=lambda excerpt: not _overlap(excerpt, cited))
        if answer.is_sentence:
            found = [cited, *(excerpt for excerpt in found if not _overlap(excerpt, cited))]
    return tuple(found[:MAX_EXCERPTS])


def _overlap(first: Source, second: Source) -> bool:
    return first.path == second.path and first.start < second.end and second.start < first.end
