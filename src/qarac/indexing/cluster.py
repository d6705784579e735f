"""Reading and encoding on the workers of a Dask cluster. They are sent each file's bytes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any

from qarac.documents import ocr_available, parse
from qarac.documents.reading import contents
from qarac.errors import MissingExtraError, QaracError, UnreadableError
from qarac.indexing.passages import split
from qarac.indexing.survey import size
from qarac.inference import Encoder
from qarac.inference.encoder.model import load
from qarac.inference.runtime.options import Runtime
from qarac.store.records import Content, EncoderRecord, File, ReadInfo, to_codes

Outcome = Content | str
"""A document, or the cause of its being unreadable."""

_JOB_BYTES = 64_000
_JOBS_A_THREAD = 3  # Enough to keep a worker busy, and no more in memory than that.
_PATIENCE_SECONDS = 30


def outcomes(
    address: str, model: Encoder, unread: Mapping[str, Sequence[File]]
) -> Iterator[tuple[str, Outcome]]:
    """By digest, as they come. Dask gives the jobs of a worker that dies to another."""
    try:
        distributed: Any = import_module("distributed")
    except ModuleNotFoundError as error:
        raise MissingExtraError("A cluster", "cluster") from error
    encoder, jobs = EncoderRecord(model.name, model.identity), _jobs(unread)
    try:
        with distributed.Client(address.rstrip("/"), timeout=_PATIENCE_SECONDS) as client:
            pending: set[Any] = set()
            while True:
                client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
                room = _JOBS_A_THREAD * sum(client.nthreads().values()) - len(pending)
                pending |= {
                    client.submit(_work, encoder, job, pure=False)
                    for job in islice(jobs, max(0, room))
                }
                if not pending:
                    return
                try:
                    done, pending = distributed.wait(pending, 1, return_when="FIRST_COMPLETED")
                except TimeoutError:
                    continue
                for future in done:
                    yield from future.result(_PATIENCE_SECONDS).items()
    except QaracError:
        raise
    except Exception as error:  # Dask raises whatever its connections and its workers do.
        raise QaracError(f"The cluster at {address} can't do the work: {error}") from error


class _Job:
    """Each document's bytes or its problem. In a plain dict, Dask would look for tasks."""

    def __init__(self) -> None:
        self.documents: dict[str, bytes | str] = {}


def _jobs(unread: Mapping[str, Sequence[File]]) -> Iterator[_Job]:
    job, filled = _Job(), 0
    for digest, (file, *_) in unread.items():
        try:
            job.documents[digest] = contents(file.path)
        except UnreadableError as error:
            job.documents[digest] = str(error)
        if (filled := filled + size(file)) >= _JOB_BYTES:
            yield job
            job, filled = _Job(), 0
    if job.documents:
        yield job


def _work(encoder: EncoderRecord, job: _Job) -> dict[str, Outcome]:
    model = _model(encoder)
    return {
        digest: data if isinstance(data, str) else _content(model, digest, data)
        for digest, data in job.documents.items()
    }


def _content(model: Encoder, digest: str, data: bytes) -> Outcome:
    try:
        document = parse(data, digest[digest.index(".") :])
    except UnreadableError as error:
        return str(error)
    passages, reading = split(document), ReadInfo(document.omissions, ocr_available())
    codes = to_codes(model.embed_texts([one.with_context for one in passages]))
    return Content(digest, reading, passages, codes, document.tables)


@cache
def _model(encoder: EncoderRecord) -> Encoder:
    """Dask runs a job on each of a worker's threads, so a job takes one core."""
    model = load(encoder.name, runtime=Runtime(threads=1))
    if model.identity != encoder.identity:
        raise QaracError(f"A worker has other weights under the name {encoder.name}")
    return model
