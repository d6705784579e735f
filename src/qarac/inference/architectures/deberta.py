"""DeBERTa-v3 (He et al. 2021), which is BERT with relative positions in place of absolute ones.

With `δ` the bucket of the distance `i − j`, and `Qr` and `Kr` the projections of its embedding:

    score(i, j) = (q_i · k_j + q_i · Kr[δ] + k_j · Qr[δ]) / √(3 d)
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from qarac.inference.architectures.bert import Bert
from qarac.inference.runtime.checkpoint import Floats

SETTINGS = {
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
}
"""Other checkpoints of this model type have parts that aren't built here."""


class Deberta(Bert):
    _PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def classify(self, ids: str, types: str) -> str:
        hidden = self.dense(self.encode_first(ids, types), "pooler.dense", exact=True)
        return self.dense(self._graph.op("Gelu", hidden), "classifier", exact=True)

    def embed(self, ids: str, types: str) -> str:
        words = self._graph.lookup(self._weights.tensors["embeddings.word_embeddings.weight"], ids)
        return self.norm(words, "embeddings.LayerNorm")

    def _attend(self, name: str, query: str, key: str, value: str, only: str | None) -> str:
        graph, config = self._graph, self._weights.config
        heads = config["num_attention_heads"]
        scale = (3 * config["hidden_size"] / heads) ** -0.5
        by_query = self._by_distance(query, scale * self._positions(name, "key_proj"), -1)
        by_key = self._by_distance(key, scale * self._positions(name, "query_proj"), 1)
        bias = graph.op("Add", by_query, graph.op("Transpose", by_key, perm=[0, 1, 3, 2]))
        if only:
            query = graph.op("Gather", query, only, axis=1)
            bias = graph.op("Gather", bias, only, axis=2)
        inputs = query, key, value, "", "", bias
        return graph.op("MultiHeadAttention", *inputs, num_heads=heads, scale=scale)

    def _by_distance(self, states: str, table: Floats, sign: int) -> str:
        """Return (batch, heads, n, n): token `i`'s product with the row for the distance `sign (j − i)`.

        Each token meets all 2n − 1 distances. Laid end to end and cut into rows one shorter, the
        products shift by a place in each row, which lines them up with `j` (Huang et al. 2018).
        """
        graph, heads = self._graph, self._weights.config["num_attention_heads"]
        count = graph.op("Shape", states, start=1, end=2)
        reach, middle = graph.op("Sub", count, [1]), [self._weights.max_tokens - 1]
        edges = graph.op("Sub", middle, reach), graph.op("Add", middle, count)
        rows = graph.lookup(table, graph.op("Slice", self._buckets[::sign], *edges))
        rows = graph.op("Transpose", graph.op("Reshape", rows, [0, heads, -1]), perm=[1, 2, 0])
        split = graph.op("Reshape", states, [0, 0, heads, -1])
        products = graph.op("MatMul", graph.op("Transpose", split, perm=[0, 2, 1, 3]), rows)
        flat = graph.op("Slice", graph.op("Reshape", products, [0, 0, -1]), reach, [-1], [2])
        skewed = graph.op("Reshape", flat, graph.op("Concat", [0, 0], count, [-1], axis=0))
        return graph.op("Slice", skewed, [0], count, [3])

    def _positions(self, name: str, role: str) -> Floats:
        weights, layer = self._weights, f"{name}.attention.self.{role}"
        table = weights["encoder.rel_embeddings.weight"]
        spread = np.sqrt(table.var(axis=1, keepdims=True) + weights.config["layer_norm_eps"])
        table = (table - table.mean(axis=1, keepdims=True)) / spread
        table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
        projected: Floats = table @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]
        return projected

    @cached_property
    def _buckets(self) -> NDArray[np.int64]:
        """The embedding's row for each distance, in order. Far distances share rows, logarithmically."""
        span, longest = self._weights.config["position_buckets"], self._weights.max_tokens - 1
        distances, near = np.arange(-longest, longest + 1), span // 2
        far = np.log(np.abs(distances).clip(min=near) / near) / np.log(longest / near)
        sizes = np.minimum(np.abs(distances), near) + np.ceil(far * (near - 1))
        rows: NDArray[np.int64] = (np.sign(distances) * sizes + span).astype(np.int64)
        return rows.clip(0, 2 * span - 1)
