"""Batches for an encoder-decoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveInt

from qarac.lab import datasets
from qarac.lab.datasets.rows import GAP, Asked, Gapped, Rewrite, Summarised
from qarac.lab.modules.seq2seq import Architecture, Seq2Seq
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.protocol import Draw

_SETS: dict[str, type[Rewrite]] = {kind.corpus: kind for kind in (Gapped, Summarised, Asked)}


@dataclass(frozen=True, kw_only=True)
class Seq2SeqBatchSettings:
    """The recipe's `[batch]`.

    Attributes:
        set: The training set to draw from.
        examples: How many of its rows to use at most; 0 uses all.
        tokens, target_tokens: Training sees only this much of a text.
    """

    set: Literal["gaps", "summaries", "asked"]
    rows: PositiveInt
    examples: int = 0
    tokens: int = 512
    target_tokens: int = 128


class Seq2SeqTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._settings = checked(Seq2SeqBatchSettings, recipe.batch, "[batch]")
        kind = _SETS[self._settings.set]
        self._rows = {
            "train": datasets.load(folder, kind, "train")[: self._settings.examples or None],
            "dev": datasets.load(folder, kind, "dev"),
        }
        self.module = Seq2Seq(shape=checked(Architecture, recipe.model, "[model]"))
        tokenizer = self.module.tokenizer
        masks = (name for name in ("<mask_1>", "<extra_id_0>") if name in tokenizer.get_vocab())
        self._gap: str = next(masks, tokenizer.mask_token or GAP)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        settings, module = self._settings, self.module
        rows = draw.similar_rows(self._rows[draw.split], settings.rows, lambda row: len(row.source))
        return (
            module.tokens([row.source.replace(GAP, self._gap) for row in rows], settings.tokens),
            module.tokens([row.target for row in rows], settings.target_tokens, is_input=False),
        )
