"""The QARAC model at inference time."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from qarac.errors import InputError, TruncationWarning
from qarac.runtime.checkpoint import ENCODER, Checkpoint, Floats, Weights
from qarac.runtime.graph import Graph
from qarac.runtime.network import Network
from qarac.runtime.options import Runtime
from qarac.runtime.transformer import Transformer


class Model:
    """Turns questions and answers into vectors."""

    def __init__(self, name: str | Path = ENCODER, runtime: Runtime | None = None) -> None:
        self._checkpoint = Checkpoint(name)
        self._runtime = runtime or Runtime()
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else str(name)
        self.identity = self._checkpoint.identity

    def encode_questions(self, texts: Sequence[str], *, part: str | None = None) -> Floats:
        return self.encode_answers(texts, part=part)

    def encode_answers(self, texts: Sequence[str], *, part: str | None = None) -> Floats:
        if part not in (None, "topic"):
            raise InputError(f"This model has no part {part!r}")
        encodings = self._network.tokenizer.encode_batch_fast(list(texts))
        if cut := sum(bool(encoding.overflowing) for encoding in encodings):
            warnings.warn(f"{cut} texts were cut", TruncationWarning, stacklevel=2)
        vectors = np.array(self._network.run(encodings, "vector"), np.float32)
        return vectors.reshape(len(encodings), self._network.config["hidden_size"])

    @cached_property
    def _network(self) -> Network:
        return Network(self._checkpoint, encoder_graph, self._runtime)


def encoder_graph(graph: Graph, weights: Weights) -> None:
    states = Transformer(graph, weights).encode(graph.input("ids"), graph.input("types"))
    whole = graph.op("LpNormalization", graph.op("ReduceSum", states, [1]))
    attention = graph.op(
        "ReduceSum", graph.op("Mul", graph.op("LpNormalization", states), whole), [2]
    )
    pooled = graph.op("ReduceSum", graph.op("Mul", attention, states), [1], keepdims=0)
    graph.output("vector", graph.op("LpNormalization", pooled))


def load(name: str | Path | None = None, *, runtime: Runtime | None = None) -> Model:
    """The shipped model, or the one in a folder or under a hub name."""
    return Model(ENCODER if name is None else name, runtime)
