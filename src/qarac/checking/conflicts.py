"""`conflicts`: vectors propose pairs of statements, and the verifier judges them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

import numpy as np

from qarac.aliases import Progress
from qarac.checking.checking import CheckingModels
from qarac.checking.comparable import are_comparable, may_conflict
from qarac.checking.judge import Statement
from qarac.checking.memo import Memo
from qarac.checking.neighbours import neighbours
from qarac.checking.statements import Stated, links_in, opening_subject, statements
from qarac.checking.subjects import Subject
from qarac.indexing.survey import is_outdated
from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.resolver.rewriting import Link
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.probabilities import sigmoid
from qarac.search.evidence import Evidence
from qarac.search.retrieval import notices
from qarac.search.scope import Within, select
from qarac.store.protocol import Store
from qarac.store.records import File, by_digest, to_codes
from qarac.text.words import stems

THRESHOLD = 0.94
NEAR = 0.58  # The least cosine of a pair that is judged.

_NEIGHBOURS = 12
_JUDGED = 2  # Of a statement's neighbours.
_PLACES = 30  # Of one wording's places, those that are paired.
_WORTH_REVERSING = 0.6
_IN_CONTEXT = 0.1
_REVERSED = 0.2  # The shorter sentence's weight as evidence: it often says too little to refute.

Pair = tuple[Stated, Stated]
_Read = tuple[Statement, Statement]


class Scan:
    """One search for contradictions. It takes what it needs from the store when it is made."""

    def __init__(
        self, store: Store, model: Encoder, checkers: CheckingModels, within: Within = None
    ) -> None:
        self._model, self._checkers, self._is_whole = model, checkers, within is None
        self._pronouns = Memo(store, "pronouns", checkers.resolver.identity)
        self._vectors = Memo(store, "vectors", model.identity)
        self._judgements = Memo(store, "judgements", checkers.judge.verifier.identity)
        chosen = store.files() if within is None else select(store.files(), within)
        outdated = {file for file in chosen if file.digest and is_outdated(file)}
        self.notices = notices(store, outdated)
        passages = list(_framed_passages(store, set(chosen) - outdated))
        self._passages = [(found, subject) for found, subject in passages if not found.is_foreign]
        if foreign := len(passages) - len(self._passages):
            self.notices += (f"Passages left out because they are not in English: {foreign:,}.",)

    def contradictions(self, progress: Progress) -> list[tuple[float, Pair]]:
        """Every pair that may conflict, with the chance that it does."""

        def stage(start: float, end: float) -> Progress:
            return lambda done, total: progress(start + (end - start) * done / total, 1)

        places = self.statements(stage(0, 0.1))
        pairs = proposed(places, self.vectors(list(places), stage(0.1, 0.25)))
        found = self._judged(pairs, stage(0.25, 1))
        if self._is_whole:
            for memo in (self._pronouns, self._vectors, self._judgements):
                memo.forget_the_rest()
        progress(1, 1)
        return found

    def statements(self, progress: Progress) -> dict[str, list[Stated]]:
        """Each wording, with the places where it stands."""
        passages = {evidence.passage.text: evidence.passage for evidence, _ in self._passages}

        def resolved(texts: Sequence[str]) -> list[bytes]:
            found = links_in(self._checkers.resolver, [passages[text] for text in texts])
            return [json.dumps([astuple(link) for link in links]).encode() for links in found]

        saved = self._pronouns.results(
            [e.passage.text for e, _ in self._passages], resolved, progress
        )
        places = defaultdict(list)
        for (evidence, subject), found in zip(self._passages, saved, strict=True):
            links = [Link(tuple(at), tuple(to), sure) for at, to, sure in json.loads(found)]
            for row in statements(evidence, subject, links):
                places[row.statement.text].append(row)
        return places

    def vectors(self, texts: Sequence[str], progress: Progress) -> Floats:
        def encoded(batch: Sequence[str]) -> list[bytes]:
            return [row.tobytes() for row in to_codes(self._model.embed_texts(batch))]

        codes = np.frombuffer(b"".join(self._vectors.results(texts, encoded, progress)), np.int8)
        return unit(codes.reshape(len(texts), -1 if texts else 1).astype(np.float32))

    def _judged(self, pairs: Sequence[Pair], progress: Progress) -> list[tuple[float, Pair]]:
        """The sentences are first read bare. Their contexts can then set them apart, but must be sure of it
        both ways round, since any two titles look a little like two subjects.
        """
        forward = self._refutes([_bare(pair) for pair in pairs], progress)
        kept = [row for row in zip(forward, pairs, strict=True) if row[0] >= _WORTH_REVERSING]
        backward = self._refutes([_bare(pair)[::-1] for _, pair in kept])
        placed = [(first.statement, second.statement) for _, (first, second) in kept]
        in_context = map(max, self._refutes(placed), self._refutes([pair[::-1] for pair in placed]))
        return [
            (_both_ways(one, other), pair)
            for (one, pair), other, chance in zip(kept, backward, in_context, strict=True)
            if chance >= _IN_CONTEXT
        ]

    def _refutes(
        self, pairs: Sequence[_Read], progress: Progress = lambda done, total: None
    ) -> list[float]:
        def judged(batch: Sequence[_Read]) -> list[bytes]:
            return [b"%.4f" % found.refutes for found in self._checkers.judge.judge(batch)]

        return list(map(float, self._judgements.results(pairs, judged, progress)))


def _bare(pair: Pair) -> _Read:
    return Statement(pair[0].statement.text), Statement(pair[1].statement.text)


def _both_ways(forward: float, backward: float) -> float:
    """A weighted mean of the log-odds."""
    chances = np.clip([forward, backward], 0.02, 0.999)
    return round(sigmoid(np.log(chances / (1 - chances)) @ [1 - _REVERSED, _REVERSED]), 4)


def proposed(places: dict[str, list[Stated]], vectors: Floats) -> list[Pair]:
    """Each statement with its closest comparable ones. The longer comes first, as the evidence."""
    texts = list(places)
    chosen: dict[tuple[str, ...], list[Pair]] = {}
    for text, near in zip(texts, neighbours(vectors, least=NEAR, count=_NEIGHBOURS), strict=True):
        judged = 0
        for number in near:
            key = tuple(sorted((text, texts[number]), key=lambda one: (-len(one), one)))
            if key not in chosen:
                chosen[key] = (
                    _comparable(places[key[0]], places[key[1]]) if may_conflict(*key) else []
                )
            if (judged := judged + bool(chosen[key])) == _JUDGED:
                break
    return [pair for pairs in chosen.values() for pair in pairs]


def _comparable(firsts: Sequence[Stated], seconds: Sequence[Stated]) -> list[Pair]:
    """Each place of two wordings, beside the other wording's place with the most alike context."""

    def likeness(pair: Pair) -> int:
        first, second = (stems(" ".join(row.statement.context)) for row in pair)
        return -len(first ^ second)

    pairs = [
        (first, second)
        for first in firsts[:_PLACES]
        for second in seconds[:_PLACES]
        if are_comparable(first, second)
    ]
    best: dict[int, Pair] = {}
    for pair in sorted(pairs, key=likeness):
        best[id(pair[0])] = best[id(pair[1])] = pair
    return list(
        {(id(first), id(second)): (first, second) for first, second in best.values()}.values()
    )


def _framed_passages(store: Store, files: Iterable[File]) -> Iterator[tuple[Evidence, Subject]]:
    for digest, held in by_digest(files).items():
        passages = store.content(digest).passages
        subject = opening_subject(held[0].path.stem, passages)
        yield from ((Evidence(passage, held), subject) for passage in passages)
