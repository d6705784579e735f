"""The first pass of vector search: a scan of one bit for each dimension."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def sign_bits(vectors: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.uint8]:
    """Pack the last axis into sign bits, padded to whole 64-bit words."""
    bits = np.packbits(vectors > 0, axis=-1)
    return np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 8)])


class SignTable:
    """Every passage's sign bits, in memory: 56 bytes a passage with its number, at 384 dimensions.

    Args:
        pages: Batches of (passage number, sign bits), in order of number.
    """

    def __init__(self, pages: Iterable[Sequence[tuple[int, bytes]]]) -> None:
        numbers, bits = [np.empty(0, np.int64)], bytearray()
        for page in pages:
            numbers.append(np.array([number for number, _ in page], np.int64))
            bits += b"".join(signs for _, signs in page)
        self._passages = np.concatenate(numbers)
        # A row for each word of the bits, since NumPy is slow to sum short rows.
        words = np.frombuffer(bits, np.uint64)
        self._words = words.reshape(len(self._passages), -1 if bits else 0).T.copy()

    def nearest(
        self, vector: NDArray[np.float32], limit: int, among: Sequence[int] | None = None
    ) -> list[int]:
        passages, words = self._passages, self._words
        if among is not None:
            inside = np.searchsorted(passages, among)
            passages, words = passages[inside], words[:, inside]
        if len(passages) > limit:
            distances = np.zeros(len(passages), np.uint16)
            for row, word in zip(words, sign_bits(vector).view(np.uint64), strict=True):
                distances += np.bitwise_count(row ^ word)
            passages = passages[np.argpartition(distances, limit)[:limit]]
        found: list[int] = passages.tolist()
        return found
