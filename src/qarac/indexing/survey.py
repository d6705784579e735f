"""Finds the files under a root, as they are on disk now."""

import errno
import hashlib
import io
import os
import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from qarac.documents.formats import CODE
from qarac.documents.limits import MAX_FILE_BYTES, TOO_LARGE
from qarac.documents.reading import suffix_at
from qarac.errors import InputError
from qarac.store.records import File, Root, by_digest

_HIDDEN = (".", "~$")  # Office keeps a "~$" file beside each open document.
# A spreadsheet that has grown is not among these, since its old totals would be wrong.
_APPENDABLE = (".jsonl", ".log", ".markdown", ".mbox", ".md", ".ndjson", ".txt")
_CHUNK_BYTES = 1 << 20
UNLISTED = "the folder can't be listed"


def survey(root: Root, *, avoid: Collection[Path]) -> Iterator[File]:
    """Yield each file that is not hidden, excluded or under a path to avoid, without its digest."""
    is_excluded, is_included = _matcher(root.exclude, "exclude"), _matcher(root.include, "include")
    pending = [root.path]
    while pending:
        path = pending.pop()
        relative, is_root = path.relative_to(root.path).as_posix(), path == root.path
        is_folder = os.path.isdir(path)
        if not is_root and (
            path.name.startswith(_HIDDEN)
            or path in avoid
            or is_excluded(relative + "/" * is_folder)
        ):
            continue
        if not is_folder:
            yield _inspect(root.path, relative, is_wanted=is_root or is_included(relative))
        elif os.path.islink(path):
            yield File(root.path, relative, problem="a link to a folder: add that folder itself")
        else:
            try:
                children = sorted(path.iterdir(), reverse=True)
                if children and not os.access(path, os.X_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                pending += children
            except OSError as error:
                yield File(root.path, relative, problem=f"{UNLISTED}: {error.strerror}")


def files_under(paths: Sequence[Path]) -> tuple[list[tuple[File, ...]], list[str]]:
    """List files without an index. Return each document's copies, and "path: cause" for skipped files."""
    found: dict[Path, File] = {}
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder at {path}")
        found |= {file.path: with_digest(file) for file in survey(Root(path), avoid=())}
    skipped = [f"{path}: {file.problem}" for path, file in found.items() if file.problem]
    return list(by_digest(found.values()).values()), skipped


def with_digest(file: File, old: File | None = None) -> File:
    if file.problem:
        return file
    if old and old.digest and old.stamp == file.stamp:
        return replace(file, digest=old.digest)
    try:
        return replace(file, digest=_stamped_digest(file))
    except OSError as error:
        return replace(file, problem=error.strerror)


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size(file: File) -> int:
    return int(file.stamp.partition(":")[0])


def digest(path: Path) -> str:
    """Return a document's identifier, which is a hash of its bytes followed by its suffix."""
    with path.open("rb") as stream:
        return digest_of(stream, suffix_at(path) or CODE)


def digest_of(stream: io.BufferedIOBase, suffix: str) -> str:
    return hashlib.file_digest(stream, "sha256").hexdigest()[:32] + suffix


def is_outdated(file: File) -> bool:
    """Return whether a file was edited or deleted since indexing. An unplugged drive counts as neither."""
    if not file.root.is_absolute():  # It is in a pack.
        return False
    try:
        return stamp(file.path.stat()) != file.stamp and digest(file.path) != file.digest
    except FileNotFoundError:
        return (file.root.parent if file.relative == "." else file.root).exists()
    except OSError:
        return False


def is_missing(root: Path) -> bool:
    """Tell whether a root was moved, deleted or unplugged. A pack's roots are relative, and never are."""
    return root.is_absolute() and not os.path.exists(root)


def has_only_grown(file: File) -> bool:
    """Tell whether an outdated file is text that was only added to, so that quotes from it stand."""
    try:
        return file.suffix in _APPENDABLE and _stamped_digest(file) == file.digest
    except OSError:
        return False


def _stamped_digest(file: File) -> str:
    """Return the digest of only as many bytes as the file had when it was stamped. A log may have more."""
    hashed, left = hashlib.sha256(), size(file) or MAX_FILE_BYTES
    with file.path.open("rb") as stream:
        while chunk := stream.read(min(left, _CHUNK_BYTES)):
            hashed.update(chunk)
            left -= len(chunk)
    return hashed.hexdigest()[:32] + (suffix_at(file.path) or CODE)


def _matcher(patterns: Sequence[str], name: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise InputError(f"An {name} pattern can't be used: {error}") from error


def _inspect(root: Path, relative: str, *, is_wanted: bool) -> File:
    """Look at one file. One that `is_wanted` is read as source code if it has no known format."""
    path = root / relative
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return File(root, relative, problem="not an ordinary file")
        if not (is_wanted or suffix_at(path)):
            return File(root, relative, problem="not a format that qarac reads")
    except OSError as error:
        return File(root, relative, problem=error.strerror)
    if status.st_size > MAX_FILE_BYTES:
        return File(root, relative, problem=TOO_LARGE)
    return File(root, relative, stamp(status))
