"""Notes in the SQLite file. Their table is made by the first one, so any index of format 1 takes them."""

from collections.abc import Mapping

from qarac.store.database import Database

_TABLE = """CREATE TABLE IF NOT EXISTS notes (
    kind TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (kind, key)
)"""


def read(database: Database, kind: str) -> dict[str, bytes]:
    connection = database.connection
    if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'notes'").fetchall():
        return {}
    return dict(connection.execute("SELECT key, value FROM notes WHERE kind = ?", (kind,)))


def save(database: Database, kind: str, notes: Mapping[str, bytes | None]) -> None:
    with database.annotating():
        database.connection.execute(_TABLE).fetchall()
    with database.annotating():  # A transaction that opens with a write waits for its turn.
        for key, value in notes.items():
            if value is None:
                database.connection.execute(
                    "DELETE FROM notes WHERE (kind, key) = (?, ?)", (kind, key)
                )
            else:
                database.connection.execute(
                    "REPLACE INTO notes VALUES (?, ?, ?)", (kind, key, value)
                )
