"""The closest pairs among many vectors, in nearly linear time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats

Rows = NDArray[np.intp]

_MAX_EXACT = 12_000  # Up to this many, every pair is compared.
_CELL_SIZE = 1000
_CELLS_PER_VECTOR = 3
_BLOCK_SIZE = 512


def neighbours(vectors: Floats, *, least: float, count: int) -> list[dict[int, float]]:
    """Find each unit vector's closest `count` others that have a cosine of at least `least`."""
    found: list[dict[int, float]] = [{} for _ in vectors]
    for cell in _cells(vectors):
        members = vectors[cell]
        for start in range(0, len(cell), _BLOCK_SIZE):
            for row, cosines in enumerate(members[start : start + _BLOCK_SIZE] @ members.T, start):
                cosines[row] = -np.inf
                near = np.flatnonzero(cosines >= least)
                near = near[np.argsort(-cosines[near], kind="stable")[:count]]
                found[cell[row]] |= zip(cell[near].tolist(), cosines[near].tolist(), strict=True)
    return [dict(sorted(near.items(), key=lambda item: -item[1])[:count]) for near in found]


def _cells(vectors: Floats) -> Iterator[Rows]:
    """Yield the rows of overlapping clusters, from a few rounds of k-means."""
    if len(vectors) <= _MAX_EXACT:
        yield np.arange(len(vectors))
        return
    rng = np.random.default_rng(0)
    centres = vectors[rng.choice(len(vectors), len(vectors) // _CELL_SIZE, replace=False)]
    for _ in range(3):
        nearest = _nearest(vectors, centres, 1)[:, 0]
        sums = np.zeros_like(centres)
        np.add.at(sums, nearest, vectors)
        centres = unit(sums)
    joined = _nearest(vectors, centres, _CELLS_PER_VECTOR)
    yield from (np.flatnonzero((joined == cell).any(axis=1)) for cell in range(len(centres)))


def _nearest(vectors: Floats, centres: Floats, count: int) -> Rows:
    blocks = np.array_split(vectors, len(vectors) // _BLOCK_SIZE)
    return np.concatenate([np.argsort(-block @ centres.T)[:, :count] for block in blocks])
