"""Reads files that are held inside another: the members of an archive, and a message's attachments.

The limits on size and count are shared by a whole nest, such as a zip in a message in a zip. A nest
that passes one is refused. Any other fault costs only the file that has it.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from qarac.documents import limits
from qarac.documents.builder import Builder
from qarac.documents.document import Document
from qarac.documents.formats import HEAD_BYTES, lacks_suffix, suffix_of
from qarac.documents.reading import parse_blocks
from qarac.errors import UnreadableError

_UNSUPPORTED = "unsupported format"


class File(NamedTuple):
    """A file inside another.

    Attributes:
        size: How many bytes unpacking it may take.
        read: Returns its bytes, never more than `size`, or raises an `UnreadableError`.
    """

    name: str
    size: int
    read: Callable[[], bytes]

    @classmethod
    def of(cls, name: str, data: bytes) -> "File":
        return cls(name, len(data), lambda: data)


class _NestTooLargeError(UnreadableError):
    """Passes through every level of a nest, and so refuses the outermost file."""


@dataclass
class _Nest:
    """What the outermost file and everything in it have used so far."""

    depth: int = 0
    files: int = 0
    size: int = 0

    def charge(self, files: int = 0, size: int = 0) -> None:
        self.files += files
        self.size += size
        if self.files > limits.MAX_EMBEDDED_FILES:
            raise _NestTooLargeError(f"too large: holds over {limits.MAX_EMBEDDED_FILES:,} files")
        if self.size > limits.MAX_UNPACKED_BYTES:
            mebibytes = limits.MAX_UNPACKED_BYTES // 2**20
            raise _NestTooLargeError(f"too large: unpacks to over {mebibytes:,} MiB")


_NEST: ContextVar[_Nest | None] = ContextVar("nest", default=None)


class Embedder:
    """Adds the files that a document holds, each under its name as a heading of the given level.

    Attributes:
        unread: The names of the files that were left out, by cause.
    """

    def __init__(self, builder: Builder, nest: _Nest, level: int) -> None:
        self.unread: defaultdict[str, list[str]] = defaultdict(list)
        self._builder, self._nest, self._level = builder, nest, level

    def add_files(self, files: Sequence[File]) -> None:
        """Add each file that is in a known format. All are counted before the first is unpacked."""
        self._nest.charge(files=len(files))
        wanted = []
        for file in files:
            if cause := _cause_to_skip(file):
                self.unread[cause].append(file.name)
            else:
                wanted.append(file)
        self._nest.charge(size=sum(file.size for file in wanted))
        for file in wanted:
            self._add(file.name, partial(self._parse, file))

    def add_document(self, name: str, read: Callable[[], Document]) -> None:
        """Add something that has no bytes of its own, such as a message attached to another."""
        self._nest.charge(files=1)
        self._add(name, read)

    def _add(self, name: str, read: Callable[[], Document]) -> None:
        try:
            if self._nest.depth > limits.MAX_EMBEDDING_DEPTH:
                raise UnreadableError(f"nested more than {limits.MAX_EMBEDDING_DEPTH} files deep")
            document = read()
        except _NestTooLargeError:
            raise
        except UnreadableError as error:
            self.unread[str(error)].append(name)
        else:
            self._builder.embed(document, name, self._level)

    def _parse(self, file: File) -> Document:
        data = file.read()
        if not (suffix := suffix_of(file.name, data[:HEAD_BYTES])):
            raise UnreadableError(_UNSUPPORTED)
        if suffix != ".zip":
            self._nest.charge(size=_unpacked_size(data))
        return parse_blocks(data, suffix)


@contextmanager
def embedding(builder: Builder, unit: str, level: int) -> Iterator[Embedder]:
    """Go one level into a nest, and on leaving list what was left out, with `unit` as the word for it."""
    nest = _NEST.get() or _Nest()
    token = _NEST.set(nest)
    nest.depth += 1
    embedder = Embedder(builder, nest, level)
    try:
        yield embedder
    finally:
        nest.depth -= 1
        _NEST.reset(token)
    for cause, names in embedder.unread.items():
        builder.omit(cause, unit, names)


def _cause_to_skip(file: File) -> str | None:
    if not (suffix_of(file.name) or lacks_suffix(PurePosixPath(file.name).name)):
        return _UNSUPPORTED
    if file.size > limits.MAX_FILE_BYTES:
        return limits.TOO_LARGE
    return None if file.size else "empty file"


def _unpacked_size(data: bytes) -> int:
    """Return what an Office file or an EPUB unpacks to, and 0 for a file that is no archive."""
    try:
        return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return 0
