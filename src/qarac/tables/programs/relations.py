"""The conditions that compare a cell with another cell, of its own row or of one that is named."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from qarac.tables.programs.filters import Filter, make
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Beside, Between, Is, Versus

_MAX_ANCHORS = 6
_MAX_ANCHOR_ROWS = 3
_MAX_COLUMNS = 5
_MAX_CUE_GAP = 3  # In words, from "than" or "over" to a column's name.


def versus(links: Links) -> Iterator[Filter]:
    """Propose comparisons of two cells of one row, as in "more gold than silver" and "over budget"."""
    cues = [words.start for words in links.question.cues.get("comparison", ())]
    for column, other in permutations(links.amounts, 2):
        first = links.headings[column].words
        second = links.headings[other].words - first
        if not second or not any(min(second) - _MAX_CUE_GAP <= cue < max(second) for cue in cues):
            continue
        if min(first) < max(second) if first else len(links.amounts) < _MAX_COLUMNS:
            traits = links.question.cue_traits("comparison", second)
            for sign in "<>":
                yield make(links, Versus(column, sign, other), f"versus {sign}", second, *traits)


def beside(links: Links, named: Sequence[Filter]) -> Iterator[Filter]:
    """Propose comparisons with a named row: "after the Lisbon match", "the same price as flour"."""
    anchors = [value for value in named if 0 < value.matched <= _MAX_ANCHOR_ROWS][:_MAX_ANCHORS]
    times = [at for at in links.ordered if at not in links.amounts]
    ordered = [at for at in links.ordered if at in links.named] or links.ordered
    uses: dict[str, tuple[Sequence[int | None], str]] = {
        "sequence": ([None, *times[:1]], "<>"),
        "comparison": (ordered[:_MAX_COLUMNS], "<>"),
        "same": ((links.named or links.ordered)[:_MAX_COLUMNS], "="),
    }
    for (cue, (columns, signs)), anchor in product(uses.items(), anchors):
        gaps = [min(anchor.words) - words.start for words in links.question.cues.get(cue, ())]
        gap = min((gap for gap in gaps if gap > 0), default=-1)
        is_cued = bool(gaps) and (gap > 0 or cue != "comparison")
        if not is_cued or not isinstance(anchor.condition, Is | Between):
            continue
        traits = [f"anchor {anchor.fit}", f"after cue {min(gap, 5)}"]
        traits += links.question.cue_traits(cue, anchor.words)
        for column, sign in product(columns, signs):
            role = f"{cue} {'place' if column is None else 'cell'} {sign}"
            found = make(links, Beside(column, sign, anchor.condition), role, anchor.words, *traits)
            if found.matched:
                yield found
