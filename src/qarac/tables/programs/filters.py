"""Filters, the conditions that a question may be asking for, made from the values that it names."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from qarac.tables.cells.columns import NO, YES
from qarac.tables.programs.parts import Links, Part
from qarac.tables.programs.selections import Between, Condition, Is, Selection

_MAX_UNION_SIZE = 4
_MAX_UNIONS = 6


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
        if fit != "whole" and any(other.words == words for other in links.whole_mentions):
            traits.append("whole elsewhere")
        yield make(links, Is(column, codes), "is", words, *traits)


def unions(links: Links, found: Sequence[Filter]) -> Iterator[Filter]:
    """Propose filters that accept any of several values of one column, as in "for Acme and Globex"."""
    for column in links.columns:
        group = [named for named in found if named.condition.column == column]
        if len(group) < 2:
            continue
        codes = {named: _codes(links, column, named.condition) for named in group}
        for size in range(2, _MAX_UNION_SIZE + 1):
            disjoint = (
                union
                for union in combinations(codes, size)
                if not any(
                    a.words & b.words or codes[a] & codes[b] for a, b in combinations(union, 2)
                )
            )
            for union in islice(disjoint, _MAX_UNIONS):
                either = Is(column, frozenset(code for named in union for code in codes[named]))
                words = (at for named in union for at in named.words)
                yield make(links, either, "either", words, f"of {size}")


def _codes(links: Links, column: int, condition: Condition) -> frozenset[int]:
    if isinstance(condition, Is):
        return condition.codes
    codes = links.frame.columns[column].codes
    rows = Selection((condition,)).rows(links.frame)
    return frozenset(code for row in rows if (code := codes[row]) is not None)


def negations(links: Links, found: Sequence[Filter]) -> Iterator[Filter]:
    cues = [words.start for words in links.question.cues.get("negation", ())]
    for named in found:
        gaps = [min(named.words) - cue for cue in cues if cue < min(named.words)]
        if isinstance(named.condition, Is) and gaps:
            denied = replace(named.condition, negated=True)
            yield make(links, denied, "not", named.words, named.fit, f"after cue {min(*gaps, 5)}")


def flags(links: Links) -> Iterator[Filter]:
    """Propose filters on yes-or-no columns: if Paid is one, "paid" and "unpaid" name its values."""
    for at in (at for at in links.columns if links.frame.columns[at].is_flag):
        column, named = links.frame.columns[at], links.headings[at].words
        opposites = [prefix + column.name.lower().strip("?") for prefix in ("un", "in", "non")]
        words = enumerate(links.question.words)
        denied = {place for place, word in words if word.text.lower() in opposites}
        yes, no = (
            frozenset(code for code, text in column.values.items() if text.lower() in spellings)
            for spellings in (YES, NO)
        )
        if yes and named and not denied:
            yield make(links, Is(at, yes), "flag", named, f"denial {links.has('negation')}")
        if denied or (named and links.has("negation")):
            yield make(links, Is(at, yes or no, negated=bool(yes)), "not flag", denied or named)


def presences(links: Links) -> Iterator[Filter]:
    """Propose filters on whether a named column's cell has anything in it: "with notes", or "no wins"."""
    for at in links.named:
        column, named = links.frame.columns[at], links.headings[at].words
        pairs: dict[tuple[str, str], tuple[Condition, Condition]] = {}
        if None in column.codes and not column.is_flag:
            pairs["filled", "blank"] = Is(at, frozenset(), negated=True), Is(at, frozenset())
        if column.is_amount and 0 in column.known:
            positive = Between(at, math.ulp(0), math.inf, "over 0")
            pairs["some", "none"] = positive, Between(at, 0, 0, "0")
        for (role, opposite_role), (condition, opposite) in pairs.items():
            yield make(links, condition, role, named)
            if links.has("negation"):
                yield make(links, opposite, opposite_role, named)
