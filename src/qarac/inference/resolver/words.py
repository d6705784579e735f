"""Finds third-person pronouns, and compares the forms of a name."""

import re

from qarac.aliases import Span
from qarac.text.lexicon import FUNCTION_WORDS, PRONOUNS, any_of

_PRONOUN = re.compile(rf"(?<![\w/-])(?:{PRONOUNS})(?![\w/-])", re.IGNORECASE)
_SENTENCE_GAP = re.compile(r"(?:^|[.!?:][\"'”’)\]]*\s|\n|[\"“‘`])[\s(\[*•-]*$")
_POSSESSED = re.compile(rf"\s+(?!(?:{any_of(FUNCTION_WORDS)})(?![\w-]))[\"“`$]*\w")
_ARTICLES = {"a", "an", "the"}
_MAX_GAP = 16  # characters


def pronoun_spans(text: str) -> list[Span]:
    """Find the third-person pronouns, except those whose capitals make them a name: IT, Let It Be."""
    return [
        match.span()
        for match in _PRONOUN.finditer(text)
        if match[0].islower() or (match[0].istitle() and opens_sentence(text, match.start()))
    ]


def opens_sentence(text: str, start: int) -> bool:
    return bool(_SENTENCE_GAP.search(text, max(0, start - _MAX_GAP), start))


def is_possessive(text: str, pronoun: Span) -> bool:
    """Tell whether a pronoun is possessive. "Her" is when a content word follows it."""
    word = text[slice(*pronoun)].lower()
    if word == "her":
        return bool(_POSSESSED.match(text, pronoun[1]))
    return word in ("his", "hers", "its", "their", "theirs")


def same_name(first: str, second: str) -> bool:
    """Whether one phrase has all the words of the other, as Ada Lovelace has those of Lovelace."""
    shorter, longer = sorted(
        (set(re.findall(r"\w+", phrase.lower())) - _ARTICLES for phrase in (first, second)), key=len
    )
    return bool(shorter) and shorter <= longer
