"""Recognises an indexed folder or file at a new path, after it was moved or renamed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from qarac.indexing.survey import digest, is_missing, stamp
from qarac.store.records import File


def moves(
    roots: Collection[Path], files: Sequence[File], paths: Iterable[Path]
) -> dict[Path, Path]:
    """Return the new path of each missing root that is now at one of `paths`, or inside one."""
    found: dict[Path, Path] = {}
    missing = sorted(filter(is_missing, roots))
    for new in (path for path in paths if path not in roots):
        for old in (root for root in missing if root not in found):
            there = [
                replace(file, root=new / file.root.relative_to(old))
                for file in files
                if file.digest and file.root.is_relative_to(old)
            ]
            if there and _are_in_place(there):
                inner = (root for root in missing if root.is_relative_to(old))
                found |= {root: new / root.relative_to(old) for root in inner}
                break
    return found


def _are_in_place(files: Sequence[File]) -> bool:
    """Tell whether most are the very files that were indexed, or else all have the same bytes.

    Renaming a folder keeps its files' stamps, and copying doesn't. So a copy takes the place of an
    unplugged drive only if no document would be lost.
    """
    return 2 * sum(map(_has_its_stamp, files)) > len(files) or all(map(_has_its_bytes, files))


def _has_its_stamp(file: File) -> bool:
    try:
        return stamp(file.path.stat()) == file.stamp
    except OSError:
        return False


def _has_its_bytes(file: File) -> bool:
    try:
        return file.path.is_file() and digest(file.path) == file.digest
    except OSError:
        return False
