"""Batches for the dual encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import torch
from pydantic import Field

from qarac.errors import InputError
from qarac.inference.encoder.pooled import PooledEncoder
from qarac.lab import datasets
from qarac.lab.datasets.rows import Parallel
from qarac.lab.modules.tokens import Tokens, padded
from qarac.lab.modules.translation import Architecture, DualEncoder, Masked
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.protocol import Draw

_MAX_TOKENS = 128
_MASKED_SHARE = 0.2
_SAMPLED_TOKENS = 2048


@dataclass(frozen=True, kw_only=True)
class TranslationBatchSettings:
    """The recipe's `[batch]`. The objective is "ranking", or "masked" for language modelling."""

    pairs: Annotated[int, Field(ge=2)]
    objective: Literal["ranking", "masked"] = "ranking"


class TranslationTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._settings = checked(TranslationBatchSettings, recipe.batch, "[batch]")
        shape = checked(Architecture, recipe.model, "[model]")
        self._rows = {split: datasets.load(folder, Parallel, split) for split in ("train", "dev")}
        base = PooledEncoder(shape.base)
        self._weights, self._tokenizer = base.load(), base.tokenizer()
        self._tokenizer.enable_truncation(min(_MAX_TOKENS, self._weights.max_tokens))
        self.module = DualEncoder(weights=self._weights, shape=shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        """Draw pairs with no sentence twice, or its other translation would count as a wrong one."""
        drawn = draw.rows(self._rows[draw.split], self._settings.pairs)
        rows = {row.first: row for row in {row.second: row for row in drawn}.values()}.values()
        first, second = [row.first for row in rows], [row.second for row in rows]
        if self._settings.objective == "ranking":
            return self._tokens(first), self._tokens(second)
        half = len(first) // 2 + 1
        singles, pairs = first[:half] + second[-half:], list(zip(first, second, strict=True))
        return None, None, (self._masked(singles), self._masked(pairs))

    def _tokens(self, texts: Sequence[str | tuple[str, str]]) -> Tokens:
        rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]
        return padded(rows, pad=self._weights.config["pad_token_id"], limit=_MAX_TOKENS)

    def _masked(self, texts: Sequence[str | tuple[str, str]]) -> Masked:
        ids, mask = self._tokens(texts)
        marks = [self._tokenizer.token_to_id(name) for name in ("[MASK]", "<mask>")]
        if not (marks := [mark for mark in marks if mark is not None]):
            raise InputError("The base has no mask token, which language modelling needs")
        special = torch.tensor(list(self._tokenizer.get_added_tokens_decoder()))
        rolls = torch.rand(ids.shape).masked_fill(~mask | torch.isin(ids, special), 1)
        hidden = (rolls < _MASKED_SHARE) | (rolls == rolls.min())
        rivals = torch.randint(self._weights.config["vocab_size"], (_SAMPLED_TOKENS,))
        choices, labels = torch.cat([ids[hidden], rivals]).unique(return_inverse=True)
        tokens = Tokens(ids.masked_fill(hidden, marks[0]), mask)
        return Masked(tokens, hidden, labels[:-_SAMPLED_TOKENS], choices)
