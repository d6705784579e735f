"""Where the reader doesn't know the language, the answer is the best whole sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qarac.answering.inquiry import Inquiry, Proposal
from qarac.results import Answer, Source
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval

NOTICE = "The reader knows only English, so this is the best whole sentence, not a short answer."

_MAX_PASSAGES = 4
_WEIGHT = 0.3  # The passage's share of a sentence's relevance.


class Sentence(NamedTuple):
    relevance: float
    sources: tuple[Source, ...]


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    retrieval = inquiry.question.retrieval
    if not retrieval.meets_another_language():
        return
    if sentences := _sentences(retrieval, retrieval.top(_MAX_PASSAGES)):
        best = max(sentences, key=lambda sentence: sentence.relevance)
        answer = Answer(
            text=" ".join(best.sources[0].quote.split()),
            confidence=0.0,
            kind="excerpt",
            sources=best.sources,
            is_sentence=True,
            notices=(NOTICE,),
        )
        yield Proposal("sentence", answer, {"relevance": best.relevance})


def _sentences(retrieval: Retrieval, passages: Sequence[Evidence]) -> list[Sentence]:
    """Score each sentence, except headings and rows, whose figure must never pass for a total."""
    cited = [
        (evidence, sources)
        for evidence in passages
        for sources in (evidence.cite([sentence]) for sentence in evidence.passage.sentences)
        if sources[0].quote != sources[0].heading and sources[0].row is None
    ]
    relevances = retrieval.relevances([sources[0].quote for _, sources in cited])
    return [
        Sentence((1 - _WEIGHT) * score + _WEIGHT * min(score * 2, hit.similarity), sources)
        for score, (hit, sources) in zip(relevances, cited, strict=True)
    ]
