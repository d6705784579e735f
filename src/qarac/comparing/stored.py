"""Compares two indexed documents, as they were when they were indexed."""

import os
import re

from qarac.aliases import StrPath
from qarac.comparing.changes import Changes, material_first
from qarac.comparing.comparison import compare_editions
from qarac.comparing.edition import Edition
from qarac.errors import InputError, NotFoundError, UnreadableError
from qarac.search.scope import select
from qarac.store.protocol import Store
from qarac.store.records import File

_ID = re.compile("[0-9a-f]{16}")


def compare_stored(store: Store, old: StrPath, new: StrPath) -> Changes:
    """Compare the documents that two ids or indexed paths name."""
    with store.reading():
        files = [_named(store, os.fspath(name)) for name in (old, new)]
        contents = [store.content(file.digest or "") for file in files]
    editions, notices = [], []
    for file, content in zip(files, contents, strict=True):
        notices += [f"In {file.path}: {omission}" for omission in content.reading.omissions]
        try:
            editions.append(Edition(file, content.passages))
        except UnreadableError as error:
            raise InputError(f"{file.path} is {error}") from error
    return material_first((one.change for one in compare_editions(*editions).revisions), notices)


def _named(store: Store, name: str) -> File:
    try:
        found = select(store.files(), name)
    except InputError as error:
        if _ID.fullmatch(name):
            raise NotFoundError(f"No indexed document has the id {name}") from error
        raise
    if len(found) > 1:
        raise InputError(f"{name} names {len(found):,} documents, not one")
    return found.pop()
