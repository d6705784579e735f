"""Reads a zip archive in memory. Each file in a known format is cited by its path inside."""

import io
import zipfile
import zlib
from contextlib import suppress
from functools import partial

from qarac.documents.builder import Builder
from qarac.documents.document import Document
from qarac.documents.embedded import File, embedding
from qarac.errors import UnreadableError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# For other methods, zipfile unpacks without a bound before it looks at the size that was asked for.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


def read(data: bytes) -> Document:
    builder = Builder()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, embedding(builder, "file", 1) as embedder:
        files = [
            File(path, _size(member), partial(_unpack, archive, member))
            for member in archive.infolist()
            if _is_visible_file(path := _path(member))
        ]
        embedder.add_files(files)
    return builder.build()


def _path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return "/".join(part for part in path.replace("\\", "/").split("/") if part not in (".", ".."))


def _is_visible_file(path: str) -> bool:
    parts = path.split("/")
    is_hidden = any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts)
    return bool(parts[-1]) and not is_hidden


def _size(member: zipfile.ZipInfo) -> int:
    """Count the packed size where it is larger, as many members can share one long run of padding."""
    return max(member.file_size, member.compress_size) if member.file_size else 0


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpack no more than the declared size. A member that understates it fails its checksum."""
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableError("encrypted")
    if member.compress_type not in _BOUNDED_METHODS:
        raise UnreadableError("compressed with a method other than Deflate")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)
    except _DAMAGE as error:
        raise UnreadableError("damaged") from error
