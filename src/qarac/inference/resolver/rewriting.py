"""Putting antecedents in the place of pronouns. No model is involved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from qarac.aliases import Span
from qarac.inference.resolver.words import is_possessive, opens_sentence
from qarac.text.lexicon import DETERMINERS, PRONOUNS

_CONTRACTION = re.compile(r"['’](re|ve|ll)\b")
_IN_FULL = {"re": " are", "ve": " have", "ll": " will"}
_NEVER_A_NAME = re.compile(f"{DETERMINERS}|{PRONOUNS}")


@dataclass(frozen=True, slots=True)
class Link:
    """A pronoun and what it refers to, each as (start, end) in the text."""

    pronoun: Span
    antecedent: Span
    confidence: float = 1.0


def rewrite(text: str, links: Sequence[Link], within: Span | None = None) -> str:
    """Replace each linked pronoun, even inside an antecedent: "his father" becomes "Tom's father".

    Args:
        text: The text that the links' spans are in.
        links: The pronouns to replace. Of two links for one pronoun, the more confident wins.
        within: The (start, end) of the only part to return. The default is the whole text.
    """
    start, end = within or (0, len(text))
    pieces = []
    for link in sorted(links, key=lambda link: (link.pronoun, -link.confidence)):
        first, last = link.pronoun
        if start <= first and last <= end and not _overlap(link.pronoun, link.antecedent):
            others = [other for other in links if other.pronoun != link.pronoun]
            pieces += [text[start:first], _replacement(text, link, others)]
            start = last
            if contraction := _CONTRACTION.match(text, last, end):
                pieces.append(_IN_FULL[contraction[1]])
                start = contraction.end()
    return "".join([*pieces, text[start:end]])


def _replacement(text: str, link: Link, others: Sequence[Link]) -> str:
    pronoun = text[slice(*link.pronoun)]
    first, *rest = rewrite(text, others, link.antecedent).split()
    if _capital_by_position(text, link.antecedent[0], first, rest):
        first = first.lower()
    if rest and first in ("a", "an"):
        first = "the"
    if pronoun.istitle() and first.islower():
        first = first[0].upper() + first[1:]
    phrase = " ".join([first, *rest])
    if not is_possessive(text, link.pronoun):
        return phrase
    plural = pronoun.lower().startswith("their")
    return f"{phrase}'" if plural and phrase.endswith("s") else f"{phrase}'s"


def _capital_by_position(text: str, start: int, first: str, rest: Sequence[str]) -> bool:
    """Whether a phrase's first word would be in lower case anywhere but at the start of a sentence."""
    if not first.istitle() or not opens_sentence(text, start):
        return False
    if _NEVER_A_NAME.fullmatch(first.lower()):
        return True
    in_lower_case = re.search(rf"\b{re.escape(first.lower())}\b", text)
    return bool(in_lower_case) and all(word.islower() for word in rest)


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
