"""Stores an index in SQLite or PostgreSQL, behind the `Store` protocol."""

from pathlib import Path

from qarac.errors import InputError, MissingExtraError
from qarac.store.protocol import Store
from qarac.store.sqlite import SqliteStore


def is_url(location: str | Path) -> bool:
    return "://" in str(location)


def open_store(location: str | Path) -> Store:
    """Open the store at a location. Nothing is created until something is written."""
    if not is_url(location):
        return SqliteStore(Path(location).expanduser().resolve())
    if not str(location).startswith(("postgresql://", "postgres://")):
        raise InputError("An index's location is a folder, a pack or a postgresql:// URL")
    try:
        from qarac.store.postgres import PostgresStore
    except ModuleNotFoundError as error:
        raise MissingExtraError("An index in PostgreSQL", "postgres") from error
    return PostgresStore(str(location))
