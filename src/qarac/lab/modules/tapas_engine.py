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

_MAX_TOKENS = 512


class TapasEngine:
    """Answers questions about tables with a TAPAS model. Pass it as `Index(table_engine=...)`.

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
        """Return TAPAS's answer as a program, or nothing if the table is too large.

        Args:
            links: The question, the table, and the links between their words.
            given: Conditions that choose the rows that TAPAS reads.
        """
        frame, question, config = links.frame, links.question, self._model.config
        rows = Selection(tuple(given)).rows(frame)
        limit = min(_MAX_TOKENS, config.max_position_embeddings)
        if not (tokens := flatten(self._tokenizer, question, frame, rows, limit)):
            message = f"A table of {len(rows):,} rows is too large for TAPAS, and was left out"
            warnings.warn(message, stacklevel=1)
            return []
        sequence = torch.tensor([tokens])
        output = self._model(sequence[..., 0], token_type_ids=sequence[..., 1:])
        by_cell: dict[tuple[int, int], list[float]] = {}
        for token, probability in zip(tokens, output.logits[0].sigmoid().tolist(), strict=True):
            if token.row:
                by_cell.setdefault((rows[token.row - 1], token.column - 1), []).append(probability)
        cells = {cell: sum(values) / len(values) for cell, values in by_cell.items()}
        best_row, column = max(cells, key=cells.__getitem__)
        by_row = {row: p for (row, at), p in cells.items() if at == column}
        chosen = {row for row, p in by_row.items() if p > 0.5} or {best_row}
        confidence = min(p if row in chosen else 1 - p for row, p in by_row.items())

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
