"""Models that read two texts together and classify the pair."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from qarac.runtime.checkpoint import RERANKER, Checkpoint, Floats, Weights
from qarac.runtime.graph import Graph
from qarac.runtime.network import Network
from qarac.runtime.options import Runtime
from qarac.runtime.transformer import Transformer


class CrossEncoder:
    """A model with a sequence classification head."""

    def __init__(self, name: str | Path = RERANKER, runtime: Runtime | None = None) -> None:
        self._network = Network(Checkpoint(name), classifier_graph, runtime or Runtime())

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """An array of shape (pairs, labels)."""
        encodings = self._network.tokenizer.encode_batch_fast(list(pairs))
        return np.stack(self._network.run(encodings, "logits"))


def classifier_graph(graph: Graph, weights: Weights, *, outliers: bool = False) -> None:
    """logits (batch, labels), from the first token's state."""
    model = Transformer(graph, weights, outliers=outliers)
    first = graph.op("Gather", model.encode(graph.input("ids"), graph.input("types")), 0, axis=1)
    is_bert = weights.config["model_type"] == "bert"
    inner, outer = (
        ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
    )
    pooled = graph.op("Tanh", model.dense(first, inner, exact=True))
    graph.output("logits", model.dense(pooled, outer, exact=True))
