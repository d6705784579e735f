"""Limits on the size of a document. Each is well above the size of ordinary files."""

import io
import zipfile

from qarac.errors import UnreadableError

MAX_FILE_BYTES = 256 * 2**20
TOO_LARGE = f"too large: over {MAX_FILE_BYTES // 2**20} MiB"
MAX_UNPACKED_BYTES = 2**30
MAX_CHARACTERS = 100_000_000
MAX_CELLS = 20_000_000
MAX_PAGES = 10_000
MAX_DEPTH = 200
MAX_EMBEDDED_FILES = 50_000
MAX_EMBEDDING_DEPTH = 10

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def open_archive(data: bytes) -> zipfile.ZipFile:
    """Open an Office or EPUB container, refusing one that would unpack beyond the limit."""
    if data.startswith(COMPOUND_FILE):
        raise UnreadableError("encrypted, or in an Office format from before 2007")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise UnreadableError("cut off, or not the format that its suffix names") from error
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableError(f"too large: unpacks to over {MAX_UNPACKED_BYTES // 2**20:,} MiB")
    return archive


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableError(f"nested more than {MAX_DEPTH} levels deep")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise UnreadableError(f"too large: a table spans over {MAX_CELLS:,} cells")


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise UnreadableError(f"too large: over {MAX_CHARACTERS:,} characters of text")
