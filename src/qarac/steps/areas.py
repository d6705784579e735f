"""Scores spans as wholes. `qarac.lab.modules.steps` is the same in torch.

With three views `S`, `E` and `M` of the encoder's states, the span from token `i` to token `j` is

    area[i, j] = relu(S[i] + E[j] + mean(M[i..j]) + widths[j − i])

A linear layer says which kind of verb it is, if any. A verb then gives each other span the score
`(area[verb] Q) · area[span]`, with one `Q` for its object and one for its argument. The span of the
start token stands for "it has none".
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from qarac.inference.architectures import transformer
from qarac.inference.runtime.checkpoint import Floats, Weights
from qarac.inference.runtime.graph import Graph

KINDS = (
    *("none", "open", "tap", "long_press", "type", "switch_on", "switch_off", "scroll", "back"),
    *("supply", "other"),
)
""""supply" is typing what the text only describes, and "other" any further kind of instruction."""

WIDEST = 20  # Tokens.


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """The sizes of both models. The base's heads must divide `screen_size`, the screen model's width."""

    base: str
    adapter_rank: int = 16
    area_size: int = 128
    screen_size: int = 96
    screen_layers: int = 2


class Words(NamedTuple):
    """A sentence's tokens. Their segment id marks a capital letter, which the base can't see.

    Attributes:
        allowed: (tokens, WIDEST), by first token and width: the spans of whole words.
    """

    ids: list[int]
    type_ids: list[int]
    offsets: list[tuple[int, int]]
    allowed: NDArray[np.bool_]


def words(tokenizer: Tokenizer, sentence: str) -> Words:
    encoding = tokenizer.encode(sentence.encode(errors="replace").decode())
    numbers = np.array([-1 if word is None else word for word in encoding.word_ids])
    starts, ends = ((numbers >= 0) & (numbers != np.roll(numbers, side)) for side in (1, -1))
    allowed = starts[:, None] & np.pad(ends, (0, WIDEST))[last_tokens(len(numbers))]
    allowed[0, 0] = True
    capitals = [int(sentence[start:end][:1].isupper()) for start, end in encoding.offsets]
    return Words(encoding.ids, capitals, encoding.offsets, allowed)


def last_tokens(count: int) -> NDArray[np.int64]:
    """Return each span's last token, which may be past the text, in the shape (tokens, WIDEST)."""
    return np.arange(count)[:, None] + np.arange(WIDEST)


def areas(views: Floats, widths: Floats) -> Floats:
    """Compute each span's vector, (tokens, WIDEST, size), from views of shape (tokens, 3 × size)."""
    starts, ends, middles = np.split(views, 3, axis=1)
    last = last_tokens(len(views)).clip(max=len(views) - 1)
    means = middles[last].cumsum(axis=1) / np.arange(1, WIDEST + 1, dtype=np.float32)[:, None]
    found: Floats = (starts[:, None] + ends[last] + means + widths).clip(min=0)
    return found


def views_graph(graph: Graph, weights: Weights) -> None:
    """Build the graph whose output is `views`, of shape (batch, tokens, 3 × size)."""
    model = transformer(graph, weights.copy_of_base("base"))
    states = model.encode(graph.input("ids"), graph.input("types"))
    graph.output("views", model.dense(states, "areas.views", exact=True))
