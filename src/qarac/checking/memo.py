"""Work that an index remembers, so that after an edit only what changed is done again."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from qarac.aliases import Progress
from qarac.errors import QaracError
from qarac.store.protocol import Store

T = TypeVar("T")

_BATCH = 256  # Saved together: little to lose to a kill.


class Memo:
    """Results by a digest of their input, so that no document's words outlive it here.

    Args:
        version: Whatever else the results depend on, such as a model's identity.
    """

    def __init__(self, store: Store, kind: str, version: str) -> None:
        self._store, self._kind, self._version = store, kind, version
        self._known = store.notes(kind)
        self._used: set[str] = set()

    def results(
        self,
        inputs: Sequence[T],
        work: Callable[[Sequence[T]], Sequence[bytes]],
        progress: Progress = lambda done, total: None,
    ) -> list[bytes]:
        keys = [
            hashlib.sha256(repr((self._version, item)).encode()).hexdigest()[:32] for item in inputs
        ]
        self._used.update(keys)
        missing = {
            key: item for key, item in zip(keys, inputs, strict=True) if key not in self._known
        }
        todo = list(missing)
        for start in range(0, len(todo), _BATCH):
            progress(start, len(todo))
            batch = todo[start : start + _BATCH]
            done = dict(zip(batch, work([missing[key] for key in batch]), strict=True))
            self._known |= done
            with suppress(QaracError):  # An index that can't be written is only slower.
                self._store.save_notes(self._kind, done)
        return [self._known[key] for key in keys]

    def forget_the_rest(self) -> None:
        if unused := self._known.keys() - self._used:
            with suppress(QaracError):
                self._store.save_notes(self._kind, dict.fromkeys(unused))
