"""Turns new files into what is stored of them, except for their vectors, on several cores."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from qarac.documents import ocr, read, reading
from qarac.documents.outline import outlined
from qarac.errors import UnreadableError
from qarac.indexing.passages import unencoded
from qarac.indexing.survey import size
from qarac.indexing.workers import CrashError, Workers
from qarac.store.records import Content, File

if TYPE_CHECKING:
    from qarac.documents.formats.pdf import Part

T = TypeVar("T")

_PDF = ".pdf"
_PDF_EFFORT = 3  # A byte of PDF is compressed, and takes about this much longer than one of text.
_WORKER_EFFORT = (
    500_000  # Reading this many bytes of text takes about as long as starting a worker.
)
_PARTS_PER_WORKER = 4  # Pages differ, and smaller ranges keep all the workers busy to the end.
_MAX_WORKERS = 8  # Each holds a whole document, so this bounds their memory.
_AHEAD_FILES, _AHEAD_BYTES = 256, 64 * 2**20  # How far reading may get ahead of its consumer.
_OBJECTS_PER_COLLECTION = 200_000


class _Job(NamedTuple):
    digest: str
    size: int
    finish: Callable[[], Content]


def contents(
    unread: Mapping[str, Sequence[File]], workers: int
) -> Iterator[tuple[str, Content | str]]:
    """Yield each digest in order, with its content or the reason why it can't be read.

    Up to `workers` processes share the files, and the pages of a PDF that is too much for one.
    """
    files = {digest: copies[0] for digest, copies in unread.items()}
    total = sum(map(_effort, files.values()))
    # Any other file that is most of the work is read here, which saves sending its content back.
    shared = {
        digest: _effort(file)
        for digest, file in files.items()
        if file.suffix == _PDF or 2 * _effort(file) <= total
    }
    count = min(workers, _MAX_WORKERS, sum(shared.values()) // _WORKER_EFFORT)
    with Workers(count) as pool:
        jobs: deque[_Job] = deque()
        for digest, file in files.items():
            while jobs and _is_far_ahead(jobs):
                yield _finished(jobs.popleft())
            finish: Callable[[], Content]
            if count < 2 or digest not in shared:
                finish = partial(_content, digest, file)
            elif file.suffix == _PDF and _effort(file) > total / count:
                parts = count * _PARTS_PER_WORKER
                calls = [_delegated(pool, _part, file, index, parts) for index in range(parts)]
                finish = partial(_assembled, digest, calls)
            else:
                finish = _delegated(pool, _content, digest, file)
            jobs.append(_Job(digest, size(file), finish))
        pool.finish()
        while jobs:
            yield _finished(jobs.popleft())


def _effort(file: File) -> int:
    return size(file) * (_PDF_EFFORT if file.suffix == _PDF else 1)


def _delegated(pool: Workers, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
    """Start a call in a worker, and return what waits for it. One that needs OCR is redone here."""
    call = pool.submit(_without_ocr, function, *arguments)

    def result() -> T:
        with suppress(ocr.DeferredError):
            value: T = call.result()
            return value
        return function(*arguments)

    return result


def _without_ocr(function: Callable[..., T], *arguments: object) -> T:
    ocr.DEFERRING.set(True)
    return function(*arguments)


def _is_far_ahead(jobs: Sequence[_Job]) -> bool:
    return len(jobs) >= _AHEAD_FILES or sum(job.size for job in jobs) >= _AHEAD_BYTES


def _finished(job: _Job) -> tuple[str, Content | str]:
    try:
        with _collecting_seldom():
            return job.digest, job.finish()
    except UnreadableError as error:
        return job.digest, str(error)
    except CrashError:
        return job.digest, "its reader crashed, or ran out of memory"


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Keep Python's cycle collector from going over a growing document again and again."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_PER_COLLECTION:  # Another thread may be reading too.
        yield
        return
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def _content(digest: str, file: File) -> Content:
    return unencoded(digest, read(file.path, file.suffix))


@_collecting_seldom()
def _part(file: File, index: int, count: int) -> "Part":
    from qarac.documents.formats.pdf import part_of

    with reading.failures_explained(_PDF):
        return part_of(reading.contents(file.path), index, count)


def _assembled(digest: str, calls: Sequence[Callable[[], "Part"]]) -> Content:
    from qarac.documents.formats.pdf import assembled

    with reading.failures_explained(_PDF):
        document = assembled(call() for call in calls)
    return unencoded(digest, outlined(reading.with_text(document)))
