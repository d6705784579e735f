"""The one object that most programs need."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import platformdirs

from qarac.aliases import Progress, StrPath
from qarac.answering.ask import ask, ask_each
from qarac.answering.exploring import documents
from qarac.answering.inquiry import Inquiry
from qarac.answering.models import Models
from qarac.answering.understanding import understand
from qarac.checking import drafts, listing
from qarac.checking.checking import check, checked_claim
from qarac.checking.conflicts import Scan
from qarac.errors import InputError
from qarac.indexing import copying, indexer
from qarac.indexing.encoders import EncoderChoice
from qarac.indexing.reports import status
from qarac.indexing.tuning import TUNING
from qarac.indexing.upgrade import Upgrade
from qarac.inference import Encoder, Reader, Reranker, Verifier
from qarac.inference.encoder.model import Model
from qarac.inference.runtime.options import Runtime, cache_folder
from qarac.packs.archive import is_pack
from qarac.packs.fits import parse_size
from qarac.packs.opening import Pack
from qarac.packs.writing import pack
from qarac.results import (
    Answer,
    Check,
    Conflict,
    Conflicts,
    DocumentAnswer,
    Excerpt,
    Exploration,
    Hits,
    Packing,
    Report,
    Status,
    Summary,
)
from qarac.search import viewing
from qarac.search.retrieval import Retrieval
from qarac.search.scope import Within, working_of
from qarac.store import is_url, open_store
from qarac.summaries.choosing import Length
from qarac.summaries.material import in_results, in_store
from qarac.summaries.summary import Summarizer
from qarac.summaries.writing import Writer
from qarac.tables.engine import Engine


class Index:
    """A searchable collection of documents. Threads may share one.

    Args:
        location: A folder for the index's own files, a pack or a postgresql:// URL. The default is
            `QARAC_INDEX`, else the user's data folder. Only `add` creates it.
        model: The encoder, as an object, a folder or a name. The default is the one that the index was
            built with, and the shipped model for a new index.
        runtime: How to run the models.
        table_engine: What answers from tables, in place of the shipped engine.
        reader, reranker, verifier: In place of the shipped models: a name, a folder, or an object
            that fits its protocol in `qarac.inference`.
    """

    def __init__(
        self,
        location: StrPath | None = None,
        *,
        model: Encoder | StrPath | None = None,
        runtime: Runtime | None = None,
        table_engine: Engine | None = None,
        reader: Reader | StrPath | None = None,
        reranker: Reranker | StrPath | None = None,
        verifier: Verifier | StrPath | None = None,
    ) -> None:
        default = os.environ.get("QARAC_INDEX") or platformdirs.user_data_path("qarac") / "index"
        location = os.fspath(location or default)
        path = Path(location).expanduser()
        packed = Pack(path.resolve()) if not is_url(location) and is_pack(path) else None
        if packed and model:
            raise InputError(f"{path} is a pack, which has its own encoder")
        self._store = packed or open_store(location)
        self._runtime = runtime or Runtime()
        self._encoder = EncoderChoice(model, self._runtime)
        self._models = Models(
            self._runtime,
            table_engine,
            packed.models if packed else None,
            reader=reader,
            reranker=reranker,
            verifier=verifier,
        )
        self._upgrade = Upgrade(self._store, self._encoder)

    @classmethod
    def of(
        cls,
        path: StrPath,
        *,
        model: Encoder | StrPath | None = None,
        runtime: Runtime | None = None,
        table_engine: Engine | None = None,
        reader: Reader | StrPath | None = None,
        reranker: Reranker | StrPath | None = None,
        verifier: Verifier | StrPath | None = None,
    ) -> Self:
        """The index that the user's cache keeps for one folder or file. `add(path)` fills it."""
        name = model if isinstance(model, str | os.PathLike) else model.name if model else ""
        key = hashlib.sha256(os.fsencode(_absolute(path)) + b"\0" + os.fsencode(name))
        location = cache_folder() / "indexes" / key.hexdigest()[:24]
        return cls(
            location,
            model=model,
            runtime=runtime,
            table_engine=table_engine,
            reader=reader,
            reranker=reranker,
            verifier=verifier,
        )

    def add(
        self,
        *paths: StrPath,
        exclude: str | Sequence[str] | None = None,
        reencode: bool = False,
        cluster: str | None = None,
        progress: Progress = lambda done, total: None,
    ) -> Report:
        """Bring the index up to date with folders or files; with none, with all that were added.

        Args:
            exclude: Patterns to leave out, as in `.gitignore`. They are remembered for these paths
                until others are given.
            reencode: First move the whole index to this object's model, or else the shipped one.
            cluster: The address of a Dask scheduler, whose workers then read and encode new files.
            progress: Called with the work done and the total.
        """
        return indexer.add(
            self._store,
            self._encoder,
            [_absolute(path) for path in paths],
            exclude=[exclude] if isinstance(exclude, str) else exclude,
            reencode=reencode,
            cluster=cluster,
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
        return viewing.text_of(self._store, path)

    def document(self, id: str, start: int = 0, end: int | None = None) -> Excerpt:
        """The whole passages between two offsets, of the file that a source's `document` names."""
        return viewing.excerpt(self._store, id, start, end)

    def page_image(self, id: str, page: int, start: int = 0, end: int = 0) -> bytes:
        """A page of an indexed PDF as a PNG, with the text between two offsets marked."""
        return viewing.page_image(self._store, id, page, start, end)

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        within: Within = None,
        keyword_weight: float | None = None,
        rerank: bool = False,
    ) -> Hits:
        """The passages that best match a query.

        Args:
            within: Look only in these: paths, globs, documents' ids, or earlier results.
            keyword_weight: From 0, meaning alone, to 1, keywords alone. The default is 0.28, or
                what `adapt` chose.
            rerank: Order the leading passages with a cross-encoder, which is slower.
        """
        with self._retrieval(query, within, keyword_weight) as retrieval:
            return retrieval.hits(limit, self._models.reranker if rerank else None)

    def ask(
        self,
        question: str,
        *,
        within: Within = None,
        keyword_weight: float | None = None,
        min_confidence: float | None = None,
        infer: bool = True,
    ) -> Answer:
        """An excerpt that answers, a short answer where one is sure, or a refusal.

        Args:
            within, keyword_weight: As for `search`. After an answer from a table, `within=answer`
                lets the question refer to its rows.
            min_confidence: In place of each kind of answer's own threshold; 0 never declines.
            infer: Join two statements when no one passage answers.
        """
        self._upgrade.attempt()
        with self._retrieval(question, within, keyword_weight) as retrieval:
            return self._answer(self._inquiry(retrieval, within, min_confidence, infer))

    def explore(
        self,
        question: str,
        *,
        after: Exploration | None = None,
        within: Within = None,
        keyword_weight: float | None = None,
        min_confidence: float | None = None,
        infer: bool = True,
    ) -> Exploration:
        """`ask`, together with the documents that bear on the question.

        Args:
            after: Follow this up, and so look in its documents instead of `within`.
        """
        self._upgrade.attempt()
        with self._retrieval(question, after or within, keyword_weight) as retrieval:
            inquiry = self._inquiry(retrieval, after or within, min_confidence, infer)
            answer = self._answer(inquiry)
            found = documents(inquiry.question.retrieval, answer)
        return Exploration(question=question, answer=answer, documents=found, previous=after)

    def ask_each(
        self,
        question: str,
        *,
        within: Within = None,
        keyword_weight: float | None = None,
        min_confidence: float | None = None,
        progress: Progress = lambda done, total: None,
    ) -> list[DocumentAnswer]:
        """`ask`, of each file alone, in order of path."""
        self._upgrade.attempt()
        with self._retrieval(question, within, keyword_weight) as retrieval:
            return ask_each(retrieval, self._models, min_confidence, progress)

    def check(self, claim: str, *, within: Within = None) -> Check:
        """Whether the documents support a claim, refute it, do both or don't say."""
        with self._retrieval(checked_claim(claim), within, None) as retrieval:
            return check(retrieval, self._models.checkers)

    def check_file(
        self, path: StrPath, *, within: Within = None, progress: Progress = lambda done, total: None
    ) -> list[Check]:
        """`check` for each statement of a draft. Neither it nor a copy of it counts as evidence."""
        return self._check_draft(drafts.saved(_absolute(path)), within, progress)

    def check_text(
        self, text: str, *, within: Within = None, progress: Progress = lambda done, total: None
    ) -> list[Check]:
        """`check_file`, for a draft that is in no file."""
        return self._check_draft(drafts.pasted(text), within, progress)

    def conflicts(
        self,
        *,
        within: Within = None,
        min_confidence: float | None = None,
        progress: Progress = lambda done, total: None,
    ) -> Conflicts:
        """Sentences that contradict each other. The index remembers the work, for the next time.

        Args:
            within: Both sentences must be in these files.
            min_confidence: In place of the default. Lower finds more, and more false alarms.
        """
        return listing.conflicts(self._store, self._scan(within), min_confidence, progress)

    def summarize(
        self,
        question: str | None = None,
        *,
        within: Within = None,
        sentences: int | None = None,
        words: int | None = None,
        writer: Writer | None = None,
        keep_unsupported: bool = False,
        progress: Progress = lambda done, total: None,
    ) -> Summary:
        """`qarac.summarize`, of what a question finds, or else of the indexed documents."""
        length = Length(sentences, words)
        with self._store.reading():
            model = self._encoder.matching(self._store)
            material = (
                in_store(self._store, within)
                if question is None
                else in_results(Retrieval.of(self._store, model, question, within=within))
            )
        summarizer = Summarizer(model, lambda: self._models.checkers.judge)
        return summarizer.summary(material, length, writer, keep_unsupported, progress)

    def dismiss(self, *conflicts: Conflict | str) -> None:
        """Leave conflicts, or those with these ids, out of `conflicts` while both sentences stand."""
        listing.dismiss(self._store, self._scan, conflicts)

    def restore_dismissed(self) -> None:
        """List every dismissed conflict again."""
        listing.restore(self._store)

    def pack(
        self, output: StrPath, budget: int | str, *, progress: Progress = lambda done, total: None
    ) -> Packing:
        """Put the text, the index and the models in one file, which `Index(output)` then opens.

        Args:
            budget: The most that the file may take: bytes, or a size such as "150MB".
        """
        if isinstance(self._store, Pack):
            raise InputError(f"{self._store.location} is a pack already. Pack its index instead.")
        size = parse_size(budget)
        self._upgrade.attempt()
        with self._store.reading():
            model = self._encoder.matching(self._store)
        if not isinstance(model, Model):
            raise InputError(f"The encoder {model.name} has no weights that qarac could pack")
        return pack(self._store, model, _absolute(output), size, progress)

    def copy(self, location: StrPath, *, progress: Progress = lambda done, total: None) -> Status:
        """Copy the index to a new folder or postgresql:// URL, without encoding anything again."""
        if isinstance(self._store, Pack):
            raise InputError(f"{self._store.location} is a pack. Copy it as any other file.")
        with closing(open_store(os.fspath(location))) as target:
            copying.copy(self._store, target, (listing.DISMISSED, TUNING), progress)
            return status(target)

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
    def _retrieval(
        self, query: str, within: Within, keyword_weight: float | None
    ) -> Iterator[Retrieval]:
        with self._store.reading():
            model = self._encoder.matching(self._store)
            yield Retrieval.of(
                self._store, model, query, within=within, keyword_weight=keyword_weight
            )

    def _inquiry(
        self, retrieval: Retrieval, within: Within, min_confidence: float | None, infer: bool
    ) -> Inquiry:
        question = understand(retrieval, self._models)
        return Inquiry(question, self._models, min_confidence, infer, working_of(within))

    def _answer(self, inquiry: Inquiry) -> Answer:
        answer = ask(inquiry)
        return replace(answer, notices=answer.notices + self._upgrade.notices)

    def _check_draft(self, draft: drafts.Draft, within: Within, progress: Progress) -> list[Check]:
        with self._store.reading():
            retrieve = partial(Retrieval.of, self._store, self._encoder.matching(self._store))
            return drafts.check_draft(
                draft,
                self._store,
                retrieve,
                self._models.checkers,
                within=within,
                progress=progress,
            )

    def _scan(self, within: Within = None) -> Scan:
        with self._store.reading():
            model = self._encoder.matching(self._store)
            return Scan(self._store, model, self._models.checkers, within)


def _absolute(path: StrPath) -> Path:
    return Path(path).expanduser().resolve()
