"""The reader's span of one passage, with the signals that say how far to trust it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from qarac.answering.confidence import Signals
from qarac.answering.inquiry import Inquiry
from qarac.answering.shortlist import Prospect
from qarac.documents import Kind
from qarac.inference import AnswerSpan
from qarac.inference.resolver.genders import has_he_or_she, swapped
from qarac.results import Source
from qarac.search.evidence import Evidence
from qarac.store.records import Passage, Quotable
from qarac.text import questions as forms
from qarac.text.dates import MONTHS
from qarac.text.lexicon import PRONOUNS
from qarac.text.numbers import numbers
from qarac.text.words import content_stems, normalise, stems

_DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_MONTHS = "|".join(month for month in MONTHS if month != "may")
_TIMES = "second|minute|hour|day|week|month|year|centur|annual|daily|before|after|during|when|upon"
_EXPECTED = {
    "quantity": re.compile(rf"(?i)\d|\b(?:half|quarter|{_TIMES})"),
    "time": re.compile(rf"(?i)\d|\b(?:{_DAYS}|{_MONTHS}|{_TIMES})"),
}
_ASKED_TYPES = [name for name in forms.TYPES if name not in ("thing", "keywords")]
_CALENDAR = [re.compile(rf"\b({names})s?\b") for names in (_DAYS, _MONTHS)]
_REFERENCE = re.compile(r"(?i)(?:\[|\b(?:page|p\.|section|clause|chapter|article|figure|table) )$")
_LABEL = re.compile(r"(?i)(?:(?:section|clause|article|chapter|page) )?\(?[\d.]+\)?(?:\(\w+\))*")
_SYMBOLS = re.compile(r"(?<!\S)[$<>*&|!#@%=~^]{2,}")
_FIGURE = re.compile(r"\d[\d,.]*")
_NAME_GOES_ON = re.compile(r"[-_/.]?\w")
_MIN_MARGIN, _MAX_MARGIN = -10.0, 18.0  # Below the first, the reader is sure of no answer.


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    sources: tuple[Source, ...]
    signals: Signals
    evidence: Evidence


def read(inquiry: Inquiry, prospect: Prospect) -> Candidate | None:
    """Read the best span of one passage, if the passage is in English and the span could be a fact."""
    evidence, question = prospect.evidence, inquiry.question.text
    if evidence.is_foreign:
        return None
    passage = evidence.passage
    prefix = f"{passage.context}\n" if passage.context else ""
    # The reader learned from unbroken paragraphs. One space for one break keeps the offsets.
    text = (prefix + passage.text.rstrip()).replace("\n", " ")
    span = inquiry.models.reader.read(forms.as_question(question), text, skip=len(prefix))
    if span is None or (span.margin < _MIN_MARGIN and inquiry.min_confidence != 0):
        return None
    start, end = (offset - len(prefix) + passage.start for offset in (span.start, span.end))
    sentences = [one for one in passage.sentences if one.start < end and one.end > start]
    if not sentences:
        return None
    start, end = max(start, sentences[0].start), min(end, sentences[-1].end)
    words, sources = " ".join(passage.between(start, end).split()), evidence.cite(sentences)
    may_be_swayed = forms.answer_type(question) == "name" and has_he_or_she(sources[0].quote)
    steady = _whatever_the_gender(inquiry, text, len(prefix), span) if may_be_swayed else span
    is_sound = (
        steady is not None
        and not re.fullmatch(PRONOUNS, words.lower())
        and not _is_apparatus(passage, sentences, start, end)
        and not _is_of_another_day(question, sources[0].quote)
        and all(symbol in passage.with_context for symbol in _SYMBOLS.findall(question))
        and content_stems(words) - stems(question)
    )
    if not is_sound and not (inquiry.min_confidence == 0 or _offers_choice(question)):
        return None
    signals = _signals(inquiry, prospect, steady or span, words, sentences)
    return Candidate(words, sources, signals, evidence)


def _whatever_the_gender(
    inquiry: Inquiry, text: str, skip: int, span: AnswerSpan
) -> AnswerSpan | None:
    """Read the passage again with its genders swapped, and keep the less sure of the two readings.

    Return None if they differ, since the reader has then resolved a pronoun by stereotype.
    """
    question, mirror = swapped(forms.as_question(inquiry.question.text)), swapped(text)
    other = inquiry.models.reader.read(question, mirror, skip=len(swapped(text, skip)))
    words = normalise(swapped(text[span.start : span.end]))
    if other is None or normalise(mirror[other.start : other.end]) != words:
        return None
    return span._replace(
        margin=min(span.margin, other.margin), certainty=min(span.certainty, other.certainty)
    )


def _is_mistyped(answer: str, answer_type: str) -> bool:
    is_number = answer_type == "quantity" and any(numbers(answer))
    return answer_type in _EXPECTED and not (is_number or _EXPECTED[answer_type].search(answer))


def _offers_choice(question: str) -> bool:
    """Tell whether a question lists alternatives, so that its own words may be the answer."""
    return " or " in question


def _is_apparatus(passage: Passage, sentences: Sequence[Quotable], start: int, end: int) -> bool:
    """Whether a span is a heading, a clause's or page's number, or part of a longer name."""
    first = sentences[0]
    if first.kind in (Kind.HEADING, Kind.POINTER):
        return True
    before, after = passage.between(first.start, start), passage.between(end, sentences[-1].end)
    if _LABEL.fullmatch(words := passage.between(start, end)):
        is_numbering = not before and first.opens and "." in words + after[:1] and len(after) > 1
        if is_numbering or words[0].isalpha() or _REFERENCE.search(before):
            return True
    return before.endswith("_") or (after[:1] in "_." and bool(_NAME_GOES_ON.match(after)))


def _is_of_another_day(question: str, sentence: str) -> bool:
    named = (
        [set(names.findall(text.lower())) for text in (question, sentence)] for names in _CALENDAR
    )
    return any(asked and stated and asked.isdisjoint(stated) for asked, stated in named)


def _has_rival_figures(words: str, sentence: str) -> bool:
    """Whether the answer is one of several figures in its sentence."""
    return 0 < len(_FIGURE.findall(words)) < len(_FIGURE.findall(sentence))


def _signals(
    inquiry: Inquiry, prospect: Prospect, span: AnswerSpan, text: str, sentences: Sequence[Quotable]
) -> Signals:
    question, passage = inquiry.question.text, prospect.evidence.passage
    query, wanted = inquiry.question.retrieval.query, forms.answer_type(question)
    has_figure = bool(_FIGURE.search(text))
    if wanted == "definition" and has_figure:  # "What is the rent?" has only the form of one.
        wanted = "quantity"
    stated = passage.between(sentences[0].start, sentences[-1].end)
    logit = inquiry.models.reranker.logits(question, [stated])[0] if inquiry.is_reranked else 0.0
    return {
        "margin": min(span.margin, _MAX_MARGIN),
        "certainty": span.certainty,
        "relevance": prospect.signals["relevance"],
        "own_relevance": logit,
        "chance": prospect.probability,
        "similarity": prospect.signals["similarity"],
        "coverage": prospect.signals["coverage"],
        "direct": query.coverage(f"{passage.context} {stated}"),
        "contested": _has_rival_figures(text, stated),
        "mistyped": _is_mistyped(text, wanted),
        "figure": has_figure,
        "outside_prose": sentences[0].kind in (Kind.CODE, Kind.TERM, Kind.ROW),
        "in_section": bool(sentences[0].place.section),
        **{f"asks_{name}": name == wanted for name in _ASKED_TYPES},
    }
