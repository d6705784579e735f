"""Abbreviations that the documents define, as in "non-maintainer upload (NMU)".

A question that has one form is given the other too, unless the documents seldom use that.
Long forms are found as in Schwartz and Hearst (2003).
"""

import re
from collections.abc import Iterator

from qarac.search.retrieval import Retrieval
from qarac.text.lexicon import STOP_WORDS
from qarac.text.words import terms

_WORD = re.compile(r"[A-Za-z]+")
_DEFINITION = re.compile(r"\((?:the |or )?[\"“]?([A-Z][A-Za-z]{0,4}[A-Z])s?[\"”]?\)")
_LETTERS = range(2, 7)
_MAX_WORDS = 30
_MAX_PASSAGES = 6
_MAX_COUNT = 200


def with_both_forms(question: str, search: Retrieval) -> str:
    words = _WORD.findall(question)[:_MAX_WORDS]
    shorts = {
        word.upper()
        for word in words
        if len(word) in _LETTERS and (word.isupper() or not search.model.knows_word(word.lower()))
    }
    content_words = [word for word in words if word.lower() not in STOP_WORDS]
    initials = {
        "".join(word[0] for word in content_words[start : start + length]).upper()
        for length in _LETTERS[:3]
        for start in range(len(content_words) - length + 1)
    }
    asked = f" {' '.join(terms(question))} "
    added = []
    for short in sorted(shorts | initials):
        if long := next(_long_forms(short, search), None):
            is_spelt_out = f" {' '.join(terms(long))} " in asked
            had, other = (long, short) if is_spelt_out else (short, long)
            if is_spelt_out != (short in shorts) and 2 * _uses(other, search) >= _uses(had, search):
                added.append(other)
    return f"{question} ({', '.join(added)})" if added else question


def _uses(words: str, search: Retrieval) -> int:
    return search.store.frequency(tuple(terms(words)), _MAX_COUNT)


def _long_forms(short: str, search: Retrieval) -> Iterator[str]:
    if short.lower() in STOP_WORDS or not search.store.frequency(tuple(terms(short)), 1):
        return
    for closing in (")", '")', "”)"):
        for number in search.store.containing(short + closing, _MAX_PASSAGES, search.scope):
            text = search.store.passage(number)[1].text
            for defined in _DEFINITION.finditer(text):
                before = text[: defined.start()].split()[-2 * len(short) :]
                if defined[1].upper() == short and (long := _long_form(short, " ".join(before))):
                    yield long


def _long_form(short: str, before: str) -> str | None:
    """Find the shortest ending of `before` that has the letters in order, the first at a word's start."""
    letters = ".*?".join(short)
    starts = [word.start() for word in _WORD.finditer(before)]
    endings = (before[start:] for start in reversed(starts))
    long = next((one for one in endings if re.match(letters, one, re.IGNORECASE)), "")
    return long if len(long) > 2 * len(short) else None
