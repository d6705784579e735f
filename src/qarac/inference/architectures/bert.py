"""The transformer that BERT, RoBERTa and XLM-R share, as graph operators.

Every sequence in a batch has the same length, so there is no padding and no mask.
"""

import numpy as np

from qarac.inference.runtime.checkpoint import Floats, Weights
from qarac.inference.runtime.graph import Graph

_OUTLIERS = 16
# The heads' tensors in RoBERTa, and then in BERT.
_CLASSIFIER = ("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier")
_LANGUAGE_MODEL = (
    ("lm_head.dense", "lm_head.layer_norm", "lm_head.bias"),
    [f"cls.predictions.{name}" for name in ("transform.dense", "transform.LayerNorm", "bias")],
)


class Bert:
    """Adds the parts of one model to a graph. States have the shape (batch, tokens, width).

    Args:
        causal: Each token attends only to itself and those before it.
        outliers: The model has a few activations hundreds of times the rest, which would leave int8
            no room for those. They show in the weights that scale and read them, and are kept exact.
    """

    _PROJECTIONS = ("query", "key", "value")

    def __init__(
        self, graph: Graph, weights: Weights, *, causal: bool = False, outliers: bool = False
    ) -> None:
        self._graph, self._weights = graph, weights
        self._causal, self._outliers = causal, outliers
        self._is_bert = weights.config["model_type"] == "bert"

    def encode(self, ids: str, types: str, layers: int | None = None) -> str:
        """Return the last layer's states, from token ids and segment ids of shape (batch, tokens)."""
        states = self.embed(ids, types)
        for number in range(layers or self._weights.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        return states

    def encode_first(self, ids: str, types: str) -> str:
        """Return the first token's state, (batch, width). The last layer skips the other tokens."""
        first = self.last_layer(self.all_but_last(ids, types), self._graph.constant([0]))
        return self._graph.op("Gather", first, 0, axis=1)

    def classify(self, ids: str, types: str) -> str:
        """Return the logits of a sequence classifier's head, (batch, labels)."""
        inner, outer = _CLASSIFIER[self._is_bert]
        hidden = self.dense(self.encode_first(ids, types), inner, exact=True)
        return self.dense(self._graph.op("Tanh", hidden), outer, exact=True)

    def predict_tokens(self, states: str) -> str:
        """Return the logits of a masked language model's head, (batch, tokens, vocabulary)."""
        dense, norm, bias = _LANGUAGE_MODEL[self._is_bert]
        hidden = self.norm(self._graph.gelu(self.dense(states, dense)), norm)
        words = self._weights["embeddings.word_embeddings.weight"]
        return self._graph.linear(hidden, words, self._weights[bias])

    def all_but_last(self, ids: str, types: str) -> str:
        last = self._weights.config["num_hidden_layers"] - 1
        return self.encode(ids, types, last) if last else self.embed(ids, types)

    def last_layer(self, states: str, tokens: str) -> str:
        """Return the final states of only the tokens at these positions, which still attend to all."""
        last = self._weights.config["num_hidden_layers"] - 1
        return self.layer(states, f"encoder.layer.{last}", only=tokens)

    def embed(self, ids: str, types: str) -> str:
        graph, weights = self._graph, self._weights
        words = graph.lookup(weights["embeddings.word_embeddings.weight"], ids)
        table = weights["embeddings.position_embeddings.weight"][weights.first_position :]
        positions = graph.op("Slice", table, [0], graph.op("Shape", ids, start=1), [0])
        table = weights["embeddings.token_type_embeddings.weight"]
        segments = graph.op("Gather", table, graph.op("Min", types, len(table) - 1))
        return self._add_and_norm(graph.op("Add", words, positions), segments, "embeddings")

    def layer(self, states: str, name: str, *, only: str | None = None) -> str:
        graph, weights = self._graph, self._weights
        # One product for all three would have to be split, and that copy costs more than it saves.
        query, key, value = (
            self.dense(states, f"{name}.attention.self.{role}") for role in self._PROJECTIONS
        )
        attended = self._attend(name, query, key, value, only)
        states = graph.op("Gather", states, only, axis=1) if only else states
        attended = self.dense(attended, f"{name}.attention.output.dense")
        states = self._add_and_norm(attended, states, f"{name}.attention.output")
        scales = weights[f"{name}.attention.output.LayerNorm.weight"][None]
        hidden = graph.gelu(self._feed_forward(states, f"{name}.intermediate.dense", scales))
        output = self._feed_forward(
            hidden, f"{name}.output.dense", weights[f"{name}.output.dense.weight"]
        )
        return self._add_and_norm(output, states, f"{name}.output")

    def dense(self, x: str, name: str, *, exact: bool = False) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.linear(x, weight, bias, exact=exact)

    def norm(self, x: str, name: str) -> str:
        scale, shift = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        epsilon = float(self._weights.config["layer_norm_eps"])
        return self._graph.op("LayerNormalization", x, scale, shift, epsilon=epsilon)

    def _attend(self, name: str, query: str, key: str, value: str, only: str | None) -> str:
        query = self._graph.op("Gather", query, only, axis=1) if only else query
        heads, causal = self._weights.config["num_attention_heads"], int(self._causal)
        return self._graph.op(
            "MultiHeadAttention", query, key, value, num_heads=heads, unidirectional=causal
        )

    def _feed_forward(self, x: str, name: str, magnitudes: Floats) -> str:
        """Apply a dense layer, whose outliers are the columns with the largest entries of `magnitudes`."""
        if not self._outliers:
            return self.dense(x, name)
        columns = np.argsort(-np.abs(magnitudes).max(axis=0))[:_OUTLIERS]
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.linear_with_outliers(x, weight, bias, columns)

    def _add_and_norm(self, x: str, skip: str, name: str) -> str:
        # The fused SkipLayerNormalization isn't vectorised, and takes six times as long as these two.
        return self.norm(self._graph.op("Add", x, skip), f"{name}.LayerNorm")
