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

_BATCH_SIZE = 48
_MAX_INPUT_TOKENS, _MAX_QUESTION_TOKENS = 80, 28
_MIN_CONTENT_WORDS = 3
_SEARCH_DEPTH = 30
_NEGATIVES = 4
# Characters. A closer passage of the same document may answer the question too.
_MIN_DISTANCE = 3000
_NEEDS_ITS_TEXT = re.compile(r"(?i)\b(?:th(?:is|ese|ose)|the (?:passage|text|article|authors?))\b")


class Written(NamedTuple):
    """A generated question, its passage as the encoder reads it, and the texts to train it against."""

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
        for start in range(0, len(seeds), _BATCH_SIZE):
            batch = by_length[start : start + _BATCH_SIZE]
            source = self._writer.tokens([seed.text for seed in batch], _MAX_INPUT_TOKENS)
            questions = self._writer.generate(
                source, max_new_tokens=_MAX_QUESTION_TOKENS, do_sample=False
            )
            for seed, question in zip(batch, questions, strict=True):
                if is_sound(question) and (found := self._negatives(question, seed)) is not None:
                    answer = seed.surroundings(with_itself=True)
                    yield Written(question, seed.passage.with_context, answer, found)

    def _negatives(self, question: str, seed: Seed) -> list[str] | None:
        """Find hard negatives, or return None if the question is too vague to find its own passage.

        Passages that rank above its own may well answer it, so only those below are used.
        """
        with self._store.reading():
            found = Retrieval.of(self._store, self._model, question).top(_SEARCH_DEPTH)
        rank = next((at for at, hit in enumerate(found) if hit.passage == seed.passage), None)
        if rank is None:
            return None
        behind = [
            hit
            for hit in found[rank + 1 :]
            if hit.files[0].digest != seed.digest
            or abs(hit.passage.start - seed.passage.start) > _MIN_DISTANCE
        ]
        behind.sort(key=lambda hit: -hit.similarity)
        return [hit.passage.with_context for hit in behind[:_NEGATIVES]]


def is_sound(question: str) -> bool:
    """Whether a question is whole, has content, doesn't repeat itself, and stands without its passage."""
    words = question.lower().split()
    return (
        question.endswith("?")
        and len(content(question)) >= _MIN_CONTENT_WORDS
        and len(set(words)) > 0.7 * len(words)
        and not _NEEDS_ITS_TEXT.search(question)
    )
