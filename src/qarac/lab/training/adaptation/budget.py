"""The time limit of an adaptation."""

import math
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from qarac.errors import InputError

_T = TypeVar("_T")

_LEAST_LEARNING_SECONDS = 60  # To load the writer, write a batch of questions and take some steps.
_FINISHING_SECONDS = 30  # To make the lexicon, compile the tuned encoder and score it.


class OutOfTimeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The time ran out before training could begin. Run it again with more --minutes, "
            "and it will resume."
        )


class Budget:
    """A limit that counts from now. The last stage can't be cut short, so its time is set aside."""

    def __init__(self, minutes: float) -> None:
        if not 0 < minutes < math.inf:
            raise InputError(f"The minutes must be more than 0, not {minutes}")
        self._started, self._seconds, self._reserved = monotonic(), 60 * minutes, 0.0

    def reserve(self, encoding: float) -> None:
        """Set aside the last stage, given the seconds of its encoding. Refuse if too little is left."""
        self._reserved = encoding + _FINISHING_SECONDS
        if (lacking := max(encoding, _LEAST_LEARNING_SECONDS) - self.spare()) > 0:
            least = math.ceil((self._seconds + lacking) / 60)
            raise InputError(f"This index needs at least --minutes {least}")

    def spare(self) -> float:
        """Return the seconds until the last stage must begin."""
        return self._seconds - self._reserved - (monotonic() - self._started)


def timed(work: Callable[[], _T]) -> tuple[_T, float]:
    """Return the work's result, and the seconds that it took."""
    began = monotonic()
    return work(), monotonic() - began
