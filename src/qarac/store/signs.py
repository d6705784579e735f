"""The first pass of vector search: a scan of one bit for each dimension."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray


def sign_bits(vectors: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.uint8]:
    """The last axis as sign bits, padded to whole 64-bit words."""
    bits = np.packbits(vectors > 0, axis=-1)
    return np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 8)])


class SignTable:
    """Every passage's sign bits, in memory: 64 bytes a passage with its numbers, at 384 dimensions."""

    def __init__(self, rows: Sequence[tuple[int, int, bytes]]) -> None:
        self._passages = np.array([row[0] for row in rows], np.int64)
        self._documents = np.array([row[1] for row in rows], np.int64)
        self._words = np.frombuffer(b"".join(row[2] for row in rows), np.uint64)

    def nearest(
        self, vector: NDArray[np.float32], limit: int, documents: Collection[int] | None
    ) -> list[int]:
        query = sign_bits(vector).view(np.uint64)
        passages, words = self._passages, self._words.reshape(-1, len(query))
        if documents is not None:
            inside = np.isin(self._documents, list(documents))
            passages, words = passages[inside], words[inside]
        if len(passages) > limit:
            distances = np.bitwise_count(words ^ query).sum(axis=1, dtype=np.uint16)
            passages = passages[np.argpartition(distances, limit)[:limit]]
        found: list[int] = passages.tolist()
        return found
