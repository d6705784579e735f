"""One query's search of an index, and the rankings that it returns."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

from qarac.arguments import checked_fraction
from qarac.errors import InputError
from qarac.indexing.locations import command, kept_for, update_command
from qarac.indexing.survey import has_only_grown, is_missing, is_outdated
from qarac.inference import Encoder, Reranker
from qarac.inference.encoder.geometry import unit
from qarac.results import Hit, Hits
from qarac.search import hybrid
from qarac.search.evidence import Evidence
from qarac.search.query import Query, parse
from qarac.search.recent import recent_vectors
from qarac.search.scope import Within, select
from qarac.store.protocol import Scope, Store
from qarac.store.records import File, Passage, Quotable, by_digest
from qarac.text.language import is_foreign

MAX_HITS = 1000

_KEYWORD_CANDIDATES = 200
_RERANKED = 30
_POINTER_SHARE = 0.5  # Of its score, for a passage of contents or links, which repeats many words.


@dataclass(frozen=True)
class Ranking:
    """Passages, best first, and what a person should know before trusting them."""

    passages: tuple[Evidence, ...]
    notices: tuple[str, ...]


class _Holders(NamedTuple):
    """A document's files: those to cite, those that changed, and the cited ones that have only grown."""

    cited: tuple[File, ...]
    outdated: set[File]
    grown: set[File]


@dataclass(frozen=True, eq=False)
class Retrieval:
    """A query, and the `allowed` files to look in (None for all). Use it inside `store.reading()`."""

    store: Store
    model: Encoder
    query: Query
    keyword_weight: float
    allowed: frozenset[File] | None = None

    @classmethod
    def of(
        cls,
        store: Store,
        model: Encoder,
        query: str,
        *,
        within: Within = None,
        keyword_weight: float | None = None,
    ) -> Self:
        parsed = parse(query, store, model)
        weight = hybrid.keyword_weight_of(store) if keyword_weight is None else keyword_weight
        allowed = None if within is None else frozenset(select(store.files(), within))
        return cls(store, model, parsed, checked_fraction("keyword weight", weight), allowed)

    @cached_property
    def scope(self) -> Scope:
        if self.allowed is None:
            return None
        return {file.digest for file in self.allowed if file.digest}

    def ranking(self, limit: int) -> Ranking:
        """Rank the best passages of the files that still hold the text that was indexed."""
        found: list[Evidence] = []
        outdated: set[File] = set()
        grown: set[File] = set()
        wanted = limit
        for number, score, similarity in self._scored(max(limit, _KEYWORD_CANDIDATES)):
            if not wanted:
                break
            digest, passage = self._passage(number)
            holders = self._holders(digest)
            outdated |= holders.outdated
            grown |= holders.grown
            if holders.cited:
                share = _POINTER_SHARE if passage.is_pointer else 1
                found.append(
                    Evidence(passage, holders.cited, min(score, share * score), similarity)
                )
                wanted -= not passage.is_pointer
        found.sort(key=lambda evidence: -evidence.score)
        return Ranking(tuple(found[:limit]), notices(self.store, outdated, grown))

    def top(self, limit: int) -> tuple[Evidence, ...]:
        return self.ranking(limit).passages

    def hits(self, limit: int, reranker: Reranker | None = None) -> Hits:
        if not 1 <= limit <= MAX_HITS:
            raise InputError(f"The limit must be from 1 to {MAX_HITS:,}, not {limit}")
        ranking = self.ranking(max(limit, _RERANKED) if reranker else limit)
        found = list(ranking.passages)
        if reranker:
            logits = reranker.logits(self.query.text, [hit.passage.with_context for hit in found])
            rescored = (replace(hit, score=logit) for hit, logit in zip(found, logits, strict=True))
            found = sorted(rescored, key=lambda hit: -hit.score)[:limit]
        return Hits(map(self.hit, found), ranking.notices)

    def hit(self, evidence: Evidence) -> Hit:
        passage = evidence.passage
        source, *copies = evidence.cite([self.best_sentence(passage)])
        return Hit(
            source=source,
            score=evidence.score,
            passage=passage.text.rstrip(),
            passage_start=passage.start,
            copies=tuple(copies),
        )

    def best_sentence(self, passage: Passage) -> Quotable:
        """Choose a passage's best sentence by the query's words or, if it has none of them, by meaning."""
        texts = passage.texts()
        scores: Sequence[float] = [
            self.query.coverage(text)
            + sum(literal.lower() in text.lower() for literal in self.query.literals)
            for text in texts
        ]
        if len(texts) > 1 and not any(scores):
            scores = (recent_vectors(self.model, texts) @ self.query.vector).tolist()
        best = max(range(len(texts)), key=lambda at: (scores[at], len(texts[at])))
        return passage.sentences[best]

    def similarities(self, texts: Sequence[str]) -> list[float]:
        """Return the cosine between the query and each text."""
        cosines: list[float] = (unit(self.model.embed_texts(texts)) @ self.query.vector).tolist()
        return cosines

    def relevances(self, texts: Sequence[str]) -> list[float]:
        """Score how far each text bears on the query, by meaning and by words. Across languages, the
        words can only add to the meaning. An English encoder finds all foreign texts alike."""
        found = []
        for text, cosine in zip(texts, self.similarities(texts), strict=True):
            coverage = self.query.coverage(text)
            if self.model.is_multilingual:
                found.append(cosine + (1 - cosine) * coverage / 4)
            else:
                found.append(min(cosine, coverage) if is_foreign(text) else (cosine + coverage) / 2)
        return found

    def meets_another_language(self) -> bool:
        """Whether the query or its best passage is not in English."""
        return self.query.is_foreign or any(best.is_foreign for best in self.top(1))

    def files(self) -> list[File]:
        """List the files in which the search looks."""
        return self.store.files() if self.allowed is None else list(self.allowed)

    def among(self, files: Iterable[File]) -> Self:
        """Return the same search, in only these files."""
        return replace(self, allowed=frozenset(files))

    def asking(self, query: str) -> Self:
        """Return a search for another query, in the same files."""
        if query == self.query.text:
            return self
        return replace(self, query=parse(query, self.store, self.model))

    def by_document(self) -> list[tuple[tuple[File, ...], Self]]:
        """Return each document's files, with the same search in it alone, in order of path."""
        return [(held, self.among(held)) for held in by_digest(self.files()).values()]

    @cached_property
    def _scored(self) -> Callable[[int], Sequence[hybrid.Scored]]:
        score = partial(hybrid.scored, self.store, self.model, self.query)
        weight, scope = self.keyword_weight, self.scope
        return cache(lambda depth: score(weight=weight, scope=scope, depth=depth))

    @cached_property
    def _passage(self) -> Callable[[int], tuple[str, Passage]]:
        return cache(self.store.passage)

    @cached_property
    def _holders(self) -> Callable[[str], _Holders]:
        return cache(partial(_holders, self.store, self.allowed))


