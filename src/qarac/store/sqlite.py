"""The embedded store: one SQLite file, with FTS5 for keywords and a scan of sign bits for vectors."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from qarac.store.database import Database
from qarac.store.protocol import Scope
from qarac.store.records import Codes
from qarac.store.relational import RelationalStore
from qarac.store.signs import SignTable, sign_bits
from qarac.text.words import Phrase, terms

T = TypeVar("T")

_PAGE_ROWS = 20_000
_DOCUMENTS = "(SELECT id FROM documents WHERE digest IN (SELECT value FROM json_each(?1)))"
_SCOPE = f"SELECT id FROM passages WHERE document IN {_DOCUMENTS}"
# The plus stops SQLite from running the keyword query once for each passage in the scope.
_IN_SCOPE = f"(?1 IS NULL OR +keywords.rowid IN ({_SCOPE}))"
_NOTES = """CREATE TABLE IF NOT EXISTS notes (
    kind TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (kind, key)
)"""


class SqliteStore(RelationalStore):
    """An index in a folder. The table of notes is made on first use, so format 1 takes notes too."""

    _NUMBERS = "(SELECT value FROM json_each(?))"

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder), Database(folder))
        self._cache: tuple[int, dict[str, Any]] = (-1, {})

    def close(self) -> None:
        super().close()
        self._cache = (-1, {})

    def count_passages(self) -> int:
        return self._cached("count", super().count_passages)

    def nearest(self, vector: NDArray[np.float32], limit: int, scope: Scope) -> list[int]:
        table = self._cached("signs", lambda: SignTable(self._signs()))
        inside = f"SELECT passage FROM vectors WHERE passage IN ({_SCOPE})"
        among = None if scope is None else [row[0] for row in self._sql(inside, _json(scope))]
        return table.nearest(vector, limit, among)

    def matching(self, phrases: Sequence[Phrase], limit: int, scope: Scope) -> Mapping[int, float]:
        query = (
            f"SELECT rowid, -bm25(keywords) AS score FROM keywords(?2) WHERE {_IN_SCOPE} "
            "ORDER BY score DESC LIMIT ?3"
        )
        return dict(self._sql(query, _json(scope), _any_of(phrases), limit))

    def containing(self, string: str, limit: int, scope: Scope) -> list[int]:
        query = (
            "SELECT id FROM keywords(?2) JOIN passages ON id = keywords.rowid "
            f"WHERE {_IN_SCOPE} AND instr(lower(text), lower(?3)) LIMIT ?4"
        )
        rows = self._sql(query, _json(scope), _any_of([terms(string)]), string, limit)
        return [number for (number,) in rows]

    def frequency(self, phrase: Phrase, limit: int) -> int:
        count = "SELECT count(*) FROM (SELECT 1 FROM keywords(?) LIMIT ?)"
        return int(self._sql(count, _any_of([phrase]), limit)[0][0])

    def counts_by_document(self, phrase: Phrase) -> dict[str, int]:
        query = (
            "SELECT digest, count(*) FROM keywords(?) JOIN passages ON passages.id = keywords.rowid "
            "JOIN documents ON documents.id = document GROUP BY digest"
        )
        return dict(self._sql(query, _any_of([phrase])))

    def notes(self, kind: str) -> dict[str, bytes]:
        has_table = self._sql("SELECT 1 FROM sqlite_schema WHERE name = 'notes'")
        return super().notes(kind) if has_table else {}

    def save_notes(self, kind: str, saved: Mapping[str, bytes | None], /) -> None:
        with self._database.annotating():
            self._sql(_NOTES)
        super().save_notes(kind, saved)  # A transaction that opens with a write waits for its turn.

    def _cached(self, name: str, compute: Callable[[], T]) -> T:
        """Return `compute()`, cached until the next write. It is for passes over the whole index."""
        with self._database.transaction():
            ((generation,),) = self._sql("SELECT number FROM generation")
            if (cache := self._cache)[0] != generation:
                cache = self._cache = (generation, {})
            if name not in cache[1]:
                cache[1][name] = compute()
        kept: T = cache[1][name]
        return kept

    def _signs(self) -> Iterator[list[tuple[int, bytes]]]:
        query = "SELECT passage, signs FROM vectors WHERE passage > ? ORDER BY 1 LIMIT ?"
        page = self._sql(query, 0, _PAGE_ROWS)
        while page:
            yield page
            page = self._sql(query, page[-1][0], _PAGE_ROWS)

    def _add_terms(self, passages: Mapping[int, Sequence[str]]) -> None:
        rows = [(number, " ".join(words)) for number, words in passages.items()]
        self._database.many("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", rows)

    def _drop_terms(self, passages: Mapping[int, Sequence[str]]) -> None:
        """Remove passages from the keyword index. FTS5 keeps no text, so it needs their terms again."""
        rows = [(number, " ".join(words)) for number, words in passages.items()]
        delete = "INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)"
        self._database.many(delete, rows)

    def _save_codes(self, numbers: Sequence[int], codes: Codes) -> None:
        signs, blobs = map(bytes, sign_bits(codes)), map(np.ndarray.tobytes, codes)
        rows = zip(numbers, signs, blobs, strict=True)
        self._database.many("REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def _json(scope: Scope) -> str | None:
    return None if scope is None else json.dumps(list(scope))


def _any_of(phrases: Iterable[Sequence[str]]) -> str:
    """Build an FTS5 query. Terms hold no quotation marks, so quoting them escapes all syntax."""
    return " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases) or '""'
