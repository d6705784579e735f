"""The records that a store holds.

A root is a folder or file that the user added. Each file under it points at a document by the
digest of its bytes, so that copies share one document and a rename costs nothing. A document is a
run of passages, which are what search finds.
"""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarac.documents.document import Kind, Place, Table
from qarac.documents.formats import FORMATS

Codes = NDArray[np.int8]


@dataclass(frozen=True, slots=True)
class EncoderRecord:
    """The model behind the stored vectors: the name that loads it, and the identity of its weights."""

    name: str
    identity: str


@dataclass(frozen=True, slots=True)
class Root:
    path: Path
    exclude: tuple[str, ...] = ()
    complete: bool = False
    include: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class File:
    """A file as it was when last seen.

    Attributes:
        relative: Its path under the root, with forward slashes; "." if the root is the file itself.
        stamp: Its size and times. While they stay the same, it isn't opened again.
        digest: The digest of its document, or None if it has a `problem` instead.
    """

    root: Path
    relative: str
    stamp: str = ""
    digest: str | None = None
    problem: str | None = None

    @property
    def path(self) -> Path:
        return self.root / self.relative

    @property
    def suffix(self) -> str:
        """The suffix that its document was read by, which may not be in its name."""
        return suffix_in(self.digest or ".")

    def is_sheet(self, part: str | None = None) -> bool:
        """Tell whether the file is a spreadsheet, or else the attachment or archived file `part`."""
        suffixes = self.suffix, PurePosixPath(part or "").suffix.lower()
        return any(FORMATS[suffix].is_sheet for suffix in suffixes if suffix in FORMATS)

    @property
    def label(self) -> str:
        """The words of its name and of the folder that it is in, unless that is the root."""
        name = f"{PurePosixPath(self.relative).parent.name} {self.path.stem}"
        return " ".join(name.replace("_", " ").replace("-", " ").split())

    @property
    def id(self) -> str:
        """An identifier to use where a path must not be trusted, as in a web request."""
        return hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class ReadInfo:
    """How a document was read: what was left out, whether OCR was there, and by which reader."""

    omissions: tuple[str, ...] = ()
    with_ocr: bool = False
    with_tables: bool = True
    reader_version: int = 0


class Quotable(NamedTuple):
    """A sentence, by its offsets in the document.

    Attributes:
        repeat: The number of earlier sentences in the document with the same words.
        kind, opens: The kind of its block, and whether it is that block's first sentence.
    """

    start: int
    end: int
    repeat: int
    place: Place
    kind: Kind = Kind.PROSE
    opens: bool = False


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a document. Joined in order, a document's passages are its whole text.

    Attributes:
        context: The title and the nearest headings above it, where its text lacks them.
    """

    start: int
    text: str
    context: str
    sentences: tuple[Quotable, ...]

    @property
    def with_context(self) -> str:
        """The context followed by the text, which is what the models read."""
        return f"{self.context}\n{self.text}".strip()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_pointer(self) -> bool:
        """Whether it is mostly contents, index, links or bibliography."""
        body = [sentence for sentence in self.sentences if sentence.kind is not Kind.HEADING]
        pointers = sum(part.end - part.start for part in body if part.kind is Kind.POINTER)
        return 2 * pointers > sum(part.end - part.start for part in body)

    def texts(self) -> list[str]:
        """Return the text of each sentence."""
        return [self.between(sentence.start, sentence.end) for sentence in self.sentences]

    def between(self, start: int, end: int) -> str:
        """Return the text between two offsets in the document."""
        return self.text[start - self.start : end - self.start]


@dataclass(frozen=True, slots=True)
class Content:
    """A document ready to store.

    Attributes:
        codes: A row for each passage, which is all zeros if the passage has no vector.
        unencoded: The positions of the passages that are waiting for one.
    """

    digest: str
    reading: ReadInfo
    passages: Sequence[Passage]
    codes: Codes
    tables: Sequence[Table] = ()
    unencoded: Sequence[int] = ()


class Outline(NamedTuple):
    """A stored table without its rows, which lie between two offsets in the document."""

    digest: str
    start: int
    end: int
    title: str
    headers: tuple[str, ...]


def suffix_in(digest: str) -> str:
    """Return the suffix with which a document's digest ends."""
    return digest[digest.index(".") :]


def by_digest(files: Iterable[File]) -> dict[str, tuple[File, ...]]:
    """Group files by document, in order of path. Skipped files are left out."""
    copies: dict[str, list[File]] = {}
    for file in sorted(files, key=lambda file: file.path):
        if file.digest:
            copies.setdefault(file.digest, []).append(file)
    return {digest: tuple(held) for digest, held in copies.items()}


def to_codes(vectors: NDArray[np.float32]) -> Codes:
    """Quantise vectors to int8. Only their directions are kept, which is all that a cosine needs."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-12)
    codes: Codes = np.rint(vectors * (127 / peaks)).astype(np.int8)
    return codes
