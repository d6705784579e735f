"""Batches for TAPAS."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import torch
from torch import Tensor

from qarac.errors import InputError
from qarac.lab.datasets.denotations import matches
from qarac.lab.datasets.rows import TableQuestion
from qarac.lab.datasets.tabular import frame_of
from qarac.lab.modules.flattening import Token, flatten, own_columns, sizes
from qarac.lab.modules.pairs import UNLABELLED
from qarac.lab.modules.tapas import Answers, Architecture, Sequences, TapasModel
from qarac.lab.modules.tokens import stack_padded
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.mixture import Mixture
from qarac.lab.training.tasks.protocol import Draw
from qarac.tables.cells.frame import Frame
from qarac.tables.programs.outputs import Average, Count, Lookup, Output, Sum
from qarac.tables.programs.selections import Selection
from qarac.tables.questions.parsing import Question
from qarac.text.numbers import figure

_MASKED_SHARE = 0.15

Cells = set[tuple[int, int]]


@dataclass(frozen=True, kw_only=True)
class TapasBatchSettings:
    """The recipe's `[batch]`.

    Attributes:
        objective: "masked" words and cells, "weak" supervision by answers, or "strong" by their cells.
        tokens: Tables of more than half as many cells are left out.
        rows: How many of each origin.
    """

    objective: Literal["masked", "weak", "strong"]
    tokens: int
    rows: dict[str, int]


class TapasTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._settings = checked(TapasBatchSettings, recipe.batch, "[batch]")
        self.module = TapasModel(shape=checked(Architecture, recipe.model, "[model]"))
        self._limit = min(self._settings.tokens, self.module.model.config.max_position_embeddings)
        self._mixture = Mixture(folder, TableQuestion, self._settings.rows, self._is_usable)
        self._example = cache(self._labelled)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        examples = [found for row in self._mixture.drawn(draw) if (found := self._example(row))]
        if not examples:
            raise InputError("No example of a batch can be used. Raise its `tokens` or its `rows`.")
        tokens, answers = zip(*examples, strict=True)
        stacked = stack_padded([torch.tensor(row) for row in tokens])
        mask = stack_padded([torch.ones(len(row), dtype=torch.long) for row in tokens])
        sequences = Sequences(stacked[..., 0], mask, stacked[..., 1:])
        if self._settings.objective != "masked":
            cells, numbers, lengths, number, aggregation = zip(*answers, strict=True)
            by_token = (
                stack_padded(cells),
                stack_padded(numbers, math.nan),
                stack_padded(lengths, 1),
            )
            return sequences, Answers(*by_token, torch.stack(number), torch.stack(aggregation))
        hidden = stack_padded([_hidden(row, draw) for row in tokens])
        ids = sequences.ids.masked_fill(hidden, self.module.tokenizer.token_to_id("[MASK]") or 0)
        return sequences._replace(ids=ids), sequences.ids.masked_fill(~hidden, UNLABELLED)

    def _is_usable(self, row: TableQuestion) -> bool:
        if not row.answers or (self._settings.objective == "strong" and not row.cells):
            return False
        return 2 * _size(row.table) <= self._limit

    def _labelled(self, row: TableQuestion) -> tuple[list[Token], Answers] | None:
        """Return None if the table is too long, or the answer is neither some cells nor a number."""
        frame, is_strong = frame_of(row.table), self._settings.objective == "strong"
        rows, question = Selection().rows(frame), Question(row.question)
        tokens = flatten(self.module.tokenizer, question, frame, rows, self._limit) or []
        chosen = _given(frame, row) if is_strong else _found(frame, row)
        places = [
            (rows[token.row - 1], token.column - 1) if token.row else None for token in tokens
        ]
        lengths = Counter(places)
        read = figure(row.answers[0]) if len(row.answers) == 1 else None
        if not tokens or (chosen.isdisjoint(places) and not (read and read.is_alone)):
            return None
        return tokens, Answers(
            torch.tensor([int(place in chosen) for place in places]),
            torch.tensor(sizes(tokens, frame, rows)),
            torch.tensor([float(lengths[place]) if place else 1.0 for place in places]),
            torch.tensor(float(read.value(".")) if read and read.is_alone else math.nan),
            torch.tensor(_aggregation(frame, chosen, row) if is_strong else UNLABELLED),
        )


@cache
def _size(table: str) -> int:
    frame = frame_of(table)
    return (frame.height + 1) * len(own_columns(frame))


def _given(frame: Frame, row: TableQuestion) -> Cells:
    rows = {origin: number for number, origin in enumerate(frame.origins)}
    cells = {
        (rows[at], column) for at, column in row.cells if at in rows and column < len(frame.columns)
    }
    return _found(frame, row) if frame.is_lengthened else cells


def _found(frame: Frame, row: TableQuestion) -> Cells:
    """Find the answer's cells, in the first column that has them all."""
    for at, column in enumerate(own_columns(frame)):
        each = [
            {number for number, text in enumerate(column.texts) if matches([text], [answer])}
            for answer in row.answers
        ]
        if all(each):
            return {(number, at) for numbers in each for number in numbers}
    return set()


def _aggregation(frame: Frame, cells: Cells, row: TableQuestion) -> int:
    """Return the index in `AGGREGATIONS` of the first that turns these cells into the answer."""
    rows, column = sorted(number for number, _ in cells), min((at for _, at in cells), default=0)
    ways: dict[int, Output] = {0: Lookup(column), 3: Count()}
    if frame.columns[column].is_amount:
        ways |= {1: Sum(column), 2: Average(column)}
    results = ((label, way.run(frame, rows).values) for label, way in ways.items())
    return next((label for label, values in results if matches(values, row.answers)), 0)


def _hidden(tokens: Sequence[Token], draw: Draw) -> Tensor:
    """Choose what to mask: single tokens of the question, and whole cells."""
    units = [(token.row, token.column) if token.segment else at for at, token in enumerate(tokens)]
    choices = list(dict.fromkeys(units))[1:]
    chosen = set(draw.random.sample(choices, math.ceil(_MASKED_SHARE * len(choices))))
    return torch.tensor([unit in chosen for unit in units])
