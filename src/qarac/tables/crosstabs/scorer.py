"""The model that judges how well an operation on some cells answers a question."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qarac.aliases import StrPath
from qarac.inference.encoder.words import WordVectors
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.probabilities import softmax
from qarac.inference.runtime.trained import SHIPPED, Trained, saved_tensors
from qarac.tables.crosstabs.crosstab import Crosstab
from qarac.tables.crosstabs.inputs import SLOTS, Inputs, inputs
from qarac.tables.crosstabs.operations import OPERATIONS, Cells, Operation

DEFAULT = SHIPPED / "crosstabs-1"
THRESHOLD = 0.55
REACH = 3  # How many words on each side give a word its context.

_MAX_RUN = 40


class Reading(NamedTuple):
    """An operation on some cells. `deferral` is the probability that the question takes a program instead."""

    cells: Cells
    operation: Operation
    probability: float
    deferral: float

    @property
    def values(self) -> tuple[str, ...]:
        return self.cells.values(self.operation)


class CellScorer:
    """Scores readings. `name` is a folder that `qarac train crosstabs` wrote, or None for the shipped one."""

    def __init__(self, name: StrPath | None = None, runtime: Runtime | None = None) -> None:
        self._source = Trained(Path(name or DEFAULT), "crosstabs")
        self._embed = WordVectors(self._source.base, runtime or Runtime())

    def read(self, question: str, title: str, grid: Crosstab) -> Reading | None:
        """Return the likeliest reading, whose probability includes those with the same result."""
        arrays, candidates = inputs(self._embed, question, title, grid)
        scores, others = logits(self._weights, Inputs._make(map(np.float32, arrays)))
        *probabilities, _, deferral = softmax(np.append(scores, others)).tolist()
        pooled: dict[tuple[str, ...], Reading] = {}
        for at in np.argsort(-scores, axis=None)[: min(_MAX_RUN, np.count_nonzero(arrays.allowed))]:
            cells, operation = divmod(at, len(OPERATIONS))
            reading = Reading(candidates[cells], OPERATIONS[operation], 0.0, deferral)
            first = pooled.get(values := reading.values, reading)
            pooled[values] = first._replace(
                probability=min(1, first.probability + probabilities[at])
            )
        return max(pooled.values(), key=lambda one: one.probability, default=None)

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        saved = saved_tensors(self._source.folder)
        return {name: tensor.astype(np.float32) for name, tensor in saved.items()}


def logits(weights: Mapping[str, Any], given: Inputs) -> tuple[Any, Any]:
    """Score each operation on each candidate, and then refusing and deferring. It runs in torch too.

    Every word of the question has its say on every candidate: `Σ_i relu(h_i + Σ_slots W_s m_si)`,
    where `h_i` is the word in its context and `m_si` its match with the line in that slot. So a
    word that a candidate leaves unaccounted for counts against it.
    """

    def layer(name: str, values: Any) -> Any:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def by_slot(values: Any) -> Any:
        """Turn (lines, n, slots × width) into the sum for each candidate, (candidates, n, width)."""
        lines, size, _ = values.shape
        slotted = values.reshape(lines, size, SLOTS, -1).swapaxes(1, 2).swapaxes(0, 1)
        total = given.members @ slotted.reshape(SLOTS * lines, -1)
        return total.reshape(len(total), size, values.shape[2] // SLOTS)

    count = len(given.words)
    words = (layer("words", given.words) + layer("word_traits", given.word_traits)).clip(min=0)
    window = np.arange(count)[:, None] + np.arange(-REACH, REACH + 1)
    words = layer("context", words[window.clip(0, count - 1)].reshape(count, -1)).clip(min=0)
    question = layer("question", words.sum(0) / 8) + layer("topic", given.words.mean(0))
    affinity = layer("name_key", given.names) @ layer("word_key", given.words).T
    matches = layer("matches", given.matches) + layer("affinity", affinity[:, :, None])
    matches = (matches + layer("in_match", words)).clip(min=0)
    said = (by_slot(layer("slots", matches)) + layer("in_cells", words)).clip(min=0).sum(1) / 4
    lines = layer("names", given.names) + layer("unasked", given.unasked) + question
    lines = layer("lines", (lines + layer("line_traits", given.line_traits)).clip(min=0))
    hidden = layer("said", said) + by_slot(lines[:, None])[:, 0] + layer("asked", question)
    hidden = layer("hidden", (hidden + layer("cell_traits", given.cell_traits)).clip(min=0))
    scores = layer("scores", hidden.clip(min=0)) + layer("prior", question.clip(min=0))
    table = layer("table", given.line_traits[[0, -1]].reshape(-1))
    table = table + layer("table_names", given.names.mean(0))
    return scores - 1e4 * (1 - given.allowed), layer("others", (question + table).clip(min=0))
