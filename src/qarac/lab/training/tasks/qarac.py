"""Batches for the four QARAC objectives."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import torch
from pydantic import NonNegativeInt, PositiveInt

from qarac.inference.encoder.architecture import Architecture
from qarac.inference.encoder.spelling import Spelling
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.lab import datasets
from qarac.lab.datasets.rows import (
    AGREEMENT,
    Counterparts,
    Inference,
    Pair,
    Question,
    Row,
    Sentence,
)
from qarac.lab.modules.corrected import CORRECTIONS, CorrectedTrainerModel, Extras
from qarac.lab.modules.tokens import Texts, Tokens, padded
from qarac.lab.modules.trainer import TrainerBatch, TrainerModel
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.teacher import Teacher

T = TypeVar("T")

_FILLER = "Nothing is known."  # The distractor of a batch whose questions have none.


@dataclass(frozen=True, kw_only=True)
class QaracBatchSizes:
    """Rows in a batch, for each process. Texts are cut to `max_tokens`, and paragraphs to twice that.

    An objective with no rows is left out.

    Attributes:
        siblings: More questions for each one, if as many are about the same texts. They cost little.
        distractors: Wrong sentences for each question, for the ranking loss.
        paragraphs: Whole paragraphs, for the anchor loss.
        counterparts: Sentences with their masculine and feminine forms, for the parity loss.
    """

    sentences: NonNegativeInt
    questions: NonNegativeInt
    reasoning: NonNegativeInt
    consistency: NonNegativeInt
    siblings: NonNegativeInt = 0
    distractors: PositiveInt = 1
    paragraphs: NonNegativeInt = 1
    counterparts: NonNegativeInt = 0
    max_tokens: PositiveInt = 64


class QaracTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        shape = checked(Architecture, recipe.model, "[model]")
        sizes = self._sizes = checked(QaracBatchSizes, recipe.batch, "[batch]")
        counts = {
            Sentence: sizes.sentences,
            Question: sizes.questions,
            Inference: sizes.reasoning,
            Pair: sizes.consistency,
            Counterparts: sizes.counterparts,
        }
        self._rows: dict[tuple[type[Row], str], list[Any]] = {
            (kind, split): datasets.load(folder, kind, split) if count else []
            for kind, count in counts.items()
            for split in ("train", "dev")
        }
        self._families = {
            split: _families(self._rows[Question, split], together=sizes.siblings > 0)
            for split in ("train", "dev")
        }

        checkpoint = Checkpoint(shape.base)
        weights, tokenizer = checkpoint.load(), checkpoint.tokenizer()
        spelling = Spelling(tokenizer)
        self._read = cache(lambda text: tokenizer.encode(text).ids)
        self._write = cache(lambda text: spelling.tokens(text)[0])
        self._pad, self._longest = weights.config["pad_token_id"], weights.max_tokens
        self._corrected = any(name in recipe.losses for name in CORRECTIONS)
        self._teacher = Teacher() if recipe.losses.get("distillation") else None
        kind = CorrectedTrainerModel if self._corrected else TrainerModel
        self.module = kind(weights=weights, shape=shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        sizes = self._sizes

        def drawn(kind: type[Row], count: int, *texts: str) -> list[Any]:
            rows = self._rows[kind, draw.split]
            return draw.similar_rows(
                rows, count, lambda row: max(len(getattr(row, text)) for text in texts)
            )

        sentences = drawn(Sentence, sizes.sentences, "text")
        families = draw.similar_rows(
            self._families[draw.split], sizes.questions, lambda family: len(family[0].answer)
        )
        questions = [row for rows in families for row in _some(draw, rows, 1 + sizes.siblings)]
        inferences = drawn(Inference, sizes.reasoning, "premise0", "premise1")
        pairs = drawn(Pair, sizes.consistency, "sentence0", "sentence1")
        batch = TrainerBatch(
            sentence=self._texts([row.text for row in sentences]),
            question=self._tokens(row.question for row in questions),
            answer=self._tokens(row.answer for row in questions),
            premise0=self._texts([row.premise0 for row in inferences]),
            premise1=self._texts([row.premise1 for row in inferences]),
            conclusion=self._texts([row.conclusion for row in inferences]).written,
            statement0=self._tokens(row.sentence0 for row in pairs),
            statement1=self._tokens(row.sentence1 for row in pairs),
            agreement=torch.tensor([AGREEMENT[row.label] for row in pairs]),
        )
        if not self._corrected:
            return (batch,)

        answers = [row.answer for row in questions]
        wrong = ([text for text in row.others if text not in answers] for row, *_ in families)
        distractors = [text for texts in wrong for text in _some(draw, texts, sizes.distractors)]
        distractors = distractors or [_FILLER]
        paragraphs = (" ".join([row.answer, *row.others]) for row in questions[: sizes.paragraphs])
        extras = Extras(self._tokens(distractors), self._tokens(paragraphs, 2 * sizes.max_tokens))
        if self._teacher and questions:
            extras = extras._replace(
                relevance=self._teacher.relevance(questions, answers + distractors)
            )
        if sizes.counterparts:
            rows = draw.rows(self._rows[Counterparts, draw.split], sizes.counterparts)
            forms = chain(*zip(*map(astuple, rows), strict=True))
            extras = extras._replace(counterparts=self._tokens(forms))
        return batch, extras

    def _tokens(self, texts: Iterable[str], limit: int | None = None) -> Tokens:
        return self._padded([self._read(text) for text in texts], limit)

    def _texts(self, texts: list[str]) -> Texts:
        return Texts(self._tokens(texts), self._padded([self._write(text) for text in texts], None))

    def _padded(self, rows: list[list[int]], limit: int | None) -> Tokens:
        limit = min(limit or self._sizes.max_tokens, self._longest)
        return padded(rows, pad=self._pad, limit=limit)


def _families(rows: list[Question], *, together: bool) -> list[list[Question]]:
    """Group the questions that are about the same texts, or else leave each alone."""
    found = defaultdict(list)
    for number, row in enumerate(rows):
        found[frozenset([row.answer, *row.others]) if together else number].append(row)
    return list(found.values())


def _some(draw: Draw, items: list[T], count: int) -> list[T]:
    return items if len(items) <= count else draw.random.sample(items, count)
