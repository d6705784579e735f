"""The errors that qarac raises on purpose. Each message is written for the person who sees it."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

_CAUSES = {errno.ENOSPC: "The disk is full"}


class QaracError(Exception):
    """Something failed for a reason that qarac can name. Commands exit with status 3."""


class InputError(QaracError, ValueError):
    """The caller's input can't be used. Commands exit with status 2."""


class UnreadableError(InputError):
    """A file can't be read as a document. The message is the cause, without the file's name."""


class NotFoundError(InputError):
    """No document, page or conflict has that id or number, or has it any longer."""


class MissingExtraError(InputError):
    """A feature needs an optional part of qarac that isn't installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the extra '{extra}': run pip install '.[{extra}]' in qarac's folder"
        )


class TruncationWarning(UserWarning):
    """A text was longer than a model can take, and only its start was used."""


def in_words(error: Exception) -> str:
    """Return an error's message. The system's own give their cause and any place, and no number."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error) or type(error).__name__
    cause = _CAUSES.get(error.errno or 0, error.strerror)
    paths = (error.filename, error.filename2)
    places = [os.fsdecode(path) for path in paths if isinstance(path, str | bytes | PurePath)]
    return f"{cause}: {' -> '.join(places)}" if places else cause


@contextmanager
def writing_to(place: PurePath) -> Iterator[None]:
    """Name the place in a system error that has none, as when a write finds the disk full."""
    try:
        yield
    except OSError as error:
        if error.strerror and error.filename is None:
            error.filename = str(place)
        raise
