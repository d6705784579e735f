"""The protocol that every kind of index storage implements."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from qarac.documents.document import Table
from qarac.store.records import (
    Codes,
    Content,
    EncoderRecord,
    File,
    Outline,
    Passage,
    ReadInfo,
    Root,
)
from qarac.text.words import Phrase

Scope = Collection[str] | None
"""The digests of the documents to look in, or None for all."""

OPENING = 4  # The number of passages that count as a document's opening.


class Store(Protocol):
    """An index's data. Any number of threads and processes may read while one writes.

    Each method that changes something is one transaction.
    """

    location: str

    @property
    def format(self) -> int:
        """The version of what is stored. Writing brings it up to date."""

    def exists(self) -> bool: ...

    def verify(self) -> None:
        """Raise an error if the index is damaged. The first call may read all of it."""

    def close(self) -> None: ...

    def reading(self) -> AbstractContextManager[None]:
        """Read from one unchanging snapshot of the index, which must exist."""

    def writing(self, *, create: bool = True) -> AbstractContextManager[None]:
        """Take the writer's lock. If `create` is set, first create the index if it is missing."""

    def encoder(self) -> EncoderRecord | None: ...

    def roots(self) -> list[Root]: ...

    def files(self, digest: str | None = None) -> list[File]:
        """Return all files, or those that hold one document."""

    def readings(self) -> dict[str, ReadInfo]:
        """Return how each document was read, by digest."""

    def count_passages(self) -> int: ...

    def count_vectors(self) -> int: ...

    def count_unencoded(self) -> int:
        """Count the passages that are waiting for a vector."""

    def unencoded(self, limit: int) -> dict[int, Passage]:
        """Return the first passages that are waiting for a vector, by number."""

    def content(self, digest: str) -> Content:
        """Return a document without its tables."""

    def has_tables(self) -> bool: ...

    def outlines(self, digest: str) -> list[Outline]:
        """Return the outlines of a document's tables, in order."""

    def table(self, outline: Outline) -> Table: ...

    def passage_at(self, digest: str, offset: int) -> Passage: ...

    def passages_between(self, digest: str, start: int, end: int) -> list[Passage]:
        """Return the passages that hold any of the text between two offsets, in order."""

    def opening(self, digest: str) -> list[Passage]:
        """Return a document's first `OPENING` passages."""

    def passage(self, number: int) -> tuple[str, Passage]:
        """Return a passage by the number that a search gave, with its document's digest."""

    def codes(self, numbers: Sequence[int]) -> Codes:
        """Return the passages' vectors, with zeros for any that has none. If none has, the width is 0."""

    def nearest(self, vector: NDArray[np.float32], limit: int, scope: Scope) -> list[int]:
        """Return the approximate nearest neighbours of a vector, as passage numbers in no order."""

    def matching(self, phrases: Sequence[Phrase], limit: int, scope: Scope) -> Mapping[int, float]:
        """Return the passages that best match any of the phrases, with positive keyword scores."""

    def containing(self, string: str, limit: int, scope: Scope) -> list[int]:
        """Return the passages that contain this exact string, in any letter case."""

    def frequency(self, phrase: Phrase, limit: int) -> int:
        """Count the passages that contain the phrase, stopping at the limit."""

    def counts_by_document(self, phrase: Phrase) -> dict[str, int]:
        """Count the passages that contain the phrase in each document, by digest."""

    def update(
        self,
        *,
        roots: Sequence[Root] = (),
        files: Sequence[File] = (),
        content: Content | None = None,
        drop_roots: Sequence[Root] = (),
        drop_files: Sequence[File] = (),
    ) -> None:
        """Save and drop records together. A document that no file holds any longer goes too."""

    def set_encoder(
        self, encoder: EncoderRecord, encode: Callable[[Sequence[Passage]], Codes]
    ) -> None:
        """Record the encoder, and replace each vector with the one that `encode` gives its passage."""

    def add_codes(self, identity: str, passages: Mapping[int, Passage], codes: Codes) -> bool:
        """Save vectors for those of the passages that still wait. It needs no writer's lock.

        Return False, and save nothing, if the index's encoder no longer has this `identity`.
        """

    def notes(self, kind: str) -> dict[str, bytes]:
        """Return the notes of one kind, such as dismissed conflicts or cached judgements, by key."""

    def save_notes(self, kind: str, notes: Mapping[str, bytes | None], /) -> None:
        """Save notes, deleting those that are None. It needs no writer's lock. Never call it in `reading`."""
