"""The folders of cached graphs. One counts as there only while its files match its checksum."""

import re
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from qarac.errors import writing_to

_CHECKSUM = "checksum"
_BLOCK = 1 << 18  # Bytes. A block is summed while it is still in the core's cache.
_FOLDER_NAME = re.compile(r"[0-9a-f]{24}|draft-\w+")


def is_intact(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def store(folder: Path, write: Callable[[Path], None]) -> None:
    """Have `write` fill the folder afresh, unless another process just has.

    The checksum is written last, and writers take turns. So a neighbour that has none was left by a
    killed build or by an older release, and is removed.
    """
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with writing_to(folder), FileLock(folder.parent / "lock"):
        if is_intact(folder):
            return
        (folder / _CHECKSUM).unlink(missing_ok=True)
        _remove_unfinished(folder.parent)
        try:
            folder.mkdir(exist_ok=True)
            write(folder)
            (folder / _CHECKSUM).write_bytes(_checksum(folder))
        finally:
            _remove_unfinished(folder.parent)


def _remove_unfinished(cache: Path) -> None:
    for folder in cache.iterdir():
        if _FOLDER_NAME.fullmatch(folder.name) and not (folder / _CHECKSUM).exists():
            shutil.rmtree(folder, ignore_errors=True)


def _checksum(folder: Path) -> bytes:
    """Return the CRC of each block's size and sum, which takes a third of the time of a plain CRC."""
    crc = 0
    for file in sorted(folder.glob("[!.]*.*")):  # This omits the checksum, and any .DS_Store.
        with file.open("rb") as stream:
            while block := stream.read(_BLOCK):
                words = np.frombuffer(block.ljust(_BLOCK, b"\0"), np.uint64)
                crc = zlib.crc32(b"%d %d " % (len(block), words.sum()), crc)
    return b"%08x" % crc
