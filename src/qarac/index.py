"""The one object that most programs need."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

import platformdirs

from qarac.answering.ask import ask
from qarac.indexing import indexer
from qarac.indexing.encoders import EncoderChoice
from qarac.indexing.indexer import Progress
from qarac.indexing.reports import status
from qarac.results import Answer, Hits, Report, Status
from qarac.runtime.cross_encoder import CrossEncoder
from qarac.runtime.options import Runtime, cache_folder
from qarac.runtime.span_reader import SpanReader
from qarac.search.retrieval import KEYWORD_WEIGHT, Retrieval
from qarac.search.scope import Within, text_of
from qarac.store import open_store
from qarac.vectors.model import Model

StrPath = str | os.PathLike[str]


class Index:
    """A searchable collection of documents. Threads may share one.

    Args:
        location: A folder for the index's own files. The default is `QARAC_INDEX`, else the user's
            data folder. Only `add` creates it.
        model: The encoder, or its folder or hub name. The default is the one that the index was
            built with, and the shipped model for a new index.
        runtime: How to run the models.
    """

    def __init__(
        self,
        location: StrPath | None = None,
        *,
        model: Model | StrPath | None = None,
        runtime: Runtime | None = None,
    ) -> None:
        default = os.environ.get("QARAC_INDEX") or platformdirs.user_data_path("qarac") / "index"
        self._store = open_store(os.fspath(location or default))
        self._runtime = runtime or Runtime()
        self._encoder = EncoderChoice(model, self._runtime)

    @classmethod
    def of(
        cls, path: StrPath, *, model: Model | StrPath | None = None, runtime: Runtime | None = None
    ) -> Self:
        """The index that the user's cache keeps for one folder or file. `add(path)` fills it."""
        name = model.name if isinstance(model, Model) else model or ""
        key = hashlib.sha256(os.fsencode(_absolute(path)) + b"\0" + os.fsencode(name)).hexdigest()[
            :24
        ]
        return cls(cache_folder() / "indexes" / key, model=model, runtime=runtime)

    def add(
        self,
        *paths: StrPath,
        exclude: str | Sequence[str] | None = None,
        reencode: bool = False,
        progress: Progress = lambda done, total: None,
    ) -> Report:
        """Bring the index up to date with folders or files; with none, with all that were added.

        Args:
            exclude: Patterns to leave out, as in `.gitignore`. They are remembered for these paths
                until others are given.
            reencode: First move the whole index to this object's model, or else the shipped one.
            progress: Called with the work done and the total.
        """
        return indexer.add(
            self._store,
            self._encoder,
            [_absolute(path) for path in paths],
            exclude=[exclude] if isinstance(exclude, str) else exclude,
            reencode=reencode,
            progress=progress,
        )

    def remove(self, *paths: StrPath) -> Report:
        """Forget folders or files. The files themselves are not touched."""
        return indexer.remove(self._store, [_absolute(path) for path in paths])

    def status(self) -> Status:
        """What the index holds, and what it had to leave out."""
        return status(self._store)

    def text(self, path: StrPath) -> str:
        """An indexed file's text, which a source's `start` and `end` count in."""
        return text_of(self._store, path)

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        within: Within = None,
        keyword_weight: float = KEYWORD_WEIGHT,
        rerank: bool = False,
    ) -> Hits:
        """The passages that best match a query.

        Args:
            within: Look only in these: paths, globs, or the sources or hits of an earlier result.
            keyword_weight: From 0, meaning alone, to 1, keywords alone.
            rerank: Order the leading passages with a cross-encoder, which is slower.
        """
        with self._retrieval(query, within, keyword_weight) as retrieval:
            return retrieval.hits(limit, self._reranker if rerank else None)

    def ask(
        self,
        question: str,
        *,
        within: Within = None,
        keyword_weight: float = KEYWORD_WEIGHT,
        min_confidence: float | None = None,
    ) -> Answer:
        """A short answer with its evidence, or a refusal if the documents don't give one.

        Args:
            within, keyword_weight: As for `search`.
            min_confidence: Decline below this instead of the calibrated default; 0 never declines.
        """
        with self._retrieval(question, within, keyword_weight) as retrieval:
            return ask(retrieval, self._reader, min_confidence)

    def close(self) -> None:
        """Let go of the index's files. Using the object again opens them again."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Index({self._store.location!r})"

    @contextmanager
    def _retrieval(self, query: str, within: Within, keyword_weight: float) -> Iterator[Retrieval]:
        with self._store.reading():
            model = self._encoder.matching(self._store)
            yield Retrieval(self._store, model, query, within=within, keyword_weight=keyword_weight)

    @cached_property
    def _reader(self) -> SpanReader:
        return SpanReader(runtime=self._runtime)

    @cached_property
    def _reranker(self) -> CrossEncoder:
        return CrossEncoder(runtime=self._runtime)


def _absolute(path: StrPath) -> Path:
    return Path(path).expanduser().resolve()
