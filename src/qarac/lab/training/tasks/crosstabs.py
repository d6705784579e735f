"""Batches for the scorer of a cross-tabulation's cells."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from qarac.inference.encoder.words import WordVectors
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.options import Runtime
from qarac.lab.datasets.denotations import number_in, rounds_to, states
from qarac.lab.datasets.rows import TableQuestion
from qarac.lab.datasets.tabular import frame_of
from qarac.lab.modules.crosstabs import Architecture, CellModel
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.mixture import Mixture
from qarac.lab.training.tasks.protocol import Draw
from qarac.tables.crosstabs.crosstab import Crosstab, crosstab
from qarac.tables.crosstabs.inputs import Inputs, inputs
from qarac.tables.crosstabs.operations import OPERATIONS, Cells, Operation

_FOR_PROGRAMS = ("wtq", "sheets", "offices")  # The ranker learns these, so may be deferred to.


class CrosstabsTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        shape = checked(Architecture, recipe.model, "[model]")
        self._embed = WordVectors(Checkpoint(shape.base), Runtime())
        self._grid = cache(_grid)
        self._mixture = Mixture(
            folder, TableQuestion, recipe.batch, lambda row: bool(self._grid(row.table))
        )
        self._example = cache(self._labelled)
        self.module = CellModel(size=self._embed(["size"]).size, shape=shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        return (list(map(self._example, self._mixture.drawn(draw))),)

    def _labelled(self, row: TableQuestion) -> tuple[Inputs, Tensor]:
        """Mark the readings that give the answer, and whether it is right to refuse or to defer."""
        grid = self._grid(row.table)
        assert grid
        arrays, candidates = inputs(self._embed, row.question, grid.table.title, grid)
        right = [
            bool(is_allowed) and _gives(cells, operation, row.answers)
            for cells, allowed in zip(candidates, arrays.allowed.tolist(), strict=True)
            for operation, is_allowed in zip(OPERATIONS, allowed, strict=True)
        ]
        defers = row.origin in _FOR_PROGRAMS and bool(row.answers)
        right += [not (defers or any(right)), defers]
        return Inputs._make(map(torch.tensor, arrays)), torch.tensor(right)


def _grid(table: str) -> Crosstab | None:
    return crosstab(frame_of(table).table)


def _gives(cells: Cells, operation: Operation, answers: Sequence[str]) -> bool:
    """Tell whether a reading gives the answers. Most don't, and that is known without writing them."""
    if not answers:
        return False
    wanted = number_in(answers[0])
    if operation.computes:
        value, is_percentage = operation.computes(cells.numbers), operation.gives == "percentage"
        return len(answers) == 1 and wanted is not None and rounds_to(value, wanted, is_percentage)
    if operation.gives == "cells":
        if wanted is None or abs(wanted) not in map(abs, cells.numbers):
            return False
    elif not any(answers[0].lower() in line.path.lower() for line in cells.lines):
        return False
    return states(cells.values(operation), answers, signed=False)
