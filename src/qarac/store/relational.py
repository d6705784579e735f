"""The part of a store that SQLite and PostgreSQL share: documents, files, tables and notes."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import compress
from pathlib import Path
from typing import ClassVar

import numpy as np

from qarac.documents.document import Row, Table
from qarac.store.protocol import OPENING
from qarac.store.quotables import passage_of, to_rows
from qarac.store.records import (
    Codes,
    Content,
    EncoderRecord,
    File,
    Outline,
    Passage,
    ReadInfo,
    Root,
)
from qarac.store.sql import Sql
from qarac.text.words import terms

_PASSAGES = "SELECT id, start, text, context, sentences FROM passages"
_FILES = "files JOIN roots ON roots.id = root"
_ROOT = "(SELECT id FROM roots WHERE path = ?)"
_OF_DOCUMENT = "document = (SELECT id FROM documents WHERE digest = ?)"
_json = json.JSONEncoder(separators=(",", ":")).encode


class RelationalStore(ABC):
    """Implements `Store` except for its searches, which each database does in its own way."""

    _NUMBERS: ClassVar[str]
    """An SQL subquery that gives the numbers in a JSON list."""

    def __init__(self, location: str, database: Sql) -> None:
        self.location = location
        self._database, self._sql = database, database.rows

    @property
    def format(self) -> int:
        return self._database.format

    def exists(self) -> bool:
        return self._database.exists()

    def verify(self) -> None:
        self._database.verify()

    def close(self) -> None:
        self._database.close()

    def reading(self) -> AbstractContextManager[None]:
        return self._database.reading()

    def writing(self, *, create: bool = True) -> AbstractContextManager[None]:
        return self._database.writing(create=create)

    def encoder(self) -> EncoderRecord | None:
        rows = self._sql("SELECT name, identity FROM encoder")
        return EncoderRecord(*rows[0]) if rows else None

    def roots(self) -> list[Root]:
        include = "include" if self.format >= 3 else "'[]'"
        rows = self._sql(f"SELECT path, exclude, complete, {include} FROM roots ORDER BY path")
        return [
            Root(
                Path(os.fsdecode(path)),
                tuple(json.loads(exclude)),
                bool(complete),
                tuple(json.loads(include)),
            )
            for path, exclude, complete, include in rows
        ]

    def files(self, digest: str | None = None) -> list[File]:
        where, values = ("", ()) if digest is None else ("WHERE digest = ?", (digest,))
        rows = self._sql(
            f"SELECT path, relative, stamp, digest, problem FROM {_FILES} {where} ORDER BY 1, 2",
            *values,
        )
        return [
            File(Path(os.fsdecode(root)), os.fsdecode(relative), *rest)
            for root, relative, *rest in rows
        ]

    def readings(self) -> dict[str, ReadInfo]:
        rows = self._sql(f"SELECT digest, {self._reading_columns} FROM documents")
        return {digest: _reading(*rest) for digest, *rest in rows}

    def count_passages(self) -> int:
        return int(self._sql("SELECT count(*) FROM passages")[0][0])

    def count_vectors(self) -> int:
        return int(self._sql("SELECT count(*) FROM vectors")[0][0])

    def count_unencoded(self) -> int:
        return int(self._sql(f"SELECT count(*) FROM {self._unencoded}")[0][0])

    def unencoded(self, limit: int) -> dict[int, Passage]:
        first = f"(SELECT passage FROM {self._unencoded} ORDER BY 1 LIMIT ?)"
        return self._passages(f"id IN {first}", limit)

    def content(self, digest: str) -> Content:
        ((document, *reading),) = self._sql(
            f"SELECT id, {self._reading_columns} FROM documents WHERE digest = ?", digest
        )
        rows = self._sql(f"{_PASSAGES} WHERE document = ? ORDER BY start", document)
        passages, numbers = [_passage(*row[1:]) for row in rows], [row[0] for row in rows]
        query = f"SELECT id FROM {self._unencoded} JOIN passages ON id = passage WHERE document = ?"
        waiting = {number for (number,) in self._sql(query, document)}
        positions = [position for position, number in enumerate(numbers) if number in waiting]
        return Content(digest, _reading(*reading), passages, self.codes(numbers), (), positions)

    def has_tables(self) -> bool:
        """An index of format 1 stores no tables."""
        return self.format > 1 and bool(self._sql("SELECT 1 FROM tables LIMIT 1"))

    def outlines(self, digest: str) -> list[Outline]:
        query = f'SELECT start, "end", title, headers FROM tables WHERE {_OF_DOCUMENT} ORDER BY 1'
        return [
            Outline(digest, start, end, title, tuple(json.loads(names)))
            for start, end, title, names in (self._sql(query, digest) if self.format > 1 else ())
        ]

    def table(self, outline: Outline) -> Table:
        query = f"SELECT rows, separator FROM tables WHERE {_OF_DOCUMENT} AND start = ?"
        ((rows, separator),) = self._sql(query, outline.digest, outline.start)
        parsed = [Row(start, end, tuple(cells)) for start, end, cells in json.loads(rows)]
        return Table(outline.title, outline.headers, parsed, separator)

    def passage_at(self, digest: str, offset: int) -> Passage:
        query = f"{_PASSAGES} WHERE {_OF_DOCUMENT} AND start <= ? ORDER BY start DESC LIMIT 1"
        return _passage(*self._sql(query, digest, offset)[0][1:])

    def passages_between(self, digest: str, start: int, end: int) -> list[Passage]:
        first = f"(SELECT max(start) FROM passages WHERE {_OF_DOCUMENT} AND start <= ?)"
        query = f"{_PASSAGES} WHERE {_OF_DOCUMENT} AND start >= {first} AND start < ? ORDER BY 2"
        return [_passage(*row[1:]) for row in self._sql(query, digest, digest, max(start, 0), end)]

    def opening(self, digest: str) -> list[Passage]:
        first = f"{_PASSAGES} WHERE {_OF_DOCUMENT} ORDER BY start LIMIT {OPENING}"
        return [_passage(*row[1:]) for row in self._sql(first, digest)]

    def passage(self, number: int) -> tuple[str, Passage]:
        ((digest, *passage),) = self._sql(
            "SELECT digest, start, text, context, sentences FROM passages "
            "JOIN documents ON documents.id = document WHERE passages.id = ?",
            number,
        )
        return digest, _passage(*passage)

    def codes(self, numbers: Sequence[int]) -> Codes:
        query = f"SELECT passage, code FROM vectors WHERE passage IN {self._NUMBERS}"
        found = dict(self._sql(query, json.dumps(numbers)))
        zeros = bytes(len(next(iter(found.values()), b"")))
        joined = b"".join(found.get(number, zeros) for number in numbers)
        return np.frombuffer(joined, np.int8).reshape(len(numbers), len(zeros))

    def update(
        self,
        *,
        roots: Sequence[Root] = (),
        files: Sequence[File] = (),
        content: Content | None = None,
        drop_roots: Sequence[Root] = (),
        drop_files: Sequence[File] = (),
    ) -> None:
        with self._database.transaction():
            self._sql("UPDATE generation SET number = number + 1")
            self._database.many(
                "INSERT INTO roots (path, exclude, complete, include) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (path) DO UPDATE SET exclude = excluded.exclude, "
                "complete = excluded.complete, include = excluded.include",
                [
                    (
                        bytes(root.path),
                        json.dumps(root.exclude),
                        root.complete,
                        json.dumps(root.include),
                    )
                    for root in roots
                ],
            )
            touched = {file.digest for file in files}
            for file in (*drop_files, *files):
                drop = f"DELETE FROM files WHERE root = {_ROOT} AND relative = ? RETURNING digest"
                touched.update(digest for (digest,) in self._sql(drop, *_key(file)))
            for file in files:
                row = (*_key(file), file.stamp, file.digest, file.problem)
                self._sql(f"INSERT INTO files VALUES ({_ROOT}, ?, ?, ?, ?)", *row)
            for root in drop_roots:
                self._sql("DELETE FROM roots WHERE path = ?", os.fsencode(root.path))
            if content:
                self._drop_document(content.digest)
                self._insert(content)
            for digest in filter(None, touched):
                self._follow_files(digest)

    def set_encoder(
        self, encoder: EncoderRecord, encode: Callable[[Sequence[Passage]], Codes]
    ) -> None:
        with self._database.transaction():
            self._sql("UPDATE generation SET number = number + 1; DELETE FROM encoder")
            self._sql("INSERT INTO encoder VALUES (?, ?)", encoder.name, encoder.identity)
            after = "id IN (SELECT passage FROM vectors WHERE passage > ? ORDER BY 1 LIMIT 512)"
            last = 0
            while page := self._passages(after, last):
                self._save_codes(list(page), encode(list(page.values())))
                last = max(page)

    def add_codes(self, identity: str, passages: Mapping[int, Passage], codes: Codes) -> bool:
        with self._database.annotating():
            self._sql("UPDATE generation SET number = number + 1")  # This waits for any writer.
            if not self._sql("SELECT 1 FROM encoder WHERE identity = ?", identity):
                return False
            # A writer may have dropped a passage meanwhile, and even given its number to another.
            now = self._passages(f"id IN {self._NUMBERS}", json.dumps(list(passages)))
            is_same = [now.get(number) == passage for number, passage in passages.items()]
            numbers = list(compress(passages, is_same))
            self._save_codes(numbers, codes[is_same])
            self._sql(
                f"DELETE FROM unencoded WHERE passage IN {self._NUMBERS}", json.dumps(numbers)
            )
        return True

    def notes(self, kind: str) -> dict[str, bytes]:
        return dict(self._sql("SELECT key, value FROM notes WHERE kind = ?", kind))

    def save_notes(self, kind: str, saved: Mapping[str, bytes | None], /) -> None:
        with self._database.annotating():
            self._database.many(
                "DELETE FROM notes WHERE kind = ? AND key = ?",
                [(kind, key) for key, value in saved.items() if value is None],
            )
            self._database.many(
                "INSERT INTO notes VALUES (?, ?, ?) "
                "ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value",
                [(kind, key, value) for key, value in saved.items() if value is not None],
            )

    @abstractmethod
    def _add_terms(self, passages: Mapping[int, Sequence[str]]) -> None:
        """Index each passage's terms."""

    @abstractmethod
    def _drop_terms(self, passages: Mapping[int, Sequence[str]]) -> None:
        """Undo `_add_terms`, given the same passages and terms."""

    @abstractmethod
    def _save_codes(self, numbers: Sequence[int], codes: Codes) -> None:
        """Add or replace the passages' vectors."""

    @property
    def _reading_columns(self) -> str:
        """The columns of a `ReadInfo`. Formats 2 and 3 each added one, which older ones read as false."""
        added = ("with_tables", "reader_version")[: self.format - 1]
        return ", ".join(["omissions", "with_ocr", *added, "FALSE", "FALSE"][:4])

    @property
    def _unencoded(self) -> str:
        """The table of waiting passages. Before format 4, none waited."""
        return "unencoded" if self.format >= 4 else "(SELECT 0 AS passage LIMIT 0) AS unencoded"

    def _passages(self, condition: str, value: object) -> dict[int, Passage]:
        rows = self._sql(f"{_PASSAGES} WHERE {condition} ORDER BY id", value)
        return {number: _passage(*rest) for number, *rest in rows}

    def _insert(self, content: Content) -> None:
        name, reading = self._name(content.digest), content.reading
        ((document,),) = self._sql(
            "INSERT INTO documents (digest, name, omissions, with_ocr, with_tables, reader_version) "
            "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            *(content.digest, name, json.dumps(reading.omissions)),
            *(reading.with_ocr, reading.with_tables, reading.reader_version),
        )
        self._database.many(
            "INSERT INTO passages (document, start, text, context, sentences) VALUES (?, ?, ?, ?, ?)",
            [(document, *_row(passage)) for passage in content.passages],
        )
        passages = self._terms(document, name)
        numbers, has_code = list(passages), np.asarray(content.codes.any(axis=1))
        if has_code.any():
            self._save_codes(list(compress(numbers, has_code)), content.codes[has_code])
        waiting = [(numbers[position],) for position in content.unencoded]
        self._database.many("INSERT INTO unencoded VALUES (?)", waiting)
        self._add_terms(passages)
        for table in content.tables:
            self._sql(
                "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(document, table.rows[0].start, table.rows[-1].end, table.title),
                *(_json(table.headers), table.separator, _json(table.rows)),
            )

    def _follow_files(self, digest: str) -> None:
        """Bring a document in line with the files that hold it: drop it, or index its new name."""
        if (name := self._name(digest)) is None:
            self._drop_document(digest)
            return
        renamed = "SELECT id, name FROM documents WHERE digest = ? AND name != ?"
        for document, old_name in self._sql(renamed, digest, name):
            self._drop_terms(self._terms(document, old_name))
            self._add_terms(self._terms(document, name))
            self._sql("UPDATE documents SET name = ? WHERE id = ?", name, document)

    def _drop_document(self, digest: str) -> None:
        for document, name in self._sql("SELECT id, name FROM documents WHERE digest = ?", digest):
            self._drop_terms(self._terms(document, name))
            self._sql("DELETE FROM passages WHERE document = ?", document)
            self._sql("DELETE FROM documents WHERE id = ?", document)

    def _name(self, digest: str) -> str | None:
        first = f"SELECT relative, path FROM {_FILES} WHERE digest = ? ORDER BY 1, 2 LIMIT 1"
        for relative, root in self._sql(first, digest):
            return " ".join(terms(File(Path(os.fsdecode(root)), os.fsdecode(relative)).label))
        return None

    def _terms(self, document: int, name: str | None) -> dict[int, list[str]]:
        """Return the keyword terms of each of a document's passages, by number and in order."""
        query = "SELECT id, context, text FROM passages WHERE document = ? ORDER BY start"
        return {
            number: [*(name or "").split(), *terms(f"{context} {text}")]
            for number, context, text in self._sql(query, document)
        }


def _key(file: File) -> tuple[bytes, bytes]:
    return os.fsencode(file.root), os.fsencode(file.relative)


def _reading(omissions: str, with_ocr: int, with_tables: int, version: int) -> ReadInfo:
    return ReadInfo(tuple(json.loads(omissions)), bool(with_ocr), bool(with_tables), int(version))


def _row(passage: Passage) -> tuple[int, str, str, str]:
    return passage.start, passage.text, passage.context, _json(to_rows(passage.sentences))


def _passage(start: int, text: str, context: str, sentences: str) -> Passage:
    return passage_of(start, text, context, json.loads(sentences))
