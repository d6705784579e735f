"""Batches for the pronoun pointer."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt

from qarac.aliases import Span
from qarac.errors import InputError
from qarac.inference.resolver.pointer import LONGEST_MENTION, Architecture
from qarac.inference.resolver.windows import Window, windows
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.lab import datasets
from qarac.lab.datasets.genders import counterfactual
from qarac.lab.datasets.rows import Occupation, Pronoun
from qarac.lab.modules.coreference import Pointer, Windows
from qarac.lab.modules.tokens import Tokens, stack_padded
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.protocol import Draw

_NONE = (0, 0)
_MASKS = ("[MASK]", "<mask>")


@dataclass(frozen=True, kw_only=True)
class PronounBatchSizes:
    """Rows in a batch, for each process: those that people labelled, and those that rules made.

    Attributes:
        occupations: Further rows, about people who are known by their work. Each comes with
            its counterfactual, and both count as generated.
        masked: The share of tokens hidden in training, so that few texts last for many passes.
    """

    labelled: PositiveInt
    generated: PositiveInt
    occupations: int = 0
    masked: float = 0.0


class PronounsTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._shape = checked(Architecture, recipe.model, "[model]")
        self._sizes = checked(PronounBatchSizes, recipe.batch, "[batch]")
        self._rows = {split: _by_origin(folder, split) for split in ("train", "dev")}
        self._occupations = cache(lambda split: datasets.load(folder, Occupation, split))
        checkpoint = Checkpoint(self._shape.base)
        weights = checkpoint.load()
        if self._shape.window > weights.max_tokens:
            raise InputError(f"window in [model] can be at most {weights.max_tokens} for this base")
        self._tokenizer, self._pad = checkpoint.tokenizer(), weights.config["pad_token_id"]
        self._mask = next(filter(None, map(self._tokenizer.token_to_id, _MASKS)), 0)
        self._example = cache(self._read)
        self.module = Pointer(weights=weights, shape=self._shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        labelled, generated = self._rows[draw.split]
        pools = (labelled, self._sizes.labelled), (generated, self._sizes.generated)
        rows = [
            row
            for pool, count in pools
            for row in draw.similar_rows(pool, count, lambda row: len(row.text))
        ]
        maskable, twins = len(rows), self._sizes.occupations
        if twins:
            people = draw.rows(self._occupations(draw.split), twins)
            rows += [*people, *(counterfactual(row) or row for row in people)]
        examples = [self._example(row) for row in rows]
        antecedents = [(row, *span) for row, (_, spans) in enumerate(examples) for span in spans]
        batch = stacked([window for window, _ in examples], self._pad)
        if draw.split == "train":
            chosen = torch.rand(batch.capitals.shape) < self._sizes.masked
            hidden = batch.edges.any(dim=2) & chosen
            hidden[torch.arange(len(rows)), batch.pronouns] = hidden[maskable:] = False
            batch.tokens.ids[hidden] = self._mask
        is_generated = torch.tensor([row.generated for row in rows])
        return batch, torch.tensor(antecedents), is_generated, twins

    def _read(self, row: Pronoun) -> tuple[Window, list[Span]]:
        """Return the pronoun's window and its antecedents' tokens, or "none" if all are out of reach."""
        (window,) = windows(self._tokenizer, row.text, [row.pronoun], self._shape.window)
        token = window.pronouns[row.pronoun]
        spans = [
            (first, last)
            for first, last in filter(None, map(window.tokens, row.antecedents))
            if 0 <= last - first < LONGEST_MENTION and not first <= token <= last
        ]
        return window, spans or [_NONE]


def stacked(batch: list[Window], pad: int) -> Windows:
    """Stack windows of one pronoun each into padded tensors."""
    ids = stack_padded([window.ids for window in batch], pad)
    return Windows(
        Tokens(ids, stack_padded([np.ones_like(window.ids, bool) for window in batch])),
        stack_padded([window.capitals for window in batch]),
        stack_padded([window.edges for window in batch]),
        torch.tensor([token for window in batch for token in window.pronouns.values()]),
    )


def _by_origin(folder: Path, split: str) -> tuple[list[Pronoun], list[Pronoun]]:
    rows = datasets.load(folder, Pronoun, split)
    labelled = [row for row in rows if not row.generated]
    generated = [row for row in rows if row.generated]
    if not labelled or not generated:
        raise InputError(f"The pronouns set in {folder} needs labelled and generated {split} rows")
    return labelled, generated
