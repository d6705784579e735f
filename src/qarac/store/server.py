"""Connections to PostgreSQL: transactions, the format version and the writer's lock."""

import re
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import resources
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import psycopg

from qarac.errors import InputError, QaracError
from qarac.store.errors import BusyError
from qarac.store.sql import FORMAT, check_format, no_index_error

_SCHEMA = re.compile(r"[a-z_][a-z0-9_]{0,62}")
_SETTINGS = "SET hnsw.ef_search = 1000; SET hnsw.iterative_scan = relaxed_order; SET jit = off"


class Server:
    """An index in PostgreSQL is a schema: "qarac", or the one that the URL's `schema` parameter names.

    Attributes:
        location: The URL without any password.
    """

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            user, _, host = parts.netloc.rpartition("@")
            if "@" in parts.path + parts.query + parts.fragment or not re.fullmatch(
                r"(?:(?:\[.*?\]|[^:,]*)(?::\d+)?,?)*", host
            ):
                raise ValueError
        except ValueError:
            raise InputError(
                "That PostgreSQL URL can't be read. Percent-encode any @, /, ? or # in its password."
            ) from None
        settings = dict(parse_qsl(parts.query))
        name, _, password = user.partition(":")
        shown = urlencode([pair for pair in settings.items() if "password" not in pair[0].lower()])
        self._address = f"{parts.scheme}://{name}{'@' * bool(name)}{host}{parts.path}"
        self.location = f"{self._address}?{shown}" if shown else self._address
        self._schema = settings.pop("schema", "qarac")
        if not _SCHEMA.fullmatch(self._schema):
            raise InputError("A schema's name has only small letters, digits and underscores")
        # Left to itself, a client gets bytes in place of text from a SQL_ASCII database.
        self._settings: dict[str, Any] = {"connect_timeout": 10, "client_encoding": "utf8"}
        self._settings |= settings
        if password:
            self._settings["password"] = unquote(password)
        self._local = threading.local()

    @property
    def format(self) -> int:
        ((table,),) = self.rows("SELECT to_regclass(?)", f'"{self._schema}".format')
        return int(self.rows("SELECT number FROM format")[0][0]) if table else 0

    def exists(self) -> bool:
        with self._session():
            return self.format > 0

    def verify(self) -> None:
        """Do nothing, since the server's files are in its administrator's care."""

    def close(self) -> None:
        if connection := getattr(self._local, "connection", None):
            connection.close()
        self._local = threading.local()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._session():
            is_idle = self._connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
            with self.transaction():
                if is_idle:
                    self.rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                self._require()
                yield

    @contextmanager
    def writing(self, *, create: bool = True) -> Iterator[None]:
        """Take the writer's lock. It belongs to the connection, so it is released if its holder dies."""
        key = zlib.crc32(f"qarac {self._schema}".encode())
        with self._session():
            if not self.rows("SELECT pg_try_advisory_lock(?::bigint)", key)[0][0]:
                raise BusyError(self.location)
            try:
                if create and not self.format:
                    self._create()
                self._require()
                self._migrate()
                yield
            finally:
                with suppress(psycopg.Error):
                    self.rows("SELECT pg_advisory_unlock(?::bigint)", key)

    @contextmanager
    def annotating(self) -> Iterator[None]:
        with self._session(), self.transaction():
            self._require()
            yield

    def transaction(self) -> AbstractContextManager[object]:
        return self._connection.transaction()

    def rows(self, statement: str, *values: object) -> list[Any]:
        cursor = self._connection.execute(statement.replace("?", "%s").encode(), values or None)
        return cursor.fetchall() if cursor.description else []

    def many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.cursor().executemany(statement.replace("?", "%s").encode(), rows)

    @property
    def _connection(self) -> psycopg.Connection[Any]:
        if not hasattr(self._local, "connection"):
            self._local.connection = psycopg.connect(
                self._address, autocommit=True, prepare_threshold=None, **self._settings
            )
            path = f"'\"{self._schema}\", ' || current_setting('search_path')"
            self.rows(f"SELECT set_config('search_path', {path}, false); {_SETTINGS}")
        connection: psycopg.Connection[Any] = self._local.connection
        return connection

    @contextmanager
    def _session(self) -> Iterator[None]:
        """Run a job with readable errors. A broken connection is reopened between jobs, never in one."""
        local, depth = self._local, getattr(self._local, "depth", 0)
        local.depth = depth + 1
        try:
            if not depth and hasattr(local, "connection"):
                try:
                    self.rows("SELECT 1")
                except psycopg.OperationalError:
                    del local.connection
            yield
        except psycopg.Error as error:
            cause = " ".join(str(error).split())
            raise QaracError(f"The index at {self.location} can't be used: {cause}") from error
        finally:
            local.depth = depth

    def _require(self) -> None:
        if not (found := self.format):
            raise no_index_error(self.location)
        check_format(self.location, found)

    def _create(self) -> None:
        """Create the index's schema. pgvector goes in `public`, where other indexes find it too."""
        with self.transaction():
            self.rows("SELECT pg_advisory_xact_lock(0, 0)")  # Or two new indexes would race.
            self.rows("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
            # IF NOT EXISTS would need the right to create schemas, even for one that exists.
            if not self.rows("SELECT 1 FROM pg_namespace WHERE nspname = ?", self._schema):
                self.rows(f'CREATE SCHEMA "{self._schema}"')
            self.rows(resources.files(__package__).joinpath("postgres.sql").read_text("utf-8"))

    def _migrate(self) -> None:
        """Run the scripts after format 2, which `postgres.sql` makes. SQLite uses the same ones."""
        with self.transaction():
            for number in range(self.format + 1, FORMAT + 1):
                script = resources.files(__package__).joinpath(f"migration-{number}.sql")
                self.rows(script.read_text("utf-8"))
                self.rows("UPDATE format SET number = ?", number)
