"""TAPAS as a table engine. It chooses the cells and the aggregation, and SQLite does the sum."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch

from qarac.aliases import StrPath
from qarac.inference.runtime.trained import MANIFEST, Trained
from qarac.lab.modules.base import load_model
from qarac.lab.modules.flattening import flatten
from qarac.lab.modules.tapas import AGGREGATIONS, Architecture, TapasModel
from qarac.tables.engine import Solution
from qarac.tables.programs.outputs import Average, Count, Lookup, Output, Sum
from qarac.tables.programs.parts import Links
from qarac.tables.programs.program import Program
from qarac.tables.programs.selections import Among, Condition, Selection

_MOST_TOKENS = 512


class TapasEngine:
    """For `Index(table_engine=...)`.

    Args:
        name: A TAPAS checkpoint's folder or hub name, or a folder that `qarac train tables` wrote.
    """

    threshold = 0.5

    def __init__(self, name: StrPath) -> None:
        is_ours = (Path(name) / MANIFEST).is_file()
        settings = Trained(Path(name), "tables").settings if is_ours else {"base": os.fspath(name)}
        module = TapasModel(shape=Architecture(**settings)).eval()
        if is_ours:
            load_model(Path(name), module)
        self._model, self._tokenizer = module.model, module.tokenizer

    @torch.inference_mode()
    def solve(self, links: Links, given: Sequence[Condition]) -> list[Solution]:
        frame, question, config = links.frame, links.question, self._model.config
        rows = Selection(tuple(given)).rows(frame)
        limit = min(_MOST_TOKENS, config.max_position_embeddings)
        if not (tokens := flatten(self._tokenizer, question, frame, rows, limit)):
            warnings.warn(
                f"A table of {len(rows):,} rows is too large for TAPAS, and was left out",
                stacklevel=1,
            )
            return []
        sequence = torch.tensor([tokens])
        output = self._model(sequence[..., 0], token_type_ids=sequence[..., 1:])
        chances: dict[tuple[int, int], list[float]] = {}
        for token, chance in zip(tokens, output.logits[0].sigmoid().tolist(), strict=True):
            if token.row:
                chances.setdefault((rows[token.row - 1], token.column - 1), []).append(chance)
        cells = {cell: sum(own) / len(own) for cell, own in chances.items()}
        best = max(cells, key=cells.__getitem__)
        column = best[1]
        chosen = {row for (row, at), chance in cells.items() if at == column and chance > 0.5} or {
            best[0]
        }
        confidence = min(
            chance if row in chosen else 1 - chance
            for (row, at), chance in cells.items()
            if at == column
        )

        aggregation = "NONE"
        if output.logits_aggregation is not None:
            likeliest = output.logits_aggregation[0].softmax(dim=0).max(dim=0)
            names = config.aggregation_labels or dict(enumerate(AGGREGATIONS))
            aggregation = names[int(likeliest.indices)]
            confidence *= float(likeliest.values)
        outputs: dict[str, Output] = {"COUNT": Count()}
        if frame.columns[column].is_amount:
            outputs |= {"SUM": Sum(column), "AVERAGE": Average(column)}
        among = (Among(frozenset(chosen), "TAPAS chose the row"),) * (len(chosen) < frame.height)
        program = Program(Selection(among), outputs.get(aggregation, Lookup(column)))
        return [Solution(program, program.run(frame), confidence, question.figures)]
