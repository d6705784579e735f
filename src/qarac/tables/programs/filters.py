"""A condition that a question may be asking for, and those that come from the values that it names."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from qarac.tables.cells.columns import NO, YES
from qarac.tables.programs.parts import Links, Part
from qarac.tables.programs.selections import Between, Condition, Is, Selection

_MOST_JOINED = 4
_MOST_UNIONS = 6


class Filter(NamedTuple):
    """A condition, the words that it accounts for, and how many rows meet it."""

    condition: Condition
    words: frozenset[int]
    part: Part
    matched: int

    @property
    def fit(self) -> str:
        """How the words name the cells: as "whole" values, say, or as a "year"."""
        return self.part.traits[0]


def make(
    links: Links, condition: Condition, role: str, words: Iterable[int], *traits: str
) -> Filter:
    words, matched = frozenset(words), Selection((condition,)).size(links.frame)
    traits += (f"rows {links.size(matched)}", f"words {min(len(words), 3)}")
    if any(words & links.headings[column].words for column in links.named):
        traits += ("names a column",)
    if any(words < set(other.words) for other in links.mentions):
        traits += ("inside a value",)
    part = links.part(role, condition.column, *traits, near=words)
    return Filter(condition, words, part._replace(words=words), matched)


def values(links: Links) -> Iterator[Filter]:
    for words, column, codes, fit, share in links.mentions:
        traits = [fit, f"share {int(share * 3)}", f"values {min(len(codes), 3)}"]
        if any(other.words == words and other.fit == "whole" != fit for other in links.mentions):
            traits.append("whole elsewhere")
        yield make(links, Is(column, codes), "is", words, *traits)


def unions(links: Links, found: Sequence[Filter]) -> Iterator[Filter]:
    """In "for Acme and Globex", a row has either of two values."""
    for column in links.columns:
        own = [one for one in found if one.condition.column == column]
        codes = {one: _codes(links, column, one.condition) for one in own} if len(own) > 1 else {}
        for size in range(2, _MOST_JOINED + 1):
            apart = (
                group
                for group in combinations(codes, size)
                if not any(
                    a.words & b.words or codes[a] & codes[b] for a, b in combinations(group, 2)
                )
            )
            for group in islice(apart, _MOST_UNIONS):
                either = Is(column, frozenset(code for one in group for code in codes[one]))
                words = (at for one in group for at in one.words)
                yield make(links, either, "either", words, f"of {size}")


def _codes(links: Links, column: int, condition: Condition) -> frozenset[int]:
    if isinstance(condition, Is):
        return condition.codes
    codes = links.frame.columns[column].codes
    rows = Selection((condition,)).rows(links.frame)
    return frozenset(code for row in rows if (code := codes[row]) is not None)


def negations(links: Links, found: Sequence[Filter]) -> Iterator[Filter]:
    cues = [words.start for words in links.question.cues.get("negation", ())]
    for one in found:
        gaps = [min(one.words) - cue for cue in cues if cue < min(one.words)]
        if isinstance(one.condition, Is) and gaps:
            denied = replace(one.condition, negated=True)
            yield make(links, denied, "not", one.words, one.fit, f"after cue {min(*gaps, 5)}")


def flags(links: Links) -> Iterator[Filter]:
    """Where Paid is a column of yes and no, "paid" and "unpaid" are its values."""
    for at in (at for at in links.columns if links.frame.columns[at].is_flag):
        column, named = links.frame.columns[at], links.headings[at].words
        opposites = [prefix + column.name.lower().strip("?") for prefix in ("un", "in", "non")]
        denied = {
            n for n, word in enumerate(links.question.words) if word.text.lower() in opposites
        }
        yes, no = (
            frozenset(code for code, text in column.values.items() if text.lower() in words)
            for words in (YES, NO)
        )
        if yes and named and not denied:
            yield make(links, Is(at, yes), "flag", named, f"denial {links.has('negation')}")
        if denied or (named and links.has("negation")):
            yield make(links, Is(at, yes or no, negated=bool(yes)), "not flag", denied or named)


def presences(links: Links) -> Iterator[Filter]:
    """ "With notes" and "no wins": whether a named column's cell has anything in it."""
    for at in links.named:
        column, named = links.frame.columns[at], links.headings[at].words
        pairs: dict[tuple[str, str], tuple[Condition, Condition]] = {}
        if None in column.codes and not column.is_flag:
            pairs["filled", "blank"] = Is(at, frozenset(), negated=True), Is(at, frozenset())
        if column.is_amount and 0 in column.known:
            pairs["some", "none"] = (
                Between(at, math.ulp(0), math.inf, "over 0"),
                Between(at, 0, 0, "0"),
            )
        for (role, opposite_role), (condition, opposite) in pairs.items():
            yield make(links, condition, role, named)
            if links.has("negation"):
                yield make(links, opposite, opposite_role, named)
