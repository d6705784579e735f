"""Chooses a file's reader by its suffix, and reports every failure as an `UnreadableError`."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

from qarac.documents.document import Document
from qarac.documents.formats import FORMATS, HEAD_BYTES, lacks_suffix, suffix_of
from qarac.documents.limits import MAX_FILE_BYTES, TOO_LARGE
from qarac.documents.outline import outlined
from qarac.errors import QaracError, UnreadableError


def suffix_at(path: Path) -> str | None:
    """Return the key in `FORMATS` for a file. Only one that has no suffix is opened."""
    if not (lacks_suffix(path.name) and path.is_file()):
        return suffix_of(path.name)
    with path.open("rb") as stream:
        return suffix_of(path.name, stream.read(HEAD_BYTES))


def read(path: Path, suffix: str | None = None) -> Document:
    """Read the file at `path`, in the format that `suffix` or else the file itself shows.

    Raises:
        UnreadableError: With the cause, whatever is wrong with the file.
    """
    data = contents(path)
    if not (suffix := suffix or suffix_of(path.name, data[:HEAD_BYTES])):
        raise UnreadableError(f"unsupported format ({path.suffix.lower() or 'no suffix'})")
    return parse(data, suffix)


def parse(data: bytes, suffix: str) -> Document:
    """Read bytes as a document in the format that `suffix` names. It fails as `read` does."""
    return outlined(parse_blocks(data, suffix))


def parse_blocks(data: bytes, suffix: str) -> Document:
    """Read bytes as `parse` does, but leave the sections for the document that will hold them."""
    name = f"{__package__}.formats.{FORMATS[suffix].reader}"
    reader: Callable[[bytes], Document] = resolve_name(name)
    with failures_explained(suffix):
        return with_text(reader(data))


def with_text(document: Document) -> Document:
    """Return the document, unless it is empty."""
    if not document.blocks:
        raise UnreadableError("; ".join(("no text", *document.omissions)))
    return document


@contextmanager
def failures_explained(suffix: str) -> Iterator[None]:
    """Turn whatever a format's reader raises into an `UnreadableError`."""
    try:
        yield
    except (QaracError, KeyboardInterrupt, SystemExit):
        raise
    except RecursionError as error:
        raise UnreadableError("nested too deeply") from error
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        detail = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise UnreadableError(f"damaged, or not a {suffix} file ({detail})") from error


def contents(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise UnreadableError(TOO_LARGE)
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError((error.strerror or str(error)).lower()) from error
    if not data:
        raise UnreadableError("empty file")
    return data
