"""The reranker: a cross-encoder that reads a question and a passage together."""

import os
from collections.abc import Sequence

from qarac.aliases import StrPath
from qarac.inference.architectures import transformer
from qarac.inference.protocols import Reranker
from qarac.inference.runtime.checkpoint import Weights, WeightSource
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import locate

DEFAULT = "reranker-1"
MAX_TOKENS = 256


def load_reranker(
    wanted: Reranker | StrPath | None = None, runtime: Runtime | None = None
) -> Reranker:
    """Return a reranker from a shipped name, a hub name or a folder. An object is kept as it is."""
    if not isinstance(wanted, str | os.PathLike | None):
        return wanted
    return CrossEncoder(locate(wanted or DEFAULT, "reranker"), runtime or Runtime())


class CrossEncoder:
    """A classifier of pairs, whose last logit says that the passage is relevant."""

    def __init__(self, source: WeightSource, runtime: Runtime) -> None:
        self.network = Network(source, reranker_graph, runtime)
        self.network.tokenizer.enable_truncation(min(MAX_TOKENS, self.network.max_tokens))

    def logits(self, question: str, passages: Sequence[str]) -> list[float]:
        encodings = self.network.tokenizer.encode_batch_fast([(question, one) for one in passages])
        return [float(row[-1]) for row in self.network.run(encodings, "logits")]


def reranker_graph(graph: Graph, weights: Weights) -> None:
    """Output logits (batch, labels), from the first token's state."""
    model = transformer(graph, weights.copy_of_base("base"))
    graph.output("logits", model.classify(graph.input("ids"), graph.input("types")))
