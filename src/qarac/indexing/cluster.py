"""Reads and encodes documents on the workers of a Dask cluster, which are sent each file's bytes."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any

from qarac.documents import parse
from qarac.documents.reading import contents
from qarac.errors import MissingExtraError, QaracError, UnreadableError
from qarac.indexing.passages import unencoded
from qarac.indexing.survey import size
from qarac.indexing.vectors import encoded
from qarac.inference import Encoder
from qarac.inference.encoder.model import load
from qarac.inference.runtime.options import Runtime
from qarac.store.records import Content, EncoderRecord, File, suffix_in

Outcome = Content | str
"""A document that is ready to store, or the reason why it can't be read."""

_JOB_BYTES = 64_000
_JOBS_PER_THREAD = 3  # Enough to keep a worker busy, and no more in memory than that.
_TIMEOUT_SECONDS = 30


def outcomes(
    address: str, model: Encoder, unread: Mapping[str, Sequence[File]]
) -> Iterator[tuple[str, Outcome]]:
    """Yield each document's digest and outcome as it is finished. Dask reassigns a dead worker's jobs."""
    try:
        distributed: Any = import_module("distributed")
    except ModuleNotFoundError as error:
        raise MissingExtraError("A cluster", "cluster") from error
    encoder, jobs = EncoderRecord(model.name, model.identity), _jobs(unread)
    try:
        with distributed.Client(address.rstrip("/"), timeout=_TIMEOUT_SECONDS) as client:
            pending: set[Any] = set()
            while True:
                _await_a_worker(client, address)
                room = _JOBS_PER_THREAD * sum(client.nthreads().values()) - len(pending)
                for job in islice(jobs, max(0, room)):
                    pending.add(client.submit(_work, encoder, job, pure=False))
                if not pending:
                    return
                try:
                    done, pending = distributed.wait(pending, 1, return_when="FIRST_COMPLETED")
                except TimeoutError:
                    continue
                for future in done:
                    yield from future.result(_TIMEOUT_SECONDS).items()
    except QaracError:
        raise
    except Exception as error:  # Dask raises whatever its connections and its workers do.
        raise QaracError(f"The cluster at {address} can't do the work: {error}") from error


def _await_a_worker(client: Any, address: str) -> None:
    if client.nthreads():
        return
    problem = f"The cluster at {address} has no workers"
    warnings.warn(f"{problem}. Waiting {_TIMEOUT_SECONDS} seconds for one.", stacklevel=1)
    try:
        client.wait_for_workers(1, timeout=_TIMEOUT_SECONDS)
    except TimeoutError:
        raise QaracError(f"{problem}. Start one with `dask worker {address}`.") from None


class _Job:
    """Holds each document's bytes, or its problem. Dask would search a plain dict for tasks."""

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
        document = parse(data, suffix_in(digest))
    except UnreadableError as error:
        return str(error)
    return encoded(unencoded(digest, document), model)


@cache
def _model(encoder: EncoderRecord) -> Encoder:
    """Load the encoder once on a worker. It takes one core, since Dask runs a job on each thread."""
    model = load(encoder.name, runtime=Runtime(threads=1))
    if model.identity != encoder.identity:
        raise QaracError(f"A worker has other weights under the name {encoder.name}")
    return model
