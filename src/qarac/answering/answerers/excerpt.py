"""The default reply: the documents' own words, at the length that a person would read."""

import math
import re
from collections.abc import Iterator

import numpy as np

from qarac.answering.confidence import Signals
from qarac.answering.inquiry import Inquiry, Proposal
from qarac.results import Answer
from qarac.text.questions import answer_type, is_how_to, is_polar
from qarac.text.words import terms

_NAME = re.compile(r"(?<=\w )[A-Z]\w+")


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    retrieval = inquiry.question.retrieval
    if not inquiry.windows or retrieval.meets_another_language():
        return
    window = inquiry.windows[0]
    if _needs_computing(inquiry) and inquiry.min_confidence != 0:
        return
    sources = window.cited(retrieval)
    answer = Answer(text=sources[0].quote, confidence=0.0, kind="excerpt", sources=sources)
    yield Proposal("excerpt", answer, signals(inquiry))


def _needs_computing(inquiry: Inquiry) -> bool:
    """Tell whether quoting rows would mislead: as a total, or by standing in for the sheet asked about."""
    window, tables = inquiry.windows[0], inquiry.tables
    is_refused = tables.is_in_sheet and tables.answer.text is None
    has_rows = any(part.place.row is not None for part in window.evidence.passage.sentences)
    return window.centre.evidence.is_data or (is_refused and has_rows)


def signals(inquiry: Inquiry) -> Signals:
    """Describe the best excerpt for the regression that gives its confidence."""
    question, window = inquiry.question, inquiry.windows[0]
    query, evidence = question.retrieval.query, window.evidence
    text = f"{evidence.files[0].label} {evidence.passage.with_context}"
    missing = [name for name in _NAME.findall(query.text) if not _mentions(text, name)]
    return {
        "relevance": window.centre.signals["relevance"],
        "any_relevance": float(
            np.logaddexp.reduce([one.signals["relevance"] for one in inquiry.shortlist])
        ),
        "similarity": window.centre.signals["similarity"],
        "chance": window.probability,
        "coverage": query.coverage(text),
        "absent": query.absent,
        "name_missing": query.coverage(" ".join(missing)),
        "length": math.log(len(query.rarity) + 1),
        "named": bool(question.named),
        "how_to": is_how_to(question.text),
        "polar": is_polar(question.text),
        "specific": answer_type(question.text) in ("quantity", "time", "name"),
    }


def _mentions(text: str, name: str) -> bool:
    """Tell whether a text has a name or, if that is an abbreviation, words with those initials."""
    words = terms(text)
    initials = "".join(word[0] for word in words).upper()
    return set(words).issuperset(terms(name)) or (len(name) > 2 and name in initials)
