"""The SQLite file of an index: connections, transactions, the format version and the writer's lock."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

import apsw

from qarac.errors import InputError, QaracError
from qarac.inference.runtime.options import cache_folder
from qarac.store.errors import BusyError
from qarac.store.sql import FORMAT, check_format, no_index_error


class Database:
    """Gives each thread its own connection. Write-ahead logging lets readers work beside a writer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "index.sqlite"
        self._local = threading.local()

    @property
    def connection(self) -> apsw.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = self._open()
        connection: apsw.Connection = self._local.connection
        return connection

    @property
    def format(self) -> int:
        return int(self.connection.pragma("user_version"))

    def exists(self) -> bool:
        held = getattr(self._local, "connection", None)
        if held and held.readonly("main") and not held.in_transaction:
            del self._local.connection  # It may be immutable, and blind to its owner's changes.
        with self._readable_errors():
            return self._file.is_file() and self.format > 0

    def verify(self) -> None:
        """Read every page, and raise an error if the file is damaged. Once is enough for a thread."""
        if not hasattr(self._local, "is_sound"):
            with self.reading():
                if self.connection.pragma("quick_check", 1) != "ok":
                    raise self._damage()
            self._local.is_sound = True

    def close(self) -> None:
        self._local = threading.local()  # A connection closes once nothing refers to it.

    @contextmanager
    def reading(self) -> Iterator[None]:
        self._require()
        with self._readable_errors(), self.connection:
            check_format(self._folder, self.format)
            yield

    @contextmanager
    def writing(self, *, create: bool = True) -> Iterator[None]:
        import filelock

        if not create:
            self._require()
        if self._folder.is_file():
            raise InputError(f"{self._folder} is a file, and an index is a folder")
        with self._readable_errors():
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                lock = filelock.FileLock(self._folder / "writer.lock").acquire(blocking=False)
            except filelock.Timeout:
                raise BusyError(self._folder) from None
            except OSError as error:
                message = f"The index at {self._folder} can't be written: {error.strerror}"
                raise QaracError(message) from error
            with lock:
                if not self.exists():
                    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE
                    connection = _connect(str(self._file), flags)
                    connection.pragma("journal_mode", "wal")
                    self._local.connection = connection
                check_format(self._folder, self.format)
                self._migrate()
                yield

    @contextmanager
    def annotating(self) -> Iterator[None]:
        self._require()
        with self._readable_errors():
            check_format(self._folder, self.format)
            with self.connection:
                yield

    def transaction(self) -> AbstractContextManager[object]:
        return self.connection

    def rows(self, statement: str, *values: Any) -> list[Any]:
        return self.connection.execute(statement, values).fetchall()

    def many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.executemany(statement, rows)

    def _require(self) -> None:
        if not self.exists():
            raise no_index_error(self._folder)

    def _migrate(self) -> None:
        """Run the scripts up to the current format. `schema.sql` makes format 1. Reading needs none."""
        with self.connection:
            for number in range(self.format + 1, FORMAT + 1):
                script = "schema.sql" if number == 1 else f"migration-{number}.sql"
                self.connection.execute(
                    resources.files(__package__).joinpath(script).read_text("utf-8")
                )
                self.connection.pragma("user_version", number)

    def _open(self) -> apsw.Connection:
        """Connect to the file. A read-only folder has no room for a log, so it is read without one."""
        try:
            return _connect(str(self._file), apsw.SQLITE_OPEN_READWRITE)
        except (apsw.ReadOnlyError, apsw.CantOpenError):
            log = self._file.with_suffix(".sqlite-wal")
            if log.exists() and log.stat().st_size:  # The file alone would be out of date.
                raise
            flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
            return _connect(f"{self._file.as_uri()}?immutable=1", flags)

    def _damage(self) -> QaracError:
        """Describe damage. The cache makes an entry again, whether it is for `--in` or for a pack."""
        cache, remedy = cache_folder().resolve(), "Delete it and index the documents again."
        for entry in (self._folder, self._folder.parent):
            if entry.parent in (cache / "indexes", cache / "packs"):
                remedy = f"Delete the folder {entry} and try again, which makes it afresh."
        return QaracError(f"The index at {self._folder} is damaged. {remedy}")

    @contextmanager
    def _readable_errors(self) -> Iterator[None]:
        try:
            yield
        except (apsw.CorruptError, apsw.NotADBError) as error:
            raise self._damage() from error
        except apsw.Error as error:
            raise QaracError(f"The index at {self._folder} can't be used: {error}") from error


def _connect(name: str, flags: int) -> apsw.Connection:
    connection = apsw.Connection(name, flags=flags)
    connection.set_busy_timeout(10_000)
    connection.pragma("foreign_keys", True)
    connection.pragma("synchronous", "normal")
    return connection
