"""Persistence, behind one protocol."""

from pathlib import Path

from qarac.errors import InputError
from qarac.store.protocol import Store
from qarac.store.sqlite import SqliteStore


def open_store(location: str | Path) -> Store:
    """The store at a location. Nothing is created until something is written."""
    if "://" in str(location):
        raise InputError("An index location must be a folder, not a URL")
    return SqliteStore(Path(location).expanduser().resolve())
