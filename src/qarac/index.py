"""`Index`, the one object that most programs need. Each method hands its work to another package."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from qarac.aliases import Progress, StrPath
from qarac.answering.ask import ask, ask_each
from qarac.answering.claims import check, check_each
from qarac.answering.exploring import documents
from qarac.answering.inquiry import Inquiry
from qarac.answering.models import Models
from qarac.answering.understanding import understand
from qarac.checking import drafts, listing
from qarac.checking.checking import checked_claim
from qarac.checking.conflicts import Scan
from qarac.checking.statements import Stated
from qarac.comparing.changes import Changes
from qarac.comparing.stored import compare_stored
from qarac.errors import InputError
from qarac.indexing import copying, indexer, vectors
from qarac.indexing.encoders import EncoderChoice
from qarac.indexing.locations import cached_location, default_location
from qarac.indexing.reports import listed_files, status
from qarac.indexing.tuning import TUNING
from qarac.indexing.upgrade import Upgrade
from qarac.inference import Encoder, Reader, Reranker, Verifier
from qarac.inference.encoder.model import Model
from qarac.inference.runtime.options import Runtime
from qarac.packs.archive import is_pack
from qarac.packs.fits import parse_size
from qarac.packs.opening import Pack
from qarac.packs.writing import pack
from qarac.results import (
    Answer,
    Check,
    Checks,
    Conflict,
    Conflicts,
    DocumentAnswer,
    DocumentCheck,
    Excerpt,
    Exploration,
    Hits,
    ListedFile,
    Packing,
    Report,
    Status,
    Summary,
    TableView,
)
from qarac.reviewing.grid import OnCell, Review
from qarac.reviewing.review import review
from qarac.search import viewing
from qarac.search.retrieval import Retrieval
from qarac.search.scope import Within, working_of
from qarac.store import is_url, open_store
from qarac.store.records import File
from qarac.summaries.choosing import Length
from qarac.summaries.kinds import load_kind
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
        runtime: The backend and the number of threads with which to run the models.
        table_engine: What answers from tables, in place of the shipped engine.
        reader, reranker, verifier: In place of the shipped models: a name, a folder, or an object
            that fits its protocol in `qarac.inference`.

    These arguments mean the same in every method that takes them:
        within: Look only in these files, given as paths, globs, documents' ids or earlier results.
        keyword_weight: From 0, to search by meaning alone, to 1, by keywords alone. The default is
            0.28, unless an earlier release's `adapt` chose another.
        progress: Called now and then with the work done so far and the total.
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
        location = os.fspath(location or default_location())
        path = Path(location).expanduser()
        packed = Pack(path.resolve()) if not is_url(location) and is_pack(path) else None
        if packed and model:
            raise InputError(f"{path} is a pack, which has its own encoder")
        self._store = packed or open_store(location)
        self._runtime = runtime or Runtime()
        self._encoder = EncoderChoice(model, self._runtime)
        folders = packed.models if packed else None
        self._models = Models(self._runtime, table_engine, folders, reader, reranker, verifier)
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
        """Open the index that the user's cache keeps for one folder or file.

        Args:
            path: The folder or file. Nothing is indexed until `add(path)` is called.
            model, runtime, table_engine, reader, reranker, verifier: As for `Index`.
        """
        name = model if isinstance(model, str | os.PathLike) else model.name if model else ""
        return cls(
            cached_location(_absolute(path), name),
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
        include: str | Sequence[str] | None = None,
        reencode: bool = False,
        cluster: str | None = None,
        defer: bool = False,
        progress: Progress = lambda done, total: None,
    ) -> Report:
        """Index folders or files, or bring them up to date.

        Args:
            paths: The folders or files. With none, everything that was added before is updated.
            exclude: Patterns to leave out, as in `.gitignore`. They are remembered for these paths
                until others are given.
            include: Patterns of further text files to read, such as "*.py". They are remembered too.
            reencode: First move the whole index to this object's model, or else the shipped one.
            cluster: The address of a Dask scheduler, whose workers then read and encode new files.
            defer: Return once the text is stored, unless little is left to encode. Until `finish` or
                another `add` has run, search relies more on keywords.
            progress: See `Index`.
        """
        return indexer.add(
            self._store,
            self._encoder,
            [_absolute(path) for path in paths],
            exclude=[exclude] if isinstance(exclude, str) else exclude,
            include=[include] if isinstance(include, str) else include,
            reencode=reencode,
            defer=defer,
            readers=cluster or self._runtime.threads,
            progress=progress,
        )

    def finish(self, *, progress: Progress = lambda done, total: None) -> int:
        """Encode the passages that `add` deferred, and count them. Other work can go on meanwhile.

        Args:
            progress: See `Index`.
        """
        with self._reading() as model:
            if not self._store.count_unencoded():
                return 0
        return vectors.finish(self._store, model, progress)

    def remove(self, *paths: StrPath) -> Report:
        """Take the folders or files at `paths` out of the index. The files themselves are not touched."""
        return indexer.remove(self._store, [_absolute(path) for path in paths])

    def status(self) -> Status:
        """Report what the index holds, and what it had to leave out."""
        return status(self._store)

    def documents(self) -> list[ListedFile]:
        """List every file that the index has seen, with its state, in order of path."""
        return listed_files(self._store)

    def text(self, path: StrPath) -> str:
        """Return the text of the indexed file at `path`. A source's `start` and `end` are offsets in it."""
        return viewing.text_of(self._store, path)

    def document(self, id: str, start: int = 0, end: int | None = None) -> Excerpt:
        """Return a document's text, or a stretch of it.

        Args:
            id: The document's id, as in `Source.document`.
            start, end: Offsets in its text, which are widened to whole passages. The default is all of it.
        """
        return viewing.excerpt(self._store, id, start, end)

    def tables(self, id: str, offset: int = 0, limit: int = viewing.TABLE_ROWS) -> list[TableView]:
        """Return the tables of the document `id`, each with at most `limit` rows from row `offset` on."""
        return viewing.tables(self._store, id, offset, limit)

    def page_image(self, id: str, page: int, start: int = 0, end: int = 0) -> bytes:
        """Draw a page of an indexed PDF as a PNG.

        Args:
            id, page: The document's id and the page's number, as in `Source.document` and `Source.page`.
            start, end: The offsets of the text to highlight. The default is none.
        """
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
        """Find the passages that best match a query, best first.

        Args:
            query: Plain text, with no operators.
            limit: The most hits to return, from 1 to 1,000.
            within, keyword_weight: See `Index`.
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
        """Answer a question: briefly where that is sure, else with an excerpt, else not at all.

        Args:
            question: The question, in plain words.
            within, keyword_weight: See `Index`. After an answer from a table, `within=answer` lets the
                question refer to its rows.
            min_confidence: A threshold in place of each kind of answer's own; 0 never declines.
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
        """Answer a question, and list the documents that bear on it.

        Args:
            question, within, keyword_weight, min_confidence, infer: As for `ask`.
            after: An exploration to follow up. Its documents are searched instead of `within`.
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
        """Put a question to each file alone, and return the answers in order of path.

        Args:
            question, within, keyword_weight, min_confidence: As for `ask`.
            progress: See `Index`.
        """
        self._upgrade.attempt()
        with self._retrieval(question, within, keyword_weight) as retrieval:
            return ask_each(retrieval, self._models, min_confidence, progress)

    def review(
        self,
        questions: str | Iterable[str] = (),
        *,
        kind: StrPath | None = None,
        within: Within = None,
        progress: Progress = lambda done, total: None,
        on_cell: OnCell = lambda path, question, cell: None,
    ) -> Review:
        """Put each question to each file alone, and return a grid with a row for each file.

        Args:
            questions: The columns, in plain words.
            kind: A list whose questions come first: "contract", "report", "paper", "minutes" or a
                TOML file.
            within, progress: See `Index`.
            on_cell: Called with a file's path, a question and their cell, as each is filled.
        """
        self._upgrade.attempt()
        with self._reading() as model:
            return review(
                self._store, model, self._models, questions, kind, within, progress, on_cell
            )

    def check(self, claim: str, *, within: Within = None) -> Check:
        """Tell whether the documents support a claim, refute it, do both or don't say.

        Args:
            claim: The statement to check.
            within: See `Index`.
        """
        with self._retrieval(checked_claim(claim), within, None) as retrieval:
            return check(retrieval, self._models)

    def check_each(
        self, claim: str, *, within: Within = None, progress: Progress = lambda done, total: None
    ) -> list[DocumentCheck]:
        """Check `claim` against each file alone, in order of path. See `Index` for the other arguments."""
        with self._retrieval(checked_claim(claim), within, None) as retrieval:
            return check_each(retrieval, self._models, progress)

    def check_file(
        self, path: StrPath, *, within: Within = None, progress: Progress = lambda done, total: None
    ) -> Checks:
        """Check each statement of a draft. Neither the draft nor a copy of it counts as evidence.

        Args:
            path: The draft's file, which need not be indexed.
            within, progress: See `Index`.
        """
        return self._check_draft(drafts.saved(_absolute(path)), within, progress)

    def check_text(
        self, text: str, *, within: Within = None, progress: Progress = lambda done, total: None
    ) -> Checks:
        """Check each statement of `text`, a draft that is in no file. See `Index` for the other arguments."""
        return self._check_draft(drafts.pasted(text), within, progress)

    def conflicts(
        self,
        *,
        within: Within = None,
        min_confidence: float | None = None,
        progress: Progress = lambda done, total: None,
        on_found: Callable[[Conflict], object] = lambda conflict: None,
    ) -> Conflicts:
        """Find sentences that contradict each other. The index remembers the work for the next time.

        Args:
            within, progress: See `Index`. Both sentences must be in the chosen files.
            min_confidence: A threshold in place of the default. Lower finds more, and more false alarms.
            on_found: Called with each conflict as it is found, before repeats are grouped.
        """
        scan = self._scan(within)
        return listing.conflicts(self._store, scan, min_confidence, progress, on_found)

    def compare(self, old: StrPath, new: StrPath) -> Changes:
        """List the changes from the indexed document `old` to `new`, each given as an id or a path."""
        return compare_stored(self._store, old, new)

    def summarize(
        self,
        question: str | None = None,
        *,
        within: Within = None,
        sentences: int | None = None,
        words: int | None = None,
        kind: StrPath | None = None,
        writer: Writer | None = None,
        keep_unsupported: bool = False,
        progress: Progress = lambda done, total: None,
    ) -> Summary:
        """Summarize the indexed documents.

        Args:
            question: Summarize only what a search for this finds.
            sentences, words, kind, writer, keep_unsupported: As for `qarac.summarize`.
            within, progress: See `Index`.
        """
        length, chosen = Length(sentences, words), load_kind(kind) if kind else None
        with self._reading() as model:
            material = (
                in_store(self._store, within)
                if question is None
                else in_results(Retrieval.of(self._store, model, question, within=within))
            )
        models = self._models
        summarizer = Summarizer(model, lambda: models.checking.judge, models.optional_reranker)
        return summarizer.summary(material, length, writer, keep_unsupported, progress, chosen)

    def dismiss(self, *conflicts: Conflict | str) -> None:
        """Stop listing these `conflicts`, given as objects or ids, while both their sentences stand."""
        listing.dismiss(self._store, self._scan, conflicts)

    def restore_dismissed(self, *ids: Conflict | str) -> None:
        """List dismissed conflicts again: those with these `ids`, or these objects, and else all."""
        listing.restore(self._store, self._scan, ids)

    def pack(
        self, output: StrPath, budget: int | str, *, progress: Progress = lambda done, total: None
    ) -> Packing:
        """Put the text, the index and the models in one file, which `Index(output)` then opens.

        Args:
            output: A new file in a folder that exists, or an earlier pack to replace.
            budget: The most that the file may take: bytes, or a size such as "150MB".
            progress: See `Index`.
        """
        if isinstance(self._store, Pack):
            raise InputError(f"{self._store.location} is a pack already. Pack its index instead.")
        size = parse_size(budget)
        self._upgrade.attempt()
        self.finish()
        with self._reading() as model:
            if not isinstance(model, Model):
                raise InputError(f"The encoder {model.name} has no weights that qarac could pack")
        return pack(self._store, model, _absolute(output), size, progress)

    def copy(self, location: StrPath, *, progress: Progress = lambda done, total: None) -> Status:
        """Copy the index without encoding anything again, and return the copy's status.

        Args:
            location: A new folder or postgresql:// URL.
            progress: See `Index`.
        """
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
    def _reading(self) -> Iterator[Encoder]:
        """Begin a read of the store, and yield the encoder that its vectors came from."""
        with self._store.reading():
            yield self._encoder.matching(self._store)

    @contextmanager
    def _retrieval(self, query: str, within: Within, weight: float | None) -> Iterator[Retrieval]:
        with self._reading() as model:
            yield Retrieval.of(self._store, model, query, within=within, keyword_weight=weight)

    def _inquiry(
        self, retrieval: Retrieval, within: Within, min_confidence: float | None, infer: bool
    ) -> Inquiry:
        question = understand(retrieval, self._models)
        return Inquiry(question, self._models, min_confidence, infer, working_of(within))

    def _answer(self, inquiry: Inquiry) -> Answer:
        answer = ask(inquiry)
        return replace(answer, notices=answer.notices + self._upgrade.notices)

    def _check_draft(self, draft: drafts.Draft, within: Within, progress: Progress) -> Checks:
        with self._reading() as model:

            def check_one(claim: Stated, files: set[File]) -> Check:
                retrieval = Retrieval.of(self._store, model, claim.statement.whole, within=files)
                return check(retrieval, self._models, claim)

            resolver = self._models.checking.resolver
            return drafts.check_draft(
                draft, self._store, check_one, resolver, within=within, progress=progress
            )

    def _scan(self, within: Within = None) -> Scan:
        with self._reading() as model:
            return Scan(self._store, model, self._models.checking, within)


def _absolute(path: StrPath) -> Path:
    return Path(path).expanduser().resolve()
