"""What the splicer learns from: the splice nearest to a written conclusion, and broken ones."""

import random
from dataclasses import replace
from heapq import nlargest
from itertools import combinations_with_replacement

from qarac.aliases import Span
from qarac.reasoning.splices import (
    LINKING_WORDS,
    LINKS,
    PLURAL,
    SINGULAR,
    Splice,
    overlap,
    word_spans,
    words,
)

_MIN_OVERLAP = 0.5
_SPANS_TRIED = 8
_LINK_COST = 0.01


def closest_splice(premises: tuple[str, str], conclusion: str) -> Splice | None:
    """Find the splice nearest to a conclusion, or None if it is worded too freely for any."""
    target = words(conclusion)

    def score(splice: Splice) -> float:
        return overlap(words(splice.text(premises)), target) - _LINK_COST * bool(splice.link)

    halves = [(target[:cut], target[cut:]) for cut in range(1, len(target))]
    runs = [_runs(text, set(target)) for text in premises]
    plain = {
        Splice(first, _nearest(runs[first], head), _nearest(runs[1 - first], tail))
        for first in (0, 1)
        for head, tail in halves
        if all(runs)
    }
    ordered = sorted(plain, key=lambda splice: (splice.first, splice.head, splice.tail))
    variants = [
        replace(variant, link=link)
        for splice in nlargest(_SPANS_TRIED, ordered, key=score)
        for variant in (splice, *_moved(premises, splice, "tail", 0, (-1, -2)))
        for link in LINKS
    ]
    best = max(variants, key=score, default=None)
    return best if best and score(best) >= _MIN_OVERLAP else None


def garbled(premises: tuple[str, str], splice: Splice, rng: random.Random) -> str:
    """Return the splice's text with one of the mistakes that a splicer makes at the seam."""
    seams = [
        *_moved(premises, splice, "head", 1, (1, 2, -1)),
        *_moved(premises, splice, "tail", 0, (1, 2, -1)),
    ]
    verb = premises[1 - splice.first][slice(*splice.tail)].split()[0]
    agreement = "" if splice.link else PLURAL if verb.endswith("s") else SINGULAR
    wrong = [replace(splice, link=link) for link in (agreement, rng.choice(LINKING_WORDS))]
    texts = [other.text(premises) for other in (*seams, *wrong, wrong[0])]
    return rng.choice([text for text in texts if text != splice.text(premises)] or texts)


def _runs(text: str, wanted: set[str]) -> dict[Span, list[str]]:
    """Find the runs of words that begin and end with a wanted word."""
    spans, found = word_spans(text), words(text)
    edges = [number for number, word in enumerate(found) if word in wanted]
    return {
        (spans[first][0], spans[last][1]): found[first : last + 1]
        for first, last in combinations_with_replacement(edges, 2)
    }


def _nearest(runs: dict[Span, list[str]], target: list[str]) -> Span:
    wanted = set(target)
    return max(runs, key=lambda span: sum(1 if word in wanted else -0.7 for word in runs[span]))


def _moved(
    premises: tuple[str, str], splice: Splice, part: str, edge: int, steps: tuple[int, ...]
) -> list[Splice]:
    """Return variants of a splice with one edge of its head or tail moved by each number of words."""
    span = list(getattr(splice, part))
    text = premises[splice.first if part == "head" else 1 - splice.first]
    edges = [word[edge] for word in word_spans(text)]
    place = edges.index(span[edge])
    moved = []
    for step in steps:
        if 0 <= place + step < len(edges):
            span[edge] = edges[place + step]
            if span[0] < span[1]:
                moved.append(replace(splice, **{part: tuple(span)}))  # type: ignore[arg-type]
    return moved
