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

_MAX_LENGTH = 200  # Characters. The splicer learned from short statements.
# An excerpt answers, and needs no second step, with this share of the question's wording or, if it
# is more than one short statement, with this confidence.
_ENOUGH_CONFIDENCE = 0.8
_ENOUGH_COVERAGE = 0.85
_MAX_PASSAGES = 8
_FIRST_STEPS = 2
_MAX_PAIRS = 4
_MIN_COVERAGE = (
    0.45  # The least of the question's wording that two statements must hold between them.
)
_FOLLOWS_THRESHOLD = 0.3
_MAX_LOSS = (
    0.15  # How much less of the question's wording a conclusion may hold, as splicing cuts words.
)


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
    premises = [(first.text, second.text) for first, second in pairs]
    conclusions = inquiry.models.reasoner.conclude(premises, _FOLLOWS_THRESHOLD)
    for pair, conclusion in zip(pairs, conclusions, strict=True):
        if conclusion.text and retrieval.query.coverage(conclusion.text) > coverage - _MAX_LOSS:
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
    is_lone_statement = len(inquiry.windows[0].evidence.passage.text) <= _MAX_LENGTH
    return (confidence < _ENOUGH_CONFIDENCE or is_lone_statement) and signals[
        "coverage"
    ] < _ENOUGH_COVERAGE


def _pairs(retrieval: Retrieval, asked: Set[str], to_beat: float) -> list[tuple[_Fact, _Fact]]:
    """Find pairs of statements that share a word not in the question, and cover more of it together."""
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
            if bridge and together > alone and together >= _MIN_COVERAGE:
                pair = (first, second) if first.text < second.text else (second, first)
                scores[pair] = together + len(bridge) / len(held - asked) / 4
    return nlargest(_MAX_PAIRS, scores, key=scores.__getitem__)


def _facts(retrieval: Retrieval) -> Iterator[_Fact]:
    for evidence in retrieval.top(_MAX_PASSAGES):
        for sentence in () if evidence.is_foreign else evidence.passage.sentences:
            text = evidence.passage.between(sentence.start, sentence.end)
            if len(text) <= _MAX_LENGTH and is_statement(evidence.passage, sentence):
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
