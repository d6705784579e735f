"""The wording part of a vector: a fixed holographic code of a text's n-grams. Nothing here is learned.

`C`, `B1` and `B2` are tables of ±1 with a row for each token. Token `w_i` adds the term

    C[w_i] ⊙ (1 + B1[w_i-1] + B1[w_i-1] ⊙ B2[w_i-2])

Multiplying the sum by a context's key, and then by `C`, counts the tokens that follow that context.
`terms` and `evidence` take NumPy arrays or torch tensors, so that training and inference share them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from qarac.inference.encoder.spelling import FORMS
from qarac.inference.runtime.checkpoint import Floats

Array = Any

SHORTLIST = 2048  # TokenSupport is worked out for at most this many tokens, the most suggested.
GUESSES = 2  # The decoder's head is told of this many likely next tokens.
GATE_SCALE = 8.0  # Logits for one unit of evidence under a gate of 1.

_MIN_COUNT = 0.35  # A token that occurs once has a count of 1, give or take the noise.
_MIN_SHORTLIST = 128
_MAX_STEPS = 20_000  # Of the search for other orders, which can have very many dead ends.


class TokenSupport(NamedTuple):
    """What the code says of each token as the next one. Each is from 0 to 1, (batch, steps, tokens).

    Attributes:
        left: It is in the code, and has not been written yet.
        pair, triple: What is left has it after the last token, or after the last two.
        twice: It is in the code more than once, as the middle term of two premises is.
        opens: It is left, and begins a sentence.
        resumes: It is left, and follows a token that occurs twice.
    """

    left: Array
    pair: Array
    triple: Array
    twice: Array
    left_twice: Array
    pair_twice: Array
    opens: Array
    resumes: Array

    @property
    def likelihood(self) -> Array:
        return self.pair + self.triple + self.left / 2


def terms(c: Array, b1: Array, b2: Array) -> Array:
    """Compute each token's term, from its row of C and the rows of B1 and B2 for the tokens before it."""
    return c * (1 + b1 + b1 * b2)


def evidence(
    code: Array, rest: Array, b1: Array, b2: Array, *, c_all: Array, b1_all: Array, b1_start: Array
) -> TokenSupport:
    """Read a code at each step of writing.

    Args:
        code: (batch, 1, size), the whole code.
        rest: (batch, steps, size), the code less the terms written so far.
        b1, b2: (batch, steps, size), the rows for the last token and the one before.
        c_all, b1_all: (tokens, size), the rows of the shortlisted tokens.
        b1_start: (size,), the start token's row.
    """

    def holds(vectors: Array, times: int = 1) -> Array:
        counts = vectors @ c_all.T / c_all.shape[1]
        return (2 * (counts - times) + 1.5).clip(0, 1)

    left, pair, triple = holds(rest), holds(rest * b1), holds(rest * b1 * b2)
    twice = holds(code, 2)
    after_twice = holds(code * (twice.round() @ b1_all))
    return TokenSupport(
        left=left,
        pair=pair,
        triple=triple,
        twice=twice + 0 * left,
        left_twice=left * twice,
        pair_twice=pair * twice,
        opens=left * holds(code * b1_start),
        resumes=left * (1 - twice) * after_twice,
    )


def orderings(ids: Sequence[int]) -> Iterator[list[int]]:
    """Yield these ids, and then their other orders with the very same code.

    A text that has one pair of tokens three times can swap the two stretches between them.
    """
    following = defaultdict(list)
    for before, last, token in zip([ids[0], *ids], ids, ids[1:], strict=False):
        following[before, last].append(token)

    steps = count()

    def extended(path: list[int]) -> Iterator[list[int]]:
        if len(path) == len(ids):
            yield path
        left = following[path[-2:][0], path[-1]]
        for token in dict.fromkeys(left):
            if next(steps) < _MAX_STEPS:
                place = left.index(token)
                del left[place]
                yield from extended([*path, token])
                left.insert(place, token)

    return extended([ids[0]])


class Table:
    """Rows of ±1 that come from a name alone, through SHAKE-128, and so never need storing."""

    def __init__(self, name: str, rows: int, size: int) -> None:
        bits = hashlib.shake_128(f"qarac wording {name}".encode()).digest(rows * size // 8)
        self.bits = np.frombuffer(bits, np.uint8).reshape(rows, -1)

    def __getitem__(self, ids: ArrayLike) -> Floats:
        signs = np.unpackbits(self.bits[np.asarray(ids)], axis=-1).view(np.int8) * 2 - 1
        return signs.astype(np.float32)


class Wording:
    """The code for one vocabulary, in NumPy. A second sum, half as wide, binds each term to its form."""

    def __init__(self, vocabulary: int, size: int) -> None:
        self.c, self.b1, self.b2 = (Table(name, vocabulary, size) for name in ("C", "B1", "B2"))
        self._forms = Table("F", FORMS, size // 2)
        self._size = size

    def encode(self, ids: Sequence[int], forms: Sequence[int]) -> Floats:
        """Return the code of the words, followed by that of their forms. The start token is only context."""
        added = terms(*self._rows(ids))
        bound = added[:, : self._size // 2] * self._forms[forms[1:]]
        return np.concatenate([added.sum(axis=0), bound.sum(axis=0)])

    def words(self, ids: Sequence[int]) -> Floats:
        """Return the code of the words alone."""
        code: Floats = terms(*self._rows(ids)).sum(axis=0)
        return code

    def forms(self, code: Floats, ids: Sequence[int]) -> list[int]:
        """Read each token's form from a code of forms, or take the usual one if the code gives none."""
        c, b1, b2 = (rows[:, : len(code)] for rows in self._rows(ids))
        keys = np.stack([c, c * b1, c * b1 * b2])
        counts = 2 * (keys * code) @ self._forms[range(FORMS)].T / len(code)
        votes = (counts - 0.5).clip(0, 1).sum(axis=0)
        votes[:, 0] += 0.5
        return [0, *votes.argmax(axis=1).tolist()]

    def shortlists(self, codes: Floats) -> list[Array]:
        """List the tokens that each code may hold. Noise grows with a text, and so does its list."""
        blocks = np.array_split(np.arange(len(self.c.bits)), 128)
        counts = np.concatenate([codes @ self.c[block].T for block in blocks], axis=1)
        sizes = (counts > _MIN_COUNT * self._size).sum(axis=1).clip(_MIN_SHORTLIST, SHORTLIST)
        return [np.sort(np.argsort(-row)[:size]) for row, size in zip(counts, sizes, strict=True)]

    def _rows(self, ids: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        return self.c[ids[1:]], self.b1[ids[:-1]], self.b2[[ids[0], *ids[:-2]]]
