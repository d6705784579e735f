"""Work that an index remembers, so that after an edit only what changed is done again."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from qarac.aliases import Progress
from qarac.errors import QaracError
from qarac.store.protocol import Store

T = TypeVar("T")

_BATCH_SIZE = 256  # Results are saved this many at a time, so an interruption loses few.


class Memo:
    """A cache in the store. Its keys are digests of the inputs, so no document's words outlive it here.

    `version` is whatever else the results depend on, such as a model's identity.
    """

    def __init__(self, store: Store, kind: str, version: str) -> None:
        self._store, self._kind, self._version = store, kind, version
        self._known = store.notes(kind)
        self._used: set[str] = set()

    def results(
        self, inputs: Sequence[T], work: Callable[[Sequence[T]], list[bytes]], progress: Progress
    ) -> list[bytes]:
        """Return each input's result, calling `work` in batches on those that aren't cached."""
        keys = [self._key(item) for item in inputs]
        self._used.update(keys)
        by_key = dict(zip(keys, inputs, strict=True))
        todo = [key for key in by_key if key not in self._known]
        for start in range(0, len(todo), _BATCH_SIZE):
            progress(start, len(todo))
            batch = todo[start : start + _BATCH_SIZE]
            done = dict(zip(batch, work([by_key[key] for key in batch]), strict=True))
            self._known |= done
            with suppress(QaracError):  # An index that can't be written is only slower.
                self._store.save_notes(self._kind, done)
        return [self._known[key] for key in keys]

    def forget_the_rest(self) -> None:
        if unused := self._known.keys() - self._used:
            with suppress(QaracError):
                self._store.save_notes(self._kind, dict.fromkeys(unused))

    def _key(self, item: object) -> str:
        return hashlib.sha256(repr((self._version, item)).encode()).hexdigest()[:32]


def no_progress(done: float, total: float) -> None:
    """Report progress to nobody."""
