"""Runs functions in worker processes, so that a crash costs only the call that caused it.

The pools of `multiprocessing` and loky don't serve a library: they import the user's main script
again or refuse a daemonic parent, and one crash fails every pending call. Here a worker is a plain
subprocess that takes calls on its standard input, and ends when that closes for whatever reason.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, Generic, Self, TypeVar

from qarac.errors import QaracError

T = TypeVar("T")

# It leaves out the package's `__init__`, which imports all of qarac.
_PROGRAM = """
import importlib.util, sys
sys.path = sys.argv[1:]
sys.modules["qarac"] = importlib.util.module_from_spec(importlib.util.find_spec("qarac"))
importlib.import_module("qarac.indexing.workers").serve()
"""
_READY = b"ready\n"
_LENGTH_BYTES = 8


class CrashError(QaracError):
    """A worker ended in the middle of a call."""


class Call(Generic[T]):
    """A call whose outcome stays serialised, and so small, until it is asked for."""

    def __init__(self, function: Callable[[], T]) -> None:
        self.request = pickle.dumps(function)
        self.reply: Future[bytes] = Future()

    def result(self) -> T:
        """Wait for the call, and return or raise what it did."""
        value: T
        value, error = pickle.loads(self.reply.result())
        if error:
            raise error
        return value


class Workers:
    """At most `count` processes, which start as calls arrive and are killed on leaving the `with`."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._calls: SimpleQueue[Call[Any] | None] = SimpleQueue()
        self._threads: list[Thread] = []
        self._processes: list[subprocess.Popen[bytes]] = []
        self._starting = Lock()
        self._is_stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._is_stopped = True
        self.finish()
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.wait()

    def submit(self, function: Callable[..., T], *arguments: object) -> Call[T]:
        call = Call(partial(function, *arguments))
        self._calls.put(call)
        if len(self._threads) < self._count:
            self._threads.append(Thread(target=self._attend, daemon=True))
            self._threads[-1].start()
        return call

    def finish(self) -> None:
        """Let each worker end as soon as no submitted call is left for it."""
        for _ in self._threads:
            self._calls.put(None)

    def _attend(self) -> None:
        """Pass calls to one worker, and replace it whenever it crashes."""
        process = None
        for call in iter(self._calls.get, None):
            try:
                process = process or self._started()
                call.reply.set_result(_exchange(process, call.request))
            except Exception as error:
                _end(process)
                process = None
                call.reply.set_exception(error)
        _end(process)

    def _started(self) -> "subprocess.Popen[bytes]":
        with self._starting:
            if self._is_stopped:
                raise QaracError("The workers have been stopped")
            # Away from the terminal, a worker gets no Ctrl-C, which would look like a crash.
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._processes.append(process)
        assert process.stdout
        # Whatever Python prints as it starts comes before this line.
        if not any(line.endswith(_READY) for line in process.stdout):
            _end(process)
            raise QaracError(f"{sys.executable} can't start a worker. Use one thread to do without")
        return process


def serve() -> None:
    """Be a worker. The pipes move off the standard streams, where any library might use them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                waiting.put(_receive(requests))
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    replies.write(_READY)
    replies.flush()
    while True:
        _send(replies, _outcome(waiting.get()))


def _outcome(request: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(request)(), None))
    except Exception as error:
        return pickle.dumps((None, error))


def _exchange(process: "subprocess.Popen[bytes]", request: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    try:
        _send(process.stdin, request)
        return _receive(process.stdout)
    except (EOFError, OSError) as error:
        raise CrashError("A worker crashed") from error


def _end(process: "subprocess.Popen[bytes] | None") -> None:
    if process:
        with suppress(OSError), process:  # This closes its pipes and waits for it.
            process.kill()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines((len(message).to_bytes(_LENGTH_BYTES), message))
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    message = pipe.read(length)
    if not length or len(message) < length:
        raise EOFError
    return message
