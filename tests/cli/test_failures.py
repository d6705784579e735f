import errno
import os

import pytest

from qarac.errors import in_words
from qarac.lab import datasets


def test_a_full_disk_is_named_with_its_place(run, monkeypatch):
    def prepare(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(datasets, "prepare", prepare)
    assert run("corpora", ".", "--output", "sets") == (3, "", "Error: The disk is full: sets\n")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
        (OSError(errno.EACCES, "Permission denied", b"notes"), "Permission denied: notes"),
        (OSError(errno.EBUSY, "Busy", "draft", None, "pack"), "Busy: draft -> pack"),
        (OSError(errno.EBADF, "Bad file descriptor", 7), "Bad file descriptor"),
        (OSError("No model is there"), "No model is there"),
        (TimeoutError(), "TimeoutError"),
    ],
)
def test_system_errors_have_no_number(error, message):
    assert in_words(error) == message
