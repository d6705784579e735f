"""Batches for the verifier, the splicer, the small reader and the reranker."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from qarac.inference.reranker import MAX_TOKENS
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.marking import Marked, mark
from qarac.inference.runtime.network import Tokenised
from qarac.inference.verifier import LABELS
from qarac.lab.datasets.rows import Claim, Premises, Ranked, Read
from qarac.lab.modules import pairs as models
from qarac.lab.modules.pairs import UNLABELLED, Architecture, Pairs, VerifierArchitecture
from qarac.lab.modules.tokens import padded
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.mixture import Mixture
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.splicing import closest_splice, garbled
from qarac.reasoning.splicer import word_tokens
from qarac.reasoning.splices import LINKS, Splice, as_sentence

R = TypeVar("R", Claim, Premises, Ranked, Read)

_MAX_TOKENS = 192
_HARDEST, _NEGATIVES = 1, 5  # Of the wrong passages in a batch, the first is search's favourite.
_TEMPERATURE = 2.0  # Of the teacher's margin.
_SAME_MATTER = {"entailment": 1, "contradiction": 1, "apart": 0}
_EITHER = {"consistent": ("entailment", "neutral"), "apart": LABELS}


class _PairTask(Generic[R]):
    _SHAPE = Architecture

    def __init__(
        self, recipe: Recipe, folder: Path, kind: type[R], tokens: int = _MAX_TOKENS
    ) -> None:
        self._tokens = tokens
        self._shape = checked(self._SHAPE, recipe.model, "[model]")
        self._mixture: Mixture[R] = Mixture(folder, kind, recipe.batch)
        checkpoint = Checkpoint(self._shape.base)
        self._weights, self._tokenizer = checkpoint.load(), checkpoint.tokenizer()
        self._tokenizer.enable_truncation(min(tokens, self._weights.max_tokens))

    def _stacked(self, inputs: Sequence[Tokenised]) -> Pairs:
        pad = self._weights.config["pad_token_id"]
        return Pairs(
            padded([row.ids for row in inputs], pad=pad, limit=self._tokens),
            padded([row.type_ids for row in inputs], pad=0, limit=self._tokens).ids,
        )


class VerifierTask(_PairTask[Claim]):
    _SHAPE = VerifierArchitecture

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe, folder, Claim)
        assert isinstance(self._shape, VerifierArchitecture)
        self.module = models.VerifierModel(weights=self._weights, shape=self._shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        rows = self._mixture.drawn(draw, lambda row: len(row.evidence) + len(row.claim))
        allowed = [[one in _EITHER.get(row.label, [row.label]) for one in LABELS] for row in rows]
        return (
            self._stacked([mark(self._tokenizer, (row.evidence, row.claim)) for row in rows]),
            torch.tensor(allowed),
            torch.tensor([_SAME_MATTER.get(row.label, UNLABELLED) for row in rows]),
        )


class SplicerTask(_PairTask[Premises]):
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe, folder, Premises)
        self._closest = cache(closest_splice)
        self.module = models.SplicerModel(weights=self._weights, shape=self._shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        """Draw premises in either order, and their conclusions, half of which are garbled."""
        rows = self._mixture.drawn(draw, lambda row: len(row.premise0) + len(row.premise1))
        inputs, pointers, links, sentences = [], [], [], []
        for row in rows:
            premises = row.premise0, row.premise1
            splice = self._closest(premises, row.conclusion) if row.conclusion else None
            swapped = draw.random.getrandbits(1)
            inputs.append(mark(self._tokenizer, premises[::-1] if swapped else premises))
            pointers.append(_pointers(premises, inputs[-1], splice, swapped))
            links.append(LINKS.index(splice.link) if splice else UNLABELLED)
            if splice and draw.random.getrandbits(1):
                sentences.append((garbled(premises, splice, draw.random), 0))
            elif splice:
                sentences.append((as_sentence(row.conclusion), 1))
        sentences = sentences or [(rows[0].premise0, 1)]
        return (
            self._stacked(inputs),
            torch.tensor([int(bool(row.conclusion)) for row in rows]),
            torch.tensor(pointers),
            torch.tensor(links),
            self._stacked([mark(self._tokenizer, [text]) for text, _ in sentences]),
            torch.tensor([fluent for _, fluent in sentences]),
        )


class ReaderTask(_PairTask[Read]):
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe, folder, Read)
        self.module = models.ReaderModel(weights=self._weights, shape=self._shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        rows = self._mixture.drawn(draw)
        inputs = [mark(self._tokenizer, (row.question, row.passage)) for row in rows]
        edges = torch.tensor(list(map(_edges, rows, inputs)))
        answered = torch.tensor([row.margin / _TEMPERATURE for row in rows]).sigmoid()
        return self._stacked(inputs), edges, answered * (edges[:, 0] > 0)


class RerankerTask(_PairTask[Ranked]):
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe, folder, Ranked, MAX_TOKENS)
        self.module = models.RerankerModel(weights=self._weights, shape=self._shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        rows = self._mixture.drawn(draw)
        lists = []
        for row in rows:
            hardest, rest = row.others[:_HARDEST], row.others[_HARDEST:]
            drawn = draw.random.sample(rest, min(len(rest), _NEGATIVES - _HARDEST))
            lists.append([*filter(None, [row.answer]), *hardest, *drawn])
        pairs = [
            (row.question, text) for row, texts in zip(rows, lists, strict=True) for text in texts
        ]
        return (
            self._stacked(self._tokenizer.encode_batch_fast(pairs)),
            torch.tensor([len(texts) for texts in lists]),
            torch.tensor([int(bool(row.answer)) for row in rows]),
        )


def _edges(row: Read, marked: Marked) -> tuple[int, int]:
    """Return the answer's first and last token, or (0, 0) if truncation cut it off."""
    inside = [
        token
        for token, (side, (start, end)) in enumerate(zip(marked.sides, marked.offsets, strict=True))
        if side == 1 and start < row.end and row.start < end
    ]
    return (inside[0], inside[-1]) if inside else (0, 0)


def _pointers(
    premises: tuple[str, str], marked: Marked, splice: Splice | None, swapped: int
) -> list[int]:
    if splice is None:
        return [UNLABELLED] * 4
    found = []
    for number, (start, end) in ((splice.first, splice.head), (1 - splice.first, splice.tail)):
        tokens = word_tokens(premises[number], marked, number ^ swapped)
        inside = [edges for word, edges in tokens.items() if start <= word[0] < end]
        found += [inside[0][0], inside[-1][1]] if inside else [UNLABELLED] * 2
    return found
