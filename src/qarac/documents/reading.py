"""Chooses a file's reader by its suffix, and reports every failure as an `UnreadableError`."""

import stat
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from qarac.documents.document import Document
from qarac.documents.limits import MAX_FILE_BYTES
from qarac.documents.outline import outlined
from qarac.errors import UnreadableError

_READERS = {
    ".csv": "delimited:read_csv",
    ".docx": "flowing:read_docx",
    ".epub": "flowing:read_epub",
    ".htm": "html:read",
    ".html": "html:read",
    ".jsonl": "records:read",
    ".log": "plain:read",
    ".markdown": "markdown:read",
    ".md": "markdown:read",
    ".ndjson": "records:read",
    ".pdf": "pdf:read",
    ".pptx": "slides:read",
    ".rst": "rst:read",
    ".tsv": "delimited:read_tsv",
    ".txt": "plain:read",
    ".xlsm": "workbook:read",
    ".xlsx": "workbook:read",
}

SUFFIXES = frozenset(_READERS)
SHEET_SUFFIXES = frozenset(
    suffix for suffix, reader in _READERS.items() if reader.startswith(("delimited", "workbook"))
)


def read(path: Path) -> Document:
    """Read the file at `path` in the format that its suffix names, in either case.

    Raises:
        UnreadableError: With the cause, whatever is wrong with the file.
    """
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise UnreadableError(f"unsupported format ({suffix or 'no suffix'})")
    return parse(contents(path), suffix)


def parse(data: bytes, suffix: str) -> Document:
    """Read bytes as a document in the format that `suffix` names. It fails as `read` does."""
    reader: Callable[[bytes], Document] = resolve_name(f"{__package__}.formats.{_READERS[suffix]}")
    try:
        document = outlined(reader(data))
    except (UnreadableError, KeyboardInterrupt, SystemExit):
        raise
    except RecursionError as error:
        raise UnreadableError("nested too deeply") from error
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        detail = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise UnreadableError(f"damaged, or not a {suffix} file ({detail})") from error
    if not document.blocks:
        raise UnreadableError("; ".join(("no text", *document.omissions)))
    return document


def contents(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"too large: over {MAX_FILE_BYTES // 2**20} MiB")
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError((error.strerror or str(error)).lower()) from error
    if not data:
        raise UnreadableError("empty file")
    return data
