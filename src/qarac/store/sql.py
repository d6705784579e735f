"""The protocol of the database connection that `RelationalStore` uses."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from qarac.errors import InputError

FORMAT = 4


class Sql(Protocol):
    """A database, with a connection for each thread. A statement's parameters are question marks."""

    @property
    def format(self) -> int: ...

    def exists(self) -> bool: ...

    def verify(self) -> None: ...

    def close(self) -> None: ...

    def reading(self) -> AbstractContextManager[None]: ...

    def writing(self, *, create: bool = True) -> AbstractContextManager[None]: ...

    def annotating(self) -> AbstractContextManager[None]:
        """Open a transaction that changes no text, and so needs no writer's lock."""

    def transaction(self) -> AbstractContextManager[object]: ...

    def rows(self, statement: str, *values: object) -> list[Any]: ...

    def many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None: ...


def check_format(location: object, found: int) -> None:
    if found > FORMAT:
        raise InputError(
            f"The index at {location} has format {found}, and this qarac reads up to {FORMAT}. "
            "Upgrade qarac to open it."
        )


def no_index_error(location: object) -> InputError:
    return InputError(f"There is no index at {location}. Make one with: qarac index FOLDER")