def _holders(store: Store, allowed: Collection[File] | None, digest: str) -> _Holders:
    """Sort a document's files. One on a missing drive is cited only if no copy is at hand."""
    files = [file for file in store.files(digest) if allowed is None or file in allowed]
    changed = set(filter(is_outdated, files))
    grown = set(filter(has_only_grown, changed))
    outdated = changed - grown
    standing = [file for file in files if file not in outdated]
    at_hand = [file for file in standing if not is_missing(file.root)]
    return _Holders(tuple(at_hand or standing), outdated, grown)


def notices(
    store: Store, outdated: Collection[File], grown: Collection[File] = ()
) -> tuple[str, ...]:
    """Say why results from this store may be incomplete or out of date."""
    found, roots = [], store.roots()
    if not all(root.complete for root in roots):
        found.append(
            "The index is only partly built. "
            f"Run `{update_command(store)}` to finish it, unless that is running."
        )
    elif left := store.count_unencoded():
        found.append(
            f"Search relies more on keywords, as {left:,} of the passages aren't encoded yet. "
            f"Run `{update_command(store)}` to finish."
        )
    elif not store.count_passages():
        advice = f" Run `{command(store, 'index', 'FOLDER')}` to add documents."
        found.append("The index is empty." + ("" if kept_for(store) else advice))
    missing = {root.path for root in roots if is_missing(root.path)}
    if missing := missing - {file.path for file in outdated}:
        found.append(
            f"Missing, so not checked for changes: {_names(missing)}. "
            "If it was moved, index it at its new path."
        )
    for files, remark in (
        (outdated, "Left out because of changes since indexing"),
        (grown, "Searched without what was added since indexing"),
    ):
        if files:
            names = _names(file.path for file in files)
            found.append(f"{remark}: {names}. Run `{update_command(store)}`.")
    return tuple(found)


def _names(paths: Iterable[Path]) -> str:
    first, *others = sorted(map(str, paths))
    return f"{first} and {len(others)} more" if others else first
