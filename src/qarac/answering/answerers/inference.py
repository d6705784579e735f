"""Two-step answers: join two statements, and read the answer from their conclusion."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from heapq import nlargest

from qarac.answering.answerers import excerpt, facts
from qarac.answering.inquiry import Inquiry, Proposal
from qarac.checking.statements import is_statement
from qarac.results import Answer
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.store.records import Quotable
from qarac.text.lexicon import STOP_WORDS
from qarac.text.questions import answer_type, as_question
from qarac.text.words import stems

_LONGEST = 200  # Characters. The splicer learned from short statements.
# An excerpt answers, and needs no second step, with this share of the question's wording or, if it
# is more than one short statement, with this confidence.
_SURE = 0.8
_COMPLETE = 0.85
_PASSAGES = 8
_FIRST_STEPS = 2
_JOINED = 4
_TOGETHER = 0.45  # The least of the question's wording that two statements must hold between them.
_FOLLOWS = 0.3
_CUT = 0.15  # How much less of the question's wording a conclusion may hold, since splicing cuts words.


@dataclass(frozen=True)
class _Fact:
    text: str
    evidence: Evidence = field(compare=False)
    sentence: Quotable


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    if not _is_needed(inquiry):
        return
    retrieval = inquiry.question.retrieval
    coverage = inquiry.shortlist[0].signals["coverage"]
    asked = stems(" ".join([retrieval.query.text, *STOP_WORDS]))
    if not (pairs := _pairs(retrieval, asked, coverage)):
        return
    premises = [(one.text, other.text) for one, other in pairs]
    for pair, conclusion in zip(
        pairs, inquiry.models.reasoner.conclude(premises, _FOLLOWS), strict=True
    ):
        if conclusion.text and retrieval.query.coverage(conclusion.text) > coverage - _CUT:
            found = _read(inquiry, conclusion.text, conclusion.confidence, pair)
            if found and stems(found.answer.text or "") - asked:
                yield found


def _is_needed(inquiry: Inquiry) -> bool:
    if not (inquiry.infer and inquiry.models.can_check and inquiry.windows):
        return False
    if not facts.is_wanted(inquiry) or answer_type(inquiry.question.text) == "explanation":
        return False
    signals = excerpt.signals(inquiry)
    confidence = inquiry.calibration["excerpt"].confidence(signals)
    is_lone_statement = len(inquiry.windows[0].evidence.passage.text) <= _LONGEST
    return (confidence < _SURE or is_lone_statement) and signals["coverage"] < _COMPLETE


def _pairs(retrieval: Retrieval, asked: Set[str], to_beat: float) -> list[tuple[_Fact, _Fact]]:
    """Statements that share a word of their own, and hold more of the question together."""
    query = retrieval.query
    leading = list(_facts(retrieval))
    scores = {}
    for first in nlargest(_FIRST_STEPS, leading, key=lambda fact: query.coverage(fact.text)):
        held = stems(first.text)
        if not query.coverage(first.text) or not held - asked:
            continue
        # What the question still lacks, and what the first statement adds to it.
        onward = [word for word in query.text.split() if stems(word) - held]
        onward += [word for word in first.text.split() if stems(word) - asked]
        for second in dict.fromkeys([*_facts(retrieval.asking(" ".join(onward)[:1000])), *leading]):
            together = query.coverage(f"{first.text} {second.text}")
            alone = max(to_beat, query.coverage(first.text), query.coverage(second.text))
            bridge = held & stems(second.text) - asked
            if bridge and together > alone and together >= _TOGETHER:
                pair = (first, second) if first.text < second.text else (second, first)
                scores[pair] = together + len(bridge) / len(held - asked) / 4
    return nlargest(_JOINED, scores, key=scores.__getitem__)


def _facts(retrieval: Retrieval) -> Iterator[_Fact]:
    for evidence in retrieval.top(_PASSAGES):
        for sentence in () if evidence.is_foreign else evidence.passage.sentences:
            text = evidence.passage.between(sentence.start, sentence.end)
            if len(text) <= _LONGEST and is_statement(evidence.passage, sentence):
                yield _Fact(" ".join(text.split()), evidence, sentence)


def _read(
    inquiry: Inquiry, conclusion: str, follows: float, pair: tuple[_Fact, _Fact]
) -> Proposal | None:
    question, best = inquiry.question, inquiry.shortlist[0].signals
    span = inquiry.models.reader.read(as_question(question.text), conclusion)
    if span is None:
        return None
    (similarity,) = question.retrieval.similarities([conclusion])
    coverage = question.retrieval.query.coverage(conclusion)
    signals = {
        "margin": span.margin,
        "follows": follows,
        "similarity": similarity,
        "coverage": coverage,
        "gain": coverage - best["coverage"],
        "length": math.log(sum(len(fact.evidence.passage.text) for fact in pair)),
    }
    answer = Answer(
        text=conclusion[span.start : span.end],
        confidence=0.0,
        kind="inferred",
        sources=tuple(source for fact in pair for source in fact.evidence.cite([fact.sentence])),
        inferred=True,
        conclusion=conclusion,
    )
    return Proposal("inferred", answer, signals)
