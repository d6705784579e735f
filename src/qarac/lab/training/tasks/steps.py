"""Batches for the extraction and the grounding of steps."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from qarac.inference.encoder.model import load
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.lab import datasets
from qarac.lab.datasets.rows import Commanded, Instructed
from qarac.lab.modules.steps import Screens, Sentences, StepsModel
from qarac.lab.modules.tokens import padded, stack_padded
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.protocol import Draw
from qarac.steps import traits
from qarac.steps.areas import KINDS, WIDEST, Architecture, Words, words
from qarac.steps.screens import parse_screen


@dataclass(frozen=True, kw_only=True)
class StepsBatchSizes:
    """Rows in a batch, for each process. 0 leaves that model as it is."""

    sentences: int
    screens: int


class StepsTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._shape = checked(Architecture, recipe.model, "[model]")
        self._sizes, self._folder = checked(StepsBatchSizes, recipe.batch, "[batch]"), folder
        checkpoint = Checkpoint(self._shape.base)
        weights, self._tokenizer = checkpoint.load(), checkpoint.tokenizer()
        self._tokenizer.enable_truncation(weights.max_tokens)
        self._pad = weights.config["pad_token_id"]
        self._sentences = cache(lambda split: datasets.load(folder, Instructed, split))
        self._screens = cache(self._read_screens)
        self.module = StepsModel(weights=weights, shape=self._shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        return (
            self._sentence_batch(draw) if self._sizes.sentences else None,
            self._screen_batch(draw) if self._sizes.screens else None,
        )

    def _sentence_batch(self, draw: Draw) -> Sentences:
        rows = draw.rows(self._sentences(draw.split), self._sizes.sentences)
        read = [words(self._tokenizer, row.text) for row in rows]
        steps = [
            (number, KINDS.index(kind), *(_numbered(read[number], span) for span in spans))
            for number, row in enumerate(rows)
            for kind, *spans in row.steps
        ]
        return Sentences(
            padded([sentence.ids for sentence in read], pad=self._pad, limit=10**6),
            stack_padded([np.array(sentence.type_ids) for sentence in read]),
            stack_padded([sentence.allowed.ravel() for sentence in read]),
            torch.tensor([step for step in steps if step[2]] or [(0,) * 5]),
        )

    def _screen_batch(self, draw: Draw) -> Screens:
        screens = self._screens(draw.split)
        rows = draw.similar_rows(screens, self._sizes.screens, lambda row: len(row[1]))
        found, right = zip(*rows, strict=True)
        present = [np.ones_like(labels) for labels in right]
        return Screens(stack_padded(found), stack_padded(present), stack_padded(right))

    def _read_screens(self, split: str) -> list[tuple[Any, Any]]:
        """Return each command's features, and which objects are right, the first being "none"."""
        parsed = cache(lambda xml: parse_screen(xml.encode()))
        rows = [
            (row, screen, nodes)
            for row in datasets.load(self._folder, Commanded, split)
            if (nodes := traits.fitting(screen := parsed(row.screen), row.operation))
        ]
        texts = sorted(set().union(*(traits.phrases(row.wanted, nodes) for row, _, nodes in rows)))
        vectors = dict(zip(texts, load(self._shape.base).encode_answers(texts), strict=True))
        examples = []
        for row, screen, nodes in rows:
            features = traits.traits(row.operation, row.wanted, nodes, screen, vectors.__getitem__)
            right = [node.object.number in row.right for node in nodes]
            examples.append((features, np.array([not any(right), *right])))
        return examples


def _numbered(read: Words, span: tuple[int, int]) -> int:
    """Return a span's number, or 0 for "none" if it is empty or can't be pointed at."""
    first, last = span
    inside = [at for at, (start, end) in enumerate(read.offsets) if start < last and first < end]
    if not inside or len(inside) > WIDEST or not read.allowed[inside[0], len(inside) - 1]:
        return 0
    return inside[0] * WIDEST + len(inside) - 1
