"""The graph of a model that reads two texts together and classifies the pair."""

from qarac.runtime.checkpoint import Weights
from qarac.runtime.graph import Graph
from qarac.runtime.transformer import Transformer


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
