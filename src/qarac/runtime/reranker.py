"""The reranker: a cross-encoder that reads a question and a passage together."""

from collections.abc import Sequence
from pathlib import Path

from qarac.runtime.checkpoint import Weights
from qarac.runtime.graph import Graph
from qarac.runtime.network import Network
from qarac.runtime.options import Runtime
from qarac.runtime.trained import SHIPPED, Trained
from qarac.runtime.transformer import Transformer

DEFAULT = SHIPPED / "reranker-1"
MAX_TOKENS = 256


class Reranker:
    """A folder that `qarac train reranker` wrote."""

    def __init__(self, folder: Path = DEFAULT, runtime: Runtime | None = None) -> None:
        self._network = Network(Trained(folder, "reranker"), reranker_graph, runtime or Runtime())
        self._network.tokenizer.enable_truncation(min(MAX_TOKENS, self._network.max_tokens))
        self.is_new = self._network.is_new

    def logits(self, question: str, passages: Sequence[str]) -> list[float]:
        """For each passage, the log-odds that it answers the question and not that none does."""
        pairs = [(question, passage) for passage in passages]
        encodings = self._network.tokenizer.encode_batch_fast(pairs)
        return [float(row[0]) for row in self._network.run(encodings, "logits")]


def reranker_graph(graph: Graph, weights: Weights) -> None:
    """logits (batch, 1), from the first token's state."""
    model = Transformer(graph, weights.copy_of_base("base"))
    first = model.encode_first(graph.input("ids"), graph.input("types"))
    pooled = graph.op("Tanh", model.dense(first, "pooler.dense", exact=True))
    graph.output("logits", model.dense(pooled, "classifier", exact=True))
