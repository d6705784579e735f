"""Turns new files into what is stored of them, except for their vectors."""

from collections.abc import Iterator, Mapping, Sequence

from qarac.documents import read
from qarac.errors import UnreadableError
from qarac.indexing.passages import unencoded
from qarac.store.records import Content, File


def contents(
    unread: Mapping[str, Sequence[File]], workers: int
) -> Iterator[tuple[str, Content | str]]:
    """Yield each digest in order, with its content or the reason why it can't be read."""
    for digest, files in unread.items():
        yield digest, _content(digest, files[0])


def _content(digest: str, file: File) -> Content | str:
    try:
        return unencoded(digest, read(file.path, file.suffix))
    except UnreadableError as error:
        return str(error)
