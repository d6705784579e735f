"""Compares folders with the index, and decides what has to change."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qarac.documents import FORMATS, ocr_available
from qarac.errors import InputError
from qarac.indexing.locations import command
from qarac.indexing.moves import moves
from qarac.indexing.reading import contents
from qarac.indexing.survey import UNLISTED, size, survey, with_digest
from qarac.store.protocol import Store
from qarac.store.records import File, ReadInfo, Root, suffix_in
from qarac.store.sql import FORMAT


@dataclass(frozen=True)
class Plan:
    """The changes that make an index match what is now on disk under some paths.

    Attributes:
        roots: The roots being brought up to date; `drop_roots` are those that vanished inside them,
            or moved to them.
        before: The index's files under those roots.
        settled: Files to save at once: their document is stored already, or they have a problem.
        unread: Files whose document is new, grouped by digest.
    """

    roots: list[Root]
    drop_roots: list[Root]
    before: dict[Path, File]
    drop_files: list[File]
    settled: list[File]
    unread: dict[str, list[File]]

    @property
    def size(self) -> int:
        """The number of bytes to read."""
        return sum(size(files[0]) for files in self.unread.values())


def plan(
    store: Store,
    paths: Sequence[Path],
    exclude: Sequence[str] | None,
    include: Sequence[str] | None,
) -> Plan:
    """Plan an update. A file belongs to the deepest root above it, so nested roots share no files."""
    known, files = {root.path: root for root in store.roots()}, store.files()
    moved = moves(known, files, paths)
    known |= {new: replace(known[old], path=new) for old, new in moved.items()}
    covered = [*paths, *moved]
    inside = {path: root for path, root in known.items() if is_under(path, covered)}
    roots = {
        path: replace(root, complete=False) for path, root in inside.items() if os.path.exists(path)
    }
    for path in paths:
        old_root = known.get(path, Root(path))
        roots[path] = Root(
            path,
            exclude=old_root.exclude if exclude is None else tuple(exclude),
            include=old_root.include if include is None else tuple(include),
        )

    before = {file.path: file for file in files if is_under(file.path, covered)}
    avoid = {*roots, Path(store.location)}
    found = [file for root in roots.values() for file in survey(root, avoid=avoid)]
    now = {file.path: with_digest(file, before.get(file.path)) for file in found}
    unlisted = [path for path, file in now.items() if (file.problem or "").startswith(UNLISTED)]

    readable = {
        key for key, reading in store.readings().items() if not _needs_rereading(key, reading)
    }
    settled, unread = [], defaultdict(list)
    for path, file in now.items():
        if file.digest and file.digest not in readable:
            unread[file.digest].append(file)
        elif file != before.get(path):
            settled.append(file)

    drop_files = []
    for path, old in before.items():
        new = now.get(path)
        if (new.root != old.root) if new else not is_under(path, unlisted):
            drop_files.append(old)
    drop_roots = [root for path, root in inside.items() if path not in roots]
    return Plan(list(roots.values()), drop_roots, before, drop_files, settled, dict(unread))


def is_up_to_date(store: Store, todo: Plan, workers: int) -> bool:
    """Tell whether carrying out a plan would leave the index as it is."""
    return (
        store.format == FORMAT
        and not (todo.settled or todo.drop_files or todo.drop_roots)
        and {replace(root, complete=True) for root in todo.roots} <= set(store.roots())
        and _fail_as_before(todo, workers)
    )


def is_under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def targets(store: Store, paths: Sequence[Path]) -> Sequence[Path]:
    """Return the paths to bring up to date: those given, else all roots.

    A missing path is refused, so that an unplugged drive never empties the index.
    """
    roots = []
    if store.exists() or not paths:
        with store.reading():
            roots = [root.path for root in store.roots()]
    paths = paths or [root for root in roots if not any(parent in roots for parent in root.parents)]
    for path in paths:
        if os.path.exists(path):
            continue
        if path in roots:
            raise InputError(
                f"{path} is missing, so nothing was changed and its documents stay in the index. "
                "If it was moved, index it at its new path. "
                f"If it is gone for good, run: {command(store, 'remove', str(path))}"
            )
        raise InputError(f"There is no file or folder at {path}")
    return paths


def _fail_as_before(todo: Plan, workers: int) -> bool:
    """Tell whether the unread files were skipped before, and still are. A new reader may succeed."""

    def were_skipped(files: Iterable[File], problem: str) -> bool:
        skipped = (replace(file, digest=None, problem=problem) for file in files)
        return all(file == todo.before.get(file.path) for file in skipped)

    old = (todo.before.get(files[0].path) for files in todo.unread.values())
    return all(file and file.problem for file in old) and all(
        isinstance(outcome, str) and were_skipped(todo.unread[digest], outcome)
        for digest, outcome in contents(todo.unread, workers)
    )


def _needs_rereading(digest: str, reading: ReadInfo) -> bool:
    """Tell whether reading a document again would gain something, and lose no scanned pages."""
    format, has_ocr = FORMATS[suffix_in(digest)], ocr_available()
    if not reading.with_tables:
        return True
    if (
        format.may_need_ocr
        and reading.with_ocr != has_ocr
        and (reading.with_ocr or reading.omissions)
    ):
        return has_ocr
    return reading.reader_version < format.version
