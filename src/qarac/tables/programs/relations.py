"""The conditions that compare a cell with another cell, of its own row or of one that is named."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from qarac.tables.programs.filters import Filter, make
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Beside, Between, Is, Versus

_MOST_ANCHORS = 6
_MOST_ANCHOR_ROWS = 3
_MOST_COLUMNS = 5
_REACH = 3  # In words, from "than" or "over" to a column's name.


def versus(links: Links) -> Iterator[Filter]:
    """As in "more gold than silver" and "over budget"."""
    cues = [words.start for words in links.question.cues.get("comparison", ())]
    for one, other in permutations(links.amounts, 2):
        first = links.headings[one].words
        second = links.headings[other].words - first
        if not second or not any(min(second) - _REACH <= cue < max(second) for cue in cues):
            continue
        if min(first) < max(second) if first else len(links.amounts) < _MOST_COLUMNS:
            for sign in "<>":
                yield make(
                    links,
                    Versus(one, sign, other),
                    f"versus {sign}",
                    second,
                    *links.question.leaning("comparison", second),
                )


def beside(links: Links, named: Sequence[Filter]) -> Iterator[Filter]:
    """As in "after the Lisbon match", "taller than Ada" and "the same price as flour"."""
    anchors = [one for one in named if 0 < one.matched <= _MOST_ANCHOR_ROWS][:_MOST_ANCHORS]
    times = [at for at in links.ordered if at not in links.amounts]
    ordered = [at for at in links.ordered if at in links.named] or links.ordered
    uses: dict[str, tuple[Sequence[int | None], str]] = {
        "sequence": ([None, *times[:1]], "<>"),
        "comparison": (ordered[:_MOST_COLUMNS], "<>"),
        "same": ((links.named or links.ordered)[:_MOST_COLUMNS], "="),
    }
    for (cue, (columns, signs)), anchor in product(uses.items(), anchors):
        gaps = [min(anchor.words) - words.start for words in links.question.cues.get(cue, ())]
        gap = min((gap for gap in gaps if gap > 0), default=-1)
        if (
            not gaps
            or (gap < 0 and cue == "comparison")
            or not isinstance(anchor.condition, Is | Between)
        ):
            continue
        traits = (
            f"anchor {anchor.fit}",
            f"after cue {min(gap, 5)}",
            *links.question.leaning(cue, anchor.words),
        )
        for column, sign in product(columns, signs):
            role = f"{cue} {'place' if column is None else 'cell'} {sign}"
            found = make(links, Beside(column, sign, anchor.condition), role, anchor.words, *traits)
            if found.matched:
                yield found
