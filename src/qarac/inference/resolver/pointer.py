"""The pointer from a pronoun to a span. `qarac.lab.modules.coreference` is the same in torch.

The pronoun at token `p` gives the span from token `i` to token `j` the score

    starts[p, i] + ends[p, j] + mentions[i, j]

where each of the three maps is `Q Kᵀ / √d` over the encoder's states, plus a bias for the distance
between the two tokens. The span (0, 0), on the start token, stands for no antecedent.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qarac.inference.architectures import transformer
from qarac.inference.resolver.windows import Window
from qarac.inference.runtime.checkpoint import Floats, Weights
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.probabilities import softmax

MAPS = 3
DISTANCES = 37
LONGEST_MENTION = 14  # tokens


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A recipe's `[model]` table.

    Attributes:
        adapter_rank: 0 trains the whole base.
        key_size: `d`, the width of each map's queries and keys.
        window: The most tokens read at once.
    """

    base: str
    adapter_rank: int = 32
    hidden_size: int = 512
    key_size: int = 64
    window: int = 256

    def __post_init__(self) -> None:
        if self.adapter_rank < 0 or min(self.hidden_size, self.key_size) < 1 or self.window < 16:
            raise ValueError("every size must be positive, and the window at least 16 tokens")


def distance_buckets(tokens: int) -> NDArray[np.int64]:
    """Return the signed distance from row to column, (tokens, tokens), in steps of half an octave."""
    distance = np.arange(tokens) - np.arange(tokens)[:, None]
    steps = np.rint(2 * np.log2(1 + abs(distance))).clip(max=DISTANCES // 2)
    buckets: NDArray[np.int64] = (np.sign(distance) * steps).astype(np.int64) + DISTANCES // 2
    return buckets


def pointer_graph(graph: Graph, weights: Weights) -> None:
    """Output maps (batch, 3, tokens, tokens), from `ids` and `capitals` of shape (batch, tokens)."""
    shape = Architecture(**weights.config["qarac"])
    model = transformer(graph, weights.copy_of_base("base"))
    ids = graph.input("ids")
    states = model.encode(ids, graph.input("capitals"))
    hidden = graph.gelu(model.dense(states, "head.hidden"))

    def per_map(name: str, order: list[int]) -> str:
        split = graph.op("Reshape", model.dense(hidden, name), [0, 0, MAPS, shape.key_size])
        return graph.op("Transpose", split, perm=order)

    queries, keys = per_map("head.query", [0, 2, 1, 3]), per_map("head.key", [0, 2, 3, 1])
    products = graph.op("MatMul", queries, keys)
    tokens = graph.op("Shape", ids, start=1)
    table = weights["distances"][:, distance_buckets(shape.window)]
    biases = graph.op("Slice", table, [0, 0], graph.op("Concat", tokens, tokens, axis=0), [1, 2])
    scaled = graph.op("Mul", products, np.float32(shape.key_size**-0.5))
    graph.output("maps", graph.op("Add", scaled, biases))


def span_probabilities(maps: Floats, window: Window, pronoun: int) -> Floats:
    """Return a softmax, (tokens, tokens), over "none" and the spans of whole words beside the pronoun."""
    starts, ends, mentions = maps
    last = np.arange(len(mentions))
    first = last[:, None]
    allowed = window.edges[:, :1] & window.edges[:, 1]
    allowed &= (first <= last) & (last < first + LONGEST_MENTION)
    allowed &= (last < pronoun) | (first > pronoun)
    allowed[0, 0] = True
    scores = np.where(allowed, starts[pronoun, :, None] + ends[pronoun] + mentions, -np.inf)
    return softmax(scores)
