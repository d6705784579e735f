"""Writes a question for each sentence, drops the poor ones, and finds what else they retrieve."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qarac.inference.encoder.model import Model
from qarac.inference.runtime.trained import SHIPPED
from qarac.lab.modules.seq2seq import Seq2Seq
from qarac.lab.training.adaptation.snapshot import Seed
from qarac.search.retrieval import Retrieval
from qarac.store.protocol import Store
from qarac.summaries.salience import content

WRITER = SHIPPED / "questions-1"

_BATCH = 48
_READ, _WRITTEN = 80, 28  # Tokens.
_FEWEST_TERMS = 3
_DEPTH = 30
_NEGATIVES = 4
_NEAR = 3000  # Characters. So close a passage of the same document may answer the question too.
_NEEDS_ITS_TEXT = re.compile(r"(?i)\b(?:th(?:is|ese|ose)|the (?:passage|text|article|authors?))\b")


class Written(NamedTuple):
    """A question, its passage as the encoder reads it, and its training texts."""

    question: str
    passage: str
    answer: str
    negatives: Sequence[str]


class Questioner:
    def __init__(self, store: Store, model: Model, writer: str) -> None:
        self._store, self._model = store, model
        self._writer = Seq2Seq.named(writer, "questions")

    def about(self, seeds: Sequence[Seed]) -> Iterator[Written]:
        by_length = sorted(seeds, key=lambda seed: len(seed.text))
        for start in range(0, len(seeds), _BATCH):
            batch = by_length[start : start + _BATCH]
            source = self._writer.tokens([seed.text for seed in batch], _READ)
            questions = self._writer.generate(source, max_new_tokens=_WRITTEN, do_sample=False)
            for seed, question in zip(batch, questions, strict=True):
                if is_sound(question) and (found := self._negatives(question, seed)) is not None:
                    answer = seed.surroundings(with_itself=True)
                    yield Written(question, seed.passage.with_context, answer, found)

    def _negatives(self, question: str, seed: Seed) -> list[str] | None:
        """None if the question is too vague to find its own passage. Those that beat that passage
        may well answer it, so the negatives are the nearest in meaning of those behind."""
        with self._store.reading():
            found = Retrieval.of(self._store, self._model, question).top(_DEPTH)
        own = next((at for at, one in enumerate(found) if one.passage == seed.passage), None)
        if own is None:
            return None
        behind = [
            one
            for one in found[own + 1 :]
            if one.files[0].digest != seed.digest
            or abs(one.passage.start - seed.passage.start) > _NEAR
        ]
        behind.sort(key=lambda one: -one.similarity)
        return [one.passage.with_context for one in behind[:_NEGATIVES]]


def is_sound(question: str) -> bool:
    """It is whole, says something, doesn't stammer, and makes sense away from its passage."""
    words = question.lower().split()
    return (
        question.endswith("?")
        and len(content(question)) >= _FEWEST_TERMS
        and len(set(words)) > 0.7 * len(words)
        and not _NEEDS_ITS_TEXT.search(question)
    )
