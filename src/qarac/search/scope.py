"""`within`: which files a search may look in."""

import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from qarac.errors import InputError
from qarac.results import Hit, Source
from qarac.store.protocol import Store
from qarac.store.records import File

Target = str | os.PathLike[str] | Source | Hit | File
Within = Target | Iterable[Target] | None


def select(files: Sequence[File], within: Target | Iterable[Target]) -> set[File]:
    """The indexed files that paths, globs or earlier results name."""
    targets = [within] if isinstance(within, str | os.PathLike | Source | Hit | File) else within
    indexed = {file.path: file for file in files if file.digest}
    chosen = set()
    for target in targets:
        if isinstance(target, File):
            chosen.add(target)
        elif isinstance(target, Hit | Source):
            sources = [target.source, *target.copies] if isinstance(target, Hit) else [target]
            chosen |= {
                indexed[path] for source in sources if (path := Path(source.path)) in indexed
            }
        elif matches := _named(indexed, os.fspath(target)):
            chosen |= matches
        else:
            raise InputError(f"No indexed file matches {os.fspath(target)}")
    return chosen


def _named(indexed: dict[Path, File], name: str) -> set[File]:
    """Try the name from the working folder, then as the end of a path, then as a glob."""
    here = Path(name).expanduser().resolve()
    if here in indexed:
        return {indexed[here]}
    if found := {file for path, file in indexed.items() if path.is_relative_to(here)}:
        return found
    tail = Path(name).as_posix().lower().replace("**/", "*")
    whole = here.as_posix().lower().replace("**/", "*")
    for path, file in indexed.items():
        inner = "/" + path.relative_to(file.root.parent).as_posix().lower()
        if (
            f"/{tail}/" in f"{inner}/"
            or fnmatchcase(inner, f"*/{tail}")
            or fnmatchcase(path.as_posix().lower(), whole)
        ):
            found.add(file)
    return found


def text_of(store: Store, path: str | os.PathLike[str]) -> str:
    """The text of the one indexed document that a path names."""
    with store.reading():
        digests = {file.digest for file in select(store.files(), path) if file.digest}
        if len(digests) > 1:
            raise InputError(f"{os.fspath(path)} names {len(digests)} documents, not one")
        return "".join(passage.text for passage in store.content(digests.pop()).passages)
