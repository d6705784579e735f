"""`within`: which files a search may look in."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import cast

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.results import Answer, Exploration, Hit, Source, Working
from qarac.store.records import File

Target = StrPath | Source | Hit | Answer | Exploration | File
Within = Target | Iterable[Target] | None

_ID = re.compile("[0-9a-f]{16}")


def select(files: Sequence[File], within: Target | Iterable[Target]) -> set[File]:
    """Find the indexed files that paths, globs, ids or earlier results name."""
    is_several = isinstance(within, Iterable) and not isinstance(within, str)
    indexed = {file.path: file for file in files if file.digest}
    chosen = set()
    for target in cast(Iterable[Target], within if is_several else [within]):
        if isinstance(target, File):
            chosen.add(target)
        elif isinstance(target, Source | Hit | Answer | Exploration):
            chosen |= {indexed[path] for path in map(Path, _cited(target)) if path in indexed}
        elif matches := _named(indexed, os.fspath(target)):
            chosen |= matches
        else:
            raise InputError(f"No indexed file matches {os.fspath(target)}")
    return chosen


def working_of(within: Within) -> Working | None:
    """Return how an answer from a table was computed, if the search is to stay within one."""
    answer = within.answer if isinstance(within, Exploration) else within
    return answer.working if isinstance(answer, Answer) else None


def _cited(result: Source | Hit | Answer | Exploration) -> list[str]:
    match result:
        case Source():
            return [result.path]
        case Hit():
            return [source.path for source in (result.source, *result.copies)]
        case Answer():
            parts: list[Source | Hit | Answer] = [*result.sources, *result.alternatives]
            return [path for part in parts or result.nearest for path in _cited(part)]
        case Exploration():
            hits = (hit for document in result.documents for hit in document.hits)
            return [path for hit in hits for path in _cited(hit)]


def _named(indexed: dict[Path, File], name: str) -> set[File]:
    """Try the name as an id, from the working folder, as the end of a path, and as a glob."""
    if _ID.fullmatch(name) and (found := {file for file in indexed.values() if file.id == name}):
        return found
    here = Path(name).expanduser().resolve()
    if here in indexed:
        return {indexed[here]}
    if found := {file for path, file in indexed.items() if path.is_relative_to(here)}:
        return found
    tail = Path(name).as_posix().lower().replace("**/", "*")
    whole = here.as_posix().lower().replace("**/", "*")
    for path, file in indexed.items():
        inner = "/" + path.relative_to(file.root.parent).as_posix().lower()
        has_tail = f"/{tail}/" in f"{inner}/" or fnmatchcase(inner, f"*/{tail}")
        if has_tail or fnmatchcase(path.as_posix().lower(), whole):
            found.add(file)
    return found
