"""`conflicts`: vectors propose pairs of statements, and the judge says which contradict each other."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from itertools import product

import numpy as np

from qarac.aliases import Progress
from qarac.checking.checking import CheckingModels
from qarac.checking.comparable import are_comparable, may_conflict
from qarac.checking.judge import Statement
from qarac.checking.memo import Memo, no_progress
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
MIN_COSINE = 0.58  # The least cosine of a pair that is judged.

_MAX_NEIGHBOURS = 12
_MAX_JUDGED = 2  # Of a statement's neighbours.
_MAX_PLACES = 30  # Of one wording's places, those that are paired.
_MIN_FORWARD = 0.6  # The probability of a contradiction that earns a pair a second reading.
_MIN_IN_CONTEXT = 0.1
_BACKWARD_WEIGHT = 0.2  # Of the shorter sentence as evidence: it often says too little to refute.

Pair = tuple[Stated, Stated]
_Read = tuple[Statement, Statement]


class Scan:
    """One search for contradictions. It takes what it needs from the store when it is made."""

    def __init__(
        self, store: Store, encoder: Encoder, models: CheckingModels, within: Within
    ) -> None:
        self._encoder, self._models, self._is_whole = encoder, models, within is None
        self._pronouns = Memo(store, "pronouns", models.resolver.identity)
        self._vectors = Memo(store, "vectors", encoder.identity)
        self._judgements = Memo(store, "judgements", models.judge.verifier.identity)
        chosen = store.files() if within is None else select(store.files(), within)
        outdated = {file for file in chosen if file.digest and is_outdated(file)}
        self.notices = notices(store, outdated)
        passages = list(_with_subjects(store, set(chosen) - outdated))
        self._passages = [(found, subject) for found, subject in passages if not found.is_foreign]
        if foreign := len(passages) - len(self._passages):
            self.notices += (f"Passages left out because they are not in English: {foreign:,}.",)

    def contradictions(self, progress: Progress) -> list[tuple[float, Pair]]:
        """Return every pair that may conflict, after the probability that it does."""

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
        """Return each distinct statement's text, with the places where it stands."""
        passages = {evidence.passage.text: evidence.passage for evidence, _ in self._passages}

        def resolved(texts: Sequence[str]) -> list[bytes]:
            found = links_in(self._models.resolver, [passages[text] for text in texts])
            return [json.dumps([astuple(link) for link in links]).encode() for links in found]

        texts = [evidence.passage.text for evidence, _ in self._passages]
        saved = self._pronouns.results(texts, resolved, progress)
        places = defaultdict(list)
        for (evidence, subject), found in zip(self._passages, saved, strict=True):
            links = [Link(tuple(at), tuple(to), sure) for at, to, sure in json.loads(found)]
            for row in statements(evidence, subject, links):
                places[row.statement.text].append(row)
        return places

    def vectors(self, texts: Sequence[str], progress: Progress) -> Floats:
        def encoded(batch: Sequence[str]) -> list[bytes]:
            return [row.tobytes() for row in to_codes(self._encoder.embed_texts(batch))]

        codes = np.frombuffer(b"".join(self._vectors.results(texts, encoded, progress)), np.int8)
        return unit(codes.reshape(len(texts), -1 if texts else 1).astype(np.float32))

    def _judged(self, pairs: Sequence[Pair], progress: Progress) -> list[tuple[float, Pair]]:
        """Judge the bare sentences first. Their contexts can then set them apart, but must do so both ways
        round, since any two titles look a little like two subjects.
        """
        forward = self._refutes([_bare(pair) for pair in pairs], progress)
        kept = [row for row in zip(forward, pairs, strict=True) if row[0] >= _MIN_FORWARD]
        backward = self._refutes([_bare(pair)[::-1] for _, pair in kept])
        placed = [(first.statement, second.statement) for _, (first, second) in kept]
        in_context = map(max, self._refutes(placed), self._refutes([pair[::-1] for pair in placed]))
        return [
            (_both_ways(first, second), pair)
            for (first, pair), second, in_place in zip(kept, backward, in_context, strict=True)
            if in_place >= _MIN_IN_CONTEXT
        ]

    def _refutes(self, pairs: Sequence[_Read], progress: Progress = no_progress) -> list[float]:
        def judged(batch: Sequence[_Read]) -> list[bytes]:
            return [b"%.4f" % found.refutes for found in self._models.judge.judge(batch)]

        return list(map(float, self._judgements.results(pairs, judged, progress)))


def _bare(pair: Pair) -> _Read:
    return Statement(pair[0].statement.text), Statement(pair[1].statement.text)


def _both_ways(forward: float, backward: float) -> float:
    """Combine the probabilities of the two directions by a weighted mean of their log-odds."""
    p = np.clip([forward, backward], 0.02, 0.999)
    return round(sigmoid(np.log(p / (1 - p)) @ [1 - _BACKWARD_WEIGHT, _BACKWARD_WEIGHT]), 4)


def proposed(places: dict[str, list[Stated]], vectors: Floats) -> list[Pair]:
    """Pair each statement with its closest comparable ones. The longer comes first, as the evidence."""
    texts = list(places)
    chosen: dict[tuple[str, ...], list[Pair]] = {}
    nearest = neighbours(vectors, least=MIN_COSINE, count=_MAX_NEIGHBOURS)
    for text, near in zip(texts, nearest, strict=True):
        judged = 0
        for number in near:
            key = tuple(sorted((text, texts[number]), key=lambda text: (-len(text), text)))
            if key not in chosen:
                chosen[key] = _comparable(*(places[k] for k in key)) if may_conflict(*key) else []
            if (judged := judged + bool(chosen[key])) == _MAX_JUDGED:
                break
    return [pair for pairs in chosen.values() for pair in pairs]


def _comparable(firsts: Sequence[Stated], seconds: Sequence[Stated]) -> list[Pair]:
    """Pair each place of two wordings with the other wording's place that has the most similar context."""

    def likeness(pair: Pair) -> int:
        first, second = (stems(" ".join(row.statement.context)) for row in pair)
        return -len(first ^ second)

    pairs = product(firsts[:_MAX_PLACES], seconds[:_MAX_PLACES])
    best: dict[int, Pair] = {}
    for pair in sorted((pair for pair in pairs if are_comparable(*pair)), key=likeness):
        best[id(pair[0])] = best[id(pair[1])] = pair
    return list({id(pair): pair for pair in best.values()}.values())


def _with_subjects(store: Store, files: Iterable[File]) -> Iterator[tuple[Evidence, Subject]]:
    for digest, held in by_digest(files).items():
        passages = store.content(digest).passages
        subject = opening_subject(held[0].path.stem, passages)
        yield from ((Evidence(passage, held), subject) for passage in passages)
