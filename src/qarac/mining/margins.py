"""Margin scoring (Artetxe and Schwenk 2019): a pair counts by how far it stands out.

score(x, y) = cos(x, y) / ((mean cosine of x's neighbours + mean cosine of y's) / 2)
"""

from collections.abc import Iterator

import numpy as np

from qarac.inference.runtime.checkpoint import Floats
from qarac.mining.nearest import NEIGHBOURS, Neighbours

# Among a handful of sentences, something always stands out. So a pair needs this cosine too.
_MIN_COSINE = 0.7
_UNRELATED_COSINE = 0.2

_Pair = tuple[float, int, int]


def pairs(forward: Neighbours, backward: Neighbours, least: float) -> Iterator[_Pair]:
    """Yield (score, first row, second row), best first. Each sentence is in one pair at most."""
    ours, theirs = _mean_cosines(forward), _mean_cosines(backward)
    scores, firsts, seconds = [], [], []
    for side, means, other_means in ((forward, ours, theirs), (backward, theirs, ours)):
        margins = 2 * side.cosines / (means[:, None] + other_means[side.rows])
        margins[side.cosines < _MIN_COSINE] = 0
        rows = np.flatnonzero(margins.max(axis=1) >= max(least, 1e-6))
        partners = side.rows[rows, margins[rows].argmax(axis=1)]
        scores.append(margins[rows].max(axis=1))
        firsts.append(rows if side is forward else partners)
        seconds.append(partners if side is forward else rows)
    score, first, second = map(np.concatenate, (scores, firsts, seconds))
    taken = [np.zeros(len(side.rows), bool) for side in (forward, backward)]
    for at in np.argsort(-score, kind="stable"):
        if not (taken[0][first[at]] or taken[1][second[at]]):
            taken[0][first[at]] = taken[1][second[at]] = True
            yield float(score[at]), int(first[at]), int(second[at])


def _mean_cosines(side: Neighbours) -> Floats:
    """Average each row's cosines. A neighbour that a tiny collection lacks counts as unrelated."""
    lacking = NEIGHBOURS - side.cosines.shape[1]
    means: Floats = (side.cosines.sum(axis=1) + lacking * _UNRELATED_COSINE) / NEIGHBOURS
    return means.clip(min=_UNRELATED_COSINE)
