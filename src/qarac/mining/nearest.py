"""Each vector's nearest neighbours in another set, reading both a block at a time."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarac.errors import MissingExtraError
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.store.records import Codes

NEIGHBOURS = 4
EXACT_PAIRS = 10**10  # Comparing this many takes a tenth of the time that encoding them does.

_BLOCK = 2048
_PROBES = 32
_CANDIDATES = 32
_TRAINING_ROWS = 100_000

Rows = NDArray[np.int64]


class Neighbours(NamedTuple):
    """Each query's nearest rows and their cosines, both of the shape (queries, neighbours)."""

    rows: Rows
    cosines: Floats


Search = Callable[[Codes, Codes], Neighbours]


def search_for(first: int, second: int) -> Search:
    """Choose the search for sets of these sizes. A missing Faiss fails here, before anything is encoded."""
    if first * second <= EXACT_PAIRS:
        return exact
    _faiss()
    return lambda queries, keys: (exact if len(keys) < _BLOCK * 5 else approximate)(queries, keys)


def exact(queries: Codes, keys: Codes) -> Neighbours:
    found = []
    for block in _blocks(queries):
        empty = len(block), 0
        best = Neighbours(np.empty(empty, np.int64), np.empty(empty, np.float32))
        for number, others in enumerate(_blocks(keys)):
            cosines = block @ others.T
            rows = np.broadcast_to(number * _BLOCK + np.arange(len(others)), cosines.shape)
            new = _best(rows, cosines)
            best = _best(np.hstack([best.rows, new.rows]), np.hstack([best.cosines, new.cosines]))
        found.append(best)
    return Neighbours(*map(np.concatenate, zip(*found, strict=True)))


def approximate(queries: Codes, keys: Codes) -> Neighbours:
    """Get candidates from Faiss, at about 100 bytes a vector, and rescore them by the vectors on disk."""
    faiss, width = _faiss(), keys.shape[1]
    sample = unit(keys[:: math.ceil(len(keys) / _TRAINING_ROWS)].astype(np.float32))
    cells = min(math.isqrt(len(keys)), len(sample) // 40)
    index = faiss.index_factory(width, f"IVF{cells},PQ{width // 4}x4fs")
    index.train(sample)
    index.nprobe = _PROBES
    for block in _blocks(keys):
        index.add(block)
    found = []
    for block in _blocks(queries, _BLOCK // 8):
        rows = index.search(block, _CANDIDATES)[1]
        vectors = unit(keys[rows.ravel()].astype(np.float32)).reshape(*rows.shape, width)
        found.append(_best(rows, np.einsum("qd,qcd->qc", block, vectors) * (rows >= 0)))
    return Neighbours(*map(np.concatenate, zip(*found, strict=True)))


def _best(rows: Rows, cosines: Floats) -> Neighbours:
    count = min(NEIGHBOURS, cosines.shape[1])
    places = np.argpartition(cosines, -count, axis=1)[:, -count:]
    return Neighbours(np.take_along_axis(rows, places, 1), np.take_along_axis(cosines, places, 1))


def _blocks(codes: Codes, size: int = _BLOCK) -> Iterator[Floats]:
    for start in range(0, len(codes), size):
        yield unit(np.asarray(codes[start : start + size], np.float32))


def _faiss() -> Any:
    try:
        import faiss
    except ModuleNotFoundError as error:
        raise MissingExtraError("Mining so many sentences", "mining") from error
    return faiss
