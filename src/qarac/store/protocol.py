"""What the rest of qarac asks of a database."""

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

OPENING = 4


class Store(Protocol):
    """An index's data. Any number of threads and processes may read while one writes.

    Each method that changes something is one transaction.
    """

    location: str

    @property
    def format(self) -> int:
        """The version of what is stored. Writing brings it up to date."""

    def exists(self) -> bool: ...

    def close(self) -> None: ...

    def reading(self) -> AbstractContextManager[None]:
        """See one unchanging state. The index must exist."""

    def writing(self, *, create: bool = True) -> AbstractContextManager[None]:
        """Become the only writer, first creating the index if it is absent and may be."""

    def encoder(self) -> EncoderRecord | None: ...

    def roots(self) -> list[Root]: ...

    def files(self, digest: str | None = None) -> list[File]:
        """All files, or those that hold one document."""

    def readings(self) -> dict[str, ReadInfo]:
        """Every document, by digest."""

    def count_passages(self) -> int: ...

    def content(self, digest: str) -> Content:
        """A document without its tables."""

    def has_tables(self) -> bool: ...

    def outlines(self, digest: str) -> list[Outline]:
        """A document's tables, in order."""

    def table(self, outline: Outline) -> Table: ...

    def passage_at(self, digest: str, offset: int) -> Passage: ...

    def passages_between(self, digest: str, start: int, end: int) -> list[Passage]:
        """Those that hold any of the text between two offsets, in order."""

    def opening(self, digest: str) -> list[Passage]:
        """A document's first `OPENING` passages."""

    def passage(self, number: int) -> tuple[str, Passage]:
        """A passage that a search returned, with its document's digest."""

    def codes(self, numbers: Sequence[int]) -> Codes: ...

    def nearest(self, vector: NDArray[np.float32], limit: int, scope: Scope) -> list[int]:
        """Passages that very probably include the closest to the vector, in no order."""

    def matching(self, phrases: Sequence[Phrase], limit: int, scope: Scope) -> Mapping[int, float]:
        """The passages that best match any of the phrases, with positive keyword scores."""

    def containing(self, string: str, limit: int, scope: Scope) -> list[int]:
        """Passages with this very string, in any letter case."""

    def frequency(self, phrase: Phrase, limit: int) -> int:
        """How many passages hold the phrase, counting no further than the limit."""

    def holders(self, phrase: Phrase) -> dict[str, int]:
        """How many passages of each document hold the phrase, by digest."""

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
        """Record the encoder and replace every passage's vector with its own."""

    def notes(self, kind: str) -> dict[str, bytes]:
        """What was saved beside the documents, such as dismissals and remembered judgements."""

    def save_notes(self, kind: str, notes: Mapping[str, bytes | None], /) -> None:
        """None drops a note. Anyone may do this, without being the writer, but not while reading."""
