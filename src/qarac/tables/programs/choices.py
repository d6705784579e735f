"""The outputs and the picks that a question may be asking for."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from qarac.tables.cells.columns import Kind
from qarac.tables.programs import outputs
from qarac.tables.programs.filters import Filter
from qarac.tables.programs.outputs import YES_OR_NO, Output
from qarac.tables.programs.parts import Links, Part
from qarac.tables.programs.selections import Pick, Ranks

_MAX_RANK = 100
_MAX_MEASURES = 4
_MAX_PAIRS = 6
_BEFORE_A_COUNT = re.compile(
    r"\b(?:top|bottom|first|last|\w+est|worst|which|what|the|name|list|show|me) $|^$"
)


class Choice(NamedTuple):
    """The parts of an output or a pick, and the words that it accounts for."""

    parts: tuple[Part, ...] = ()
    words: frozenset[int] = frozenset()


Outputs = Iterator[tuple[Output, Choice]]


def lookups(links: Links) -> Outputs:
    return ((outputs.Lookup(at), _choice(links, "lookup", at)) for at in links.columns)


def aggregates(links: Links) -> Outputs:
    frame = links.frame
    if not frame.is_lengthened:
        yield outputs.Count(), _choice(links, "count", None)
    for at in links.columns:
        column = frame.columns[at]
        is_likely = at in links.named or frame.is_lengthened or column.kind is Kind.TEXT
        if is_likely and len(column.values) < len(column.texts):
            yield outputs.Count(at), _choice(links, "distinct", at)
    for at in links.amounts:
        yield outputs.Sum(at), _choice(links, "sum", at)
        if links.has("average"):
            yield outputs.Average(at), _choice(links, "average", at)
    for whole in (None, *links.amounts) if links.has("share") else ():
        role = "share rows" if whole is None else "share sum"
        yield outputs.Share(whole), _choice(links, role, whole)
    for at in _subtractable(links) if links.has("difference") else ():
        yield outputs.Spread(at), _choice(links, "spread", at)
    named = [at for at in _subtractable(links) if at in links.named][:_MAX_MEASURES]
    is_implied = len(named) == 1 and len(links.amounts) < _MAX_MEASURES
    for first, second in combinations(links.amounts if is_implied else named, 2):
        ways = {"gap": "difference"} if is_implied else {"plus": "several", "gap": "difference"}
        for role, cue in ways.items():
            if links.has(cue) and links.headings[first].words != links.headings[second].words:
                traits = links.question.cue_traits(cue)
                parts = links.part(role, first, *traits), links.part(role, second, *traits)
                yield outputs.Sum(first, second, is_gap=role == "gap"), Choice(parts)


def picks(links: Links) -> Iterator[tuple[Pick, Choice]]:
    for (ranks, words), column in product(_ranks(links), (None, *links.ordered)):
        role = "place" if column is None else "pick"
        yield Pick(column, ranks), Choice(_ranked(links, role, column, ranks), words)


def leaders(links: Links) -> Outputs:
    measures = ([at for at in links.amounts if at in links.named] or links.amounts)[:_MAX_MEASURES]
    ways: list[tuple[str, int | None]] = [("by rows", None), *product(["by sum"], measures)]
    ways += product(["by average"], measures if links.has("average") else ())
    for at in links.columns:
        column = links.frame.columns[at]
        can_group = 1 < len(column.values) < links.frame.height
        if can_group and (at in links.named or not column.is_amount):
            group = _choice(links, "leaders", at).parts
            for (ranks, words), (role, measure) in product(_ranks(links), ways):
                if measure != at:
                    choice = Choice(group + _ranked(links, role, measure, ranks), words)
                    yield outputs.Leaders(at, measure, ranks, role == "by average"), choice


def comparisons(links: Links, filters: Sequence[Filter]) -> Outputs:
    """Propose the outputs that have conditions of their own: whether one holds, and contrasts of two."""
    replies = links.question.replies
    for condition, words, part, _ in filters if replies == YES_OR_NO else ():
        yield outputs.Holds(condition), Choice((Part("holds"), part), words)
    signs = "-" * links.has("difference") + ("<>" + "=" * links.has("same")) * bool(replies)
    sides = [side for side in filters if side.part.role in ("is", "cell =")]
    sides.sort(key=lambda side: min(side.words))
    pairs = [
        (a, b)
        for a, b in combinations(sides, 2)
        if a.condition.column == b.condition.column
        and a.condition != b.condition
        and not a.words & b.words
    ]
    for (first, second), sign in product(pairs[:_MAX_PAIRS], signs):
        size = links.size(max(first.matched, second.matched))
        columns = _subtractable(links) if sign == "-" else links.ordered
        for basis, column in (("rows", None), ("places", None), *product(["cells"], columns)):
            traits = [f"sides {size}", f"own {column == first.condition.column}"]
            traits += links.question.cue_traits("degree")
            parts = _choice(links, f"contrast {sign} {basis}", column, *traits).parts
            comparison = first.condition, sign, second.condition
            output = outputs.Contrast(column, *comparison, replies or YES_OR_NO, basis == "places")
            yield output, Choice((*parts, first.part, second.part), first.words | second.words)


def _choice(links: Links, role: str, column: int | None, *traits: str) -> Choice:
    at, word = links.question.asking
    typed = None if column is None else links.frame.columns[column]
    kinds = dict.fromkeys((typed.kind, typed.grain) if typed else [""])
    cues = (f"cue {cue}" for cue in ("average", "share", "difference") if links.has(cue))
    traits += (f"asks {word}", *(f"asks {word} {kind}" for kind in kinds), *cues)
    return Choice((links.part(role, column, *traits, near=[at]),))


def _ranks(links: Links) -> list[tuple[Ranks, frozenset[int]]]:
    """Return the ranks that may be meant (best, top three, second) from either end, with their words."""
    spans = {(1, 1): frozenset[int]()} if links.has("extreme", "choice") else {}
    question = links.question
    for number in question.numbers:
        if (place := int(number.value)) == number.value and 1 < place <= _MAX_RANK:
            if number.is_ordinal:
                spans[place, place] = frozenset(number.words)
            elif links.has("extreme") and (
                _BEFORE_A_COUNT.search(question.before(number.words))
                or any(words.start == number.words.stop for words in question.cues["extreme"])
            ):
                spans[1, place] = frozenset(number.words)
    return [(Ranks(down, *span), words) for span, words in spans.items() for down in (True, False)]


def _ranked(links: Links, role: str, column: int | None, ranks: Ranks) -> tuple[Part, Part]:
    cues = [words.start for words in links.question.cues.get("extreme", ())]
    end = "high" if ranks.descending else "low"
    span = "nth" if ranks.first > 1 else "top" if ranks.last > 1 else "one"
    named = () if column is None else links.headings[column].words
    traits = links.question.cue_traits("extreme", named) or links.question.cue_traits("degree")
    if column is not None:
        typed = links.frame.columns[column]
        traits += tuple(f"{cue} {typed.kind} {typed.trend}" for cue in traits)
    return links.part(f"{role} {end}", column, *traits, near=cues), Part(f"ranks {span}")


def _subtractable(links: Links) -> list[int]:
    return [at for at in links.ordered if links.frame.columns[at].kind is not Kind.DATE]
