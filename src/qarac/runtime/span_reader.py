"""The extractive reader: which words of a passage answer a question."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from qarac.runtime.checkpoint import READER, Checkpoint, Weights
from qarac.runtime.graph import Graph
from qarac.runtime.marking import mark
from qarac.runtime.network import Network
from qarac.runtime.options import Runtime
from qarac.runtime.trained import MANIFEST, SHIPPED, Trained
from qarac.runtime.transformer import Transformer

SMALL = SHIPPED / "reader-1"

_LONGEST_ANSWER = 40  # tokens
_FINALISTS = 24
_LEFT_BEHIND = 20.0  # Logits.


@dataclass(frozen=True, slots=True)
class Span:
    """The likeliest answer in a passage, as character offsets.

    Attributes:
        margin: Its start and end logits, less those of "this passage has no answer".
        certainty: Its share of the chance among all the passage's spans.
    """

    start: int
    end: int
    margin: float
    certainty: float


class SpanReader:
    """A model with a SQuAD 2.0 head, or a folder that `qarac train reader` wrote."""

    def __init__(self, name: str | Path = READER, runtime: Runtime | None = None) -> None:
        self._is_marked = Path(name, MANIFEST).is_file()
        source = Trained(Path(name), "reader") if self._is_marked else Checkpoint(name)
        build = finalists_graph if name == READER else span_graph
        self._network = Network(source, build, runtime or Runtime(), for_latency=True)

    def knows_word(self, word: str) -> bool:
        """Whether a word is one token of the reader's vocabulary."""
        return len(self._network.tokenizer.encode(f" {word}", add_special_tokens=False).ids) == 1

    def read(self, question: str, passage: str, *, skip: int = 0) -> Span | None:
        """The best span of whole words, if there are any. The first `skip` characters are context."""
        tokenizer = self._network.tokenizer
        encoding = tokenizer.encode(question, passage)
        tokens = mark(tokenizer, (question, passage)) if self._is_marked else encoding
        (logits,) = self._network.run([tokens], "logits")

        offsets = np.array(encoding.offsets)
        usable = np.array([sequence == 1 for sequence in encoding.sequence_ids])
        usable &= (offsets[:, 0] >= skip) & (offsets[:, 1] > offsets[:, 0])
        usable &= [not passage[start:end].isspace() for start, end in encoding.offsets]
        words = np.array([-1 if word is None else word for word in encoding.word_ids])
        starts = np.where(usable & (words != np.roll(words, 1)), logits[:, 0], -np.inf)
        ends = np.where(usable & (words != np.roll(words, -1)), logits[:, 1], -np.inf)

        lengths = np.arange(len(words)) - np.arange(len(words))[:, None]
        scores = np.where(
            (lengths >= 0) & (lengths < _LONGEST_ANSWER), starts[:, None] + ends, -np.inf
        )
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        best = scores[first, last]
        if best == -np.inf:
            return None
        margin, certainty = float(best - logits[0].sum()), float(1 / np.exp(scores - best).sum())
        return Span(int(offsets[first, 0]), int(offsets[last, 1]), margin, certainty)


def span_graph(graph: Graph, weights: Weights) -> None:
    """logits (batch, tokens, 2): that an answer starts at each token, and that one ends there."""
    model = Transformer(graph, weights.copy_of_base("base"))
    states = model.encode(graph.input("ids"), graph.input("types"))
    graph.output("logits", model.dense(states, "qa_outputs", exact=True))


def finalists_graph(graph: Graph, weights: Weights) -> None:
    """Likewise for one input, with the last layer run only for the tokens that may bound the answer.

    In the default reader, the head can already tell those from the states a layer earlier.
    """
    model = Transformer(graph, weights)
    states = model.all_but_last(graph.input("ids"), graph.input("types"))
    early = model.dense(states, "qa_outputs", exact=True)
    promise = graph.op("ReduceMax", early, [0, 2], keepdims=0)
    count = graph.op("Min", graph.op("Shape", promise), [_FINALISTS])
    _, best = graph.ops(2, "TopK", promise, count)
    finalists = graph.op("Unique", graph.op("Concat", [0], best, axis=0))
    final = model.dense(model.last_layer(states, finalists), "qa_outputs", exact=True)
    rest = graph.op("Sub", early, np.float32(_LEFT_BEHIND))
    places = graph.op("Reshape", finalists, [1, -1, 1])
    places = graph.op("Expand", places, graph.op("Shape", final))
    graph.output("logits", graph.op("ScatterElements", rest, places, final, axis=1))
