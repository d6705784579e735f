"""Which pairs of statements are worth the judge's time."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from qarac.checking.neighbours import neighbours
from qarac.checking.statements import Stated
from qarac.inference.runtime.checkpoint import Floats
from qarac.text.words import stems

MIN_COSINE = 0.45
MIN_RELEVANCE = -0.5  # The reranker's logit, with the shorter sentence as its query.

# One work's sentences are all alike, and a writer who sets two side by side means the contrast.
_MIN_COSINE_IN_WORK, _MIN_COSINE_IN_PASSAGE = 0.65, 0.72
_REFERS_BACK = re.compile(r"(?:This|That|It) \w+s ")  # Each is about whatever comes before it.
_MAX_NEIGHBOURS = 24
_MAX_RERANKED = {True: 1, False: 3}  # Of a statement's neighbours, by whether they are in its work.
_MAX_PLACES = 30  # Of one wording's places, those that are paired.

Pair = tuple[Stated, Stated]
Texts = tuple[str, str]
"""Two wordings, the longer first."""


def proposed(
    places: dict[str, list[Stated]],
    vectors: Floats,
    relevances: Callable[[Sequence[Texts]], Sequence[float]],
) -> list[Pair]:
    """Pair each statement with its most relevant neighbour in its own work, and in any other."""
    texts, pairs = list(places), dict[Texts, list[Pair]]()
    works = [{row.work for row in places[text]} for text in texts]

    def comparable(own: int, near: dict[int, float], is_in_work: bool) -> Iterator[Texts]:
        for other, cosine in near.items():
            if (len(works[own] | works[other]) == 1) == is_in_work:
                first, second = sorted((texts[own], texts[other]), key=lambda one: (-len(one), one))
                if (first, second) not in pairs:
                    pairs[first, second] = _placed(places[first], places[second], cosine)
                yield from [(first, second)] * bool(pairs[first, second])

    options = [
        list(islice(comparable(own, near, is_in_work), count))
        for own, near in enumerate(neighbours(vectors, least=MIN_COSINE, count=_MAX_NEIGHBOURS))
        for is_in_work, count in _MAX_RERANKED.items()
    ]
    distinct = list(dict.fromkeys(key for keys in options for key in keys))
    relevance = dict(zip(distinct, relevances(distinct), strict=True))
    best = dict.fromkeys(max(keys, key=relevance.__getitem__) for keys in options if keys)
    ordered = sorted(best, key=lambda key: -relevance[key])
    return [pair for key in ordered if relevance[key] >= MIN_RELEVANCE for pair in pairs[key]]


def _placed(firsts: Sequence[Stated], seconds: Sequence[Stated], cosine: float) -> list[Pair]:
    """Pair each place of two wordings with the other wording's place that has the most similar context."""

    def likeness(pair: Pair) -> int:
        first, second = (stems(" ".join(row.statement.context)) for row in pair)
        return -len(first ^ second)

    pairs = product(firsts[:_MAX_PLACES], seconds[:_MAX_PLACES])
    best: dict[int, Pair] = {}
    for pair in sorted((pair for pair in pairs if _are_comparable(*pair, cosine)), key=likeness):
        best[id(pair[0])] = best[id(pair[1])] = pair
    return list({id(pair): pair for pair in best.values()}.values())


def _are_comparable(first: Stated, second: Stated, cosine: float) -> bool:
    """One table's rows are about different things, as are documents with different parties or years."""
    if first.work == second.work:
        are_rows = first.sentence.place.row is not None and second.sentence.place.row is not None
        least = _MIN_COSINE_IN_PASSAGE if first.evidence is second.evidence else _MIN_COSINE_IN_WORK
        refer_back = all(_REFERS_BACK.match(one.statement.text) for one in (first, second))
        if are_rows or refer_back or cosine < least:
            return False
    elif first.subject.is_another_agreement(second.subject):
        return False
    return not first.is_apart_from(second)
