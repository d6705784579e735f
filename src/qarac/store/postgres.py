"""The server store: PostgreSQL, with pgvector's HNSW on sign bits, and BM25 as FTS5 computes it."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from qarac.store.protocol import Scope
from qarac.store.records import Codes
from qarac.store.relational import RelationalStore
from qarac.store.server import Server
from qarac.text.words import Phrase, terms

_IN_SCOPE = """passage IN (
    SELECT passages.id FROM passages JOIN documents ON documents.id = document WHERE digest = ANY(?)
)"""
_HOLDS = "hashes @> ?::bigint[] AND strpos(terms, ?) > 0"
_OCCURRENCES = f"""
    SELECT passage, size, count(*) OVER ()::float AS counts_by_document,
        (octet_length(terms) - octet_length(replace(terms, ?, ''))) / ?::float AS times
    FROM keywords WHERE {_HOLDS}"""
_BM25 = """
    SELECT passage, sum(
        greatest(ln((passages - counts_by_document + 0.5) / (counts_by_document + 0.5)), 1e-6)
        * 2.2 * times / (times + 1.2 * (0.25 + 0.75 * size * passages::float / terms))
    ) AS score
    FROM totals, ({occurrences}) AS occurrences WHERE {scope}
    GROUP BY passage ORDER BY score DESC, passage LIMIT ?"""


class PostgresStore(RelationalStore):
    _NUMBERS = "(SELECT json_array_elements_text(?::json)::bigint)"

    def __init__(self, url: str) -> None:
        server = Server(url)
        super().__init__(server.location, server)

    def count_passages(self) -> int:
        return int(self._sql("SELECT passages FROM totals")[0][0])

    def nearest(self, vector: NDArray[np.float32], limit: int, scope: Scope) -> list[int]:
        """Search the HNSW graph. With a scope, "+ 0" bypasses it, as scanning a few documents is faster."""
        width, (inside, digests) = len(vector), _within(scope)
        distance = f"(signs::bit({width}) <~> ?::bit({width})){' + 0' * (scope is not None)}"
        query = f"SELECT passage FROM vectors WHERE length(signs) = {width} AND {inside}"
        rows = self._sql(f"{query} ORDER BY {distance} LIMIT ?", *digests, _signs(vector), limit)
        return [number for (number,) in rows]

    def matching(self, phrases: Sequence[Phrase], limit: int, scope: Scope) -> Mapping[int, float]:
        if not phrases:
            return {}
        inside, digests = _within(scope)
        query = _BM25.format(
            occurrences=" UNION ALL ".join([_OCCURRENCES] * len(phrases)), scope=inside
        )
        values = (
            value
            for phrase in phrases
            for text in [_spaced(phrase)]
            for value in (text, len(text.encode()), _hashes(phrase), text)
        )
        return dict(self._sql(query, *values, *digests, limit))

    def containing(self, string: str, limit: int, scope: Scope) -> list[int]:
        if not (phrase := terms(string)):
            return []
        inside, digests = _within(scope)
        query = (
            f"SELECT id FROM keywords JOIN passages ON id = passage WHERE {_HOLDS} AND {inside} "
            "AND strpos(lower(text), lower(?)) > 0 LIMIT ?"
        )
        rows = self._sql(query, _hashes(phrase), _spaced(phrase), *digests, string, limit)
        return [number for (number,) in rows]

    def frequency(self, phrase: Phrase, limit: int) -> int:
        count = f"SELECT count(*) FROM (SELECT 1 FROM keywords WHERE {_HOLDS} LIMIT ?) AS found"
        return int(self._sql(count, _hashes(phrase), _spaced(phrase), limit)[0][0])

    def counts_by_document(self, phrase: Phrase) -> dict[str, int]:
        query = (
            "SELECT digest, count(*) FROM keywords JOIN passages ON passages.id = passage "
            f"JOIN documents ON documents.id = document WHERE {_HOLDS} GROUP BY digest"
        )
        return dict(self._sql(query, _hashes(phrase), _spaced(phrase)))

    def _add_terms(self, passages: Mapping[int, Sequence[str]]) -> None:
        rows = [(key, _spaced(text), _hashes(text), len(text)) for key, text in passages.items()]
        self._database.many("INSERT INTO keywords VALUES (?, ?, ?::bigint[], ?)", rows)
        self._count(passages, 1)

    def _drop_terms(self, passages: Mapping[int, Sequence[str]]) -> None:
        self._sql("DELETE FROM keywords WHERE passage = ANY(?::bigint[])", list(passages))
        self._count(passages, -1)

    def _count(self, passages: Mapping[int, Sequence[str]], sign: int) -> None:
        counts = len(passages), sum(map(len, passages.values()))
        update = "UPDATE totals SET passages = passages + ?, terms = terms + ?"
        self._sql(update, *(sign * count for count in counts))

    def _save_codes(self, numbers: Sequence[int], codes: Codes) -> None:
        width = codes.shape[1]
        self._sql(
            f"CREATE INDEX IF NOT EXISTS signs_{width} ON vectors USING hnsw "
            f"((signs::bit({width})) bit_hamming_ops) WHERE length(signs) = {width}"
        )
        self._database.many(
            "INSERT INTO vectors VALUES (?, ?::varbit, ?) "
            "ON CONFLICT (passage) DO UPDATE SET signs = excluded.signs, code = excluded.code",
            zip(numbers, map(_signs, codes), map(np.ndarray.tobytes, codes), strict=True),
        )


def _within(scope: Scope) -> tuple[str, list[list[str]]]:
    """Return an SQL condition that limits passages to the scope, and its parameters."""
    return ("TRUE", []) if scope is None else (_IN_SCOPE, [list(scope)])


def _spaced(phrase: Sequence[str]) -> str:
    return "".join(f" {term} " for term in phrase)


def _hashes(phrase: Sequence[str]) -> list[int]:
    """Hash the terms, which may be too long for a database index themselves."""
    return sorted({zlib.crc32(term.encode()) for term in phrase})


def _signs(vector: NDArray[np.generic]) -> str:
    return bytes(np.greater(vector, 0).astype(np.uint8) + ord("0")).decode()
