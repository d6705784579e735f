"""Batches for the ranker of table programs."""

from functools import cache
from pathlib import Path
from typing import Any

import torch

from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.marking import Marked
from qarac.lab.datasets.denotations import matches
from qarac.lab.datasets.rows import TableQuestion
from qarac.lab.datasets.tabular import frame_of
from qarac.lab.modules.pairs import Pairs
from qarac.lab.modules.ranker import Architecture, Choices, RankerModel
from qarac.lab.modules.tokens import padded
from qarac.lab.training.recipe import Recipe, checked
from qarac.lab.training.tasks.mixture import Mixture
from qarac.lab.training.tasks.protocol import Draw
from qarac.tables.programs.inputs import MAX_TOKENS, inputs
from qarac.tables.programs.parts import Links
from qarac.tables.programs.proposals import proposals
from qarac.tables.programs.selections import Selection
from qarac.tables.questions.parsing import Question
from qarac.tables.questions.request import Request, interpret


class RankerTask:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        shape = checked(Architecture, recipe.model, "[model]")
        checkpoint = Checkpoint(shape.base)
        weights, self._tokenizer = checkpoint.load(), checkpoint.tokenizer()
        self._tokenizer.enable_truncation(min(MAX_TOKENS, weights.max_tokens))
        self._pad = weights.config["pad_token_id"]
        self._mixture = Mixture(folder, TableQuestion, recipe.batch)
        self._example = cache(self._labelled)
        self.module = RankerModel(weights=weights, shape=shape)

    def batch(self, draw: Draw) -> tuple[Any, ...]:
        texts, choices = zip(*map(self._example, self._mixture.drawn(draw)), strict=True)
        marks = padded([text.type_ids for text in texts], pad=0, limit=MAX_TOKENS).ids
        ids = padded([text.ids for text in texts], pad=self._pad, limit=MAX_TOKENS)
        return Pairs(ids, marks), choices

    def _labelled(self, row: TableQuestion) -> tuple[Marked, Choices]:
        """Mark the programs that give the answer. If there are none, giving no answer is right."""
        frame = frame_of(row.table)
        request = interpret(Request(Links(Question(row.question), frame), ""))
        links = request.links
        found = proposals(links, request.given)
        rows = cache(lambda selection: Selection.rows(selection, frame))
        results = [
            program.output.run(frame, rows(program.selection)).values if program else ()
            for program, *_ in found
        ]
        right = [matches(values, row.answers) for values in results]
        if not any(right):
            right = [
                not proposal.program or not (values or row.answers)
                for proposal, values in zip(found, results, strict=True)
            ]
        text, *arrays = inputs(self._tokenizer, links, found)
        return text, Choices._make(map(torch.tensor, (*arrays, right)))
