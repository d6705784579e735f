"""`conflicts`: vectors propose pairs of statements, and the judge says which contradict each other."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import partial

import numpy as np

from qarac.aliases import Progress
from qarac.checking.checking import CheckingModels
from qarac.checking.judge import Statement
from qarac.checking.memo import Memo, no_progress
from qarac.checking.pairing import Pair, Texts, proposed
from qarac.checking.statements import Stated, links_in, statements_of
from qarac.documents import Kind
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
from qarac.store.records import by_digest, to_codes
from qarac.text.words import content_stems

THRESHOLD = 0.935

_BATCH_SIZE = 64
_NOT_CLAIMED = Kind.POINTER, Kind.CODE, Kind.HEADING
_MIN_FORWARD = 0.6  # The probability of a contradiction that earns a pair a second reading.
_MIN_IN_CONTEXT = 0.885
_MIN_OVERLAP = (
    0.5  # The share of their content words that two closely worded statements have in common.
)
_PRIOR_IN_WORK = -1.1  # In log-odds. One author seldom contradicts themselves, and often contrasts.
_BACKWARD_WEIGHT = 0.3  # Of the shorter sentence as evidence: it often says too little to refute.

_Read = tuple[Statement, Statement]


class Scan:
    """One search for contradictions. It takes what it needs from the store when it is made."""

    def __init__(
        self, store: Store, encoder: Encoder, models: CheckingModels, within: Within
    ) -> None:
        self._encoder, self._models, self._is_whole = encoder, models, within is None
        self._pronouns = Memo(store, "pronouns", models.resolver.identity)
        self._vectors = Memo(store, "vectors", encoder.identity)
        self._logits = Memo(store, "relevances", models.judge.verifier.identity)
        self._judgements = Memo(store, "judgements", models.judge.verifier.identity)
        chosen = store.files() if within is None else select(store.files(), within)
        outdated = {file for file in chosen if file.digest and is_outdated(file)}
        self.notices = notices(store, outdated)
        held = by_digest(set(chosen) - outdated)
        self._documents = [
            (files, store.content(digest).passages) for digest, files in held.items()
        ]
        found = (Evidence(one, files) for files, whole in self._documents for one in whole)
        self._foreign = {evidence.passage.text for evidence in found if evidence.is_foreign}
        if count := len(self._foreign):
            self.notices += (f"Passages left out because they are not in English: {count:,}.",)

    def contradictions(self, progress: Progress) -> Iterator[tuple[float, Pair]]:
        """Yield every pair that may conflict, after the probability that it does, closest pairs first."""

        def stage(start: float, end: float) -> Progress:
            return lambda done, total: progress(start + (end - start) * done / total, 1)

        places = self.statements(stage(0, 0.1))
        vectors = self.vectors(list(places), stage(0.1, 0.2))
        pairs = proposed(places, vectors, partial(self._relevances, progress=stage(0.2, 0.35)))
        for start in range(0, len(pairs), _BATCH_SIZE):
            stage(0.35, 1)(start, len(pairs))
            yield from self._judged(pairs[start : start + _BATCH_SIZE])
        if self._is_whole:
            for memo in (self._pronouns, self._vectors, self._logits, self._judgements):
                memo.forget_the_rest()
        progress(1, 1)

    def statements(self, progress: Progress) -> dict[str, list[Stated]]:
        """Return each distinct statement's text, with the places where it stands."""
        passages = {one.text: one for _, whole in self._documents for one in whole}

        def resolved(texts: Sequence[str]) -> list[bytes]:
            found = links_in(self._models.resolver, [passages[text] for text in texts])
            return [json.dumps([astuple(link) for link in links]).encode() for links in found]

        texts = [text for text in passages if text not in self._foreign]
        saved = self._pronouns.results(texts, resolved, progress)
        links = {
            text: [Link(tuple(at), tuple(to), sure) for at, to, sure in json.loads(found)]
            for text, found in zip(texts, saved, strict=True)
        }
        places = defaultdict(list)
        for files, whole in self._documents:
            for row in statements_of(whole, files, [links.get(one.text, ()) for one in whole]):
                if row.evidence.passage.text in links and row.sentence.kind not in _NOT_CLAIMED:
                    places[row.statement.text].append(row)
        return places

    def vectors(self, texts: Sequence[str], progress: Progress) -> Floats:
        def encoded(batch: Sequence[str]) -> list[bytes]:
            return [row.tobytes() for row in to_codes(self._encoder.embed_texts(batch))]

        codes = np.frombuffer(b"".join(self._vectors.results(texts, encoded, progress)), np.int8)
        return unit(codes.reshape(len(texts), -1 if texts else 1).astype(np.float32))

    def _relevances(self, pairs: Sequence[Texts], progress: Progress) -> list[float]:
        """Rerank each pair. Without a reranker, as in a pack, all are equally relevant."""
        if not (reranker := self._models.reranker()):
            return [0.0] * len(pairs)

        def scored(batch: Sequence[Texts]) -> list[bytes]:
            with ThreadPoolExecutor(self._models.threads) as pool:
                found = pool.map(lambda texts: reranker.logits(texts[1], texts[:1]), batch)
                return [b"%.2f" % logit for (logit,) in found]

        return list(map(float, self._logits.results(pairs, scored, progress)))

    def _judged(self, pairs: Sequence[Pair]) -> Iterator[tuple[float, Pair]]:
        """Judge with the longer statement as the evidence and then, if need be, the other way round.

        Any two documents' titles look a little like two subjects. So where the wording is close, and
        one direction is sure in context, the bare sentences decide.
        """
        read = [(first.statement, second.statement) for first, second in pairs]
        for pair, (first, second), forward in zip(pairs, read, self._refutes(read), strict=True):
            is_close = pair[0].work != pair[1].work and _overlap(first, second) >= _MIN_OVERLAP
            if forward >= _MIN_FORWARD or is_close:
                both = [forward, *self._refutes([(second, first)])]
                if is_close and max(both) >= _MIN_IN_CONTEXT:
                    first, second = Statement(first.whole), Statement(second.whole)
                    both = max(both, self._refutes([(first, second), (second, first)]), key=sum)
                yield _confidence(both, pair), pair

    def _refutes(self, pairs: Sequence[_Read]) -> list[float]:
        def judged(batch: Sequence[_Read]) -> list[bytes]:
            return [b"%.4f" % found.refutes for found in self._models.judge.judge(batch)]

        return list(map(float, self._judgements.results(pairs, judged, no_progress)))


def _overlap(first: Statement, second: Statement) -> float:
    words = content_stems(first.text), content_stems(second.text)
    return len(words[0] & words[1]) / max(1, len(words[0] | words[1]))


def _confidence(both: Sequence[float], pair: Pair) -> float:
    """Combine the probabilities of the two directions by a weighted mean of their log-odds."""
    p = np.clip(both, 0.02, 0.999)
    prior = _PRIOR_IN_WORK * (pair[0].work == pair[1].work)
    return round(sigmoid(np.log(p / (1 - p)) @ [1 - _BACKWARD_WEIGHT, _BACKWARD_WEIGHT] + prior), 4)
