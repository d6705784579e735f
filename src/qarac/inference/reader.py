"""The extractive reader: which words of a passage answer a question."""

import os

import numpy as np

from qarac.aliases import StrPath
from qarac.inference.architectures import transformer
from qarac.inference.protocols import AnswerSpan, Reader
from qarac.inference.runtime.checkpoint import READER, Checkpoint, Weights, WeightSource
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.marking import mark
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import SHIPPED, Trained, locate

SMALL = SHIPPED / "reader-1"

_MAX_ANSWER = 40  # tokens
_FINALISTS = 24
_PENALTY = 20.0  # Taken from the logits of the tokens that are not finalists.


def load_reader(wanted: Reader | StrPath | None = None, runtime: Runtime | None = None) -> Reader:
    """Return a reader from a shipped name, a hub name or a folder. An object is kept as it is."""
    if not isinstance(wanted, str | os.PathLike | None):
        return wanted
    return SpanReader(locate(wanted or READER, "reader"), runtime or Runtime())


class SpanReader:
    """A model with a SQuAD 2.0 head, or a folder that `qarac train reader` wrote."""

    def __init__(self, source: WeightSource, runtime: Runtime) -> None:
        self._is_marked = isinstance(source, Trained)
        is_default = isinstance(source, Checkpoint) and source.name == READER
        build = finalists_graph if is_default else span_graph
        self._network = Network(source, build, runtime, for_latency=True)

    def knows_word(self, word: str) -> bool:
        return len(self._network.tokenizer.encode(f" {word}", add_special_tokens=False).ids) == 1

    def read(self, question: str, passage: str, *, skip: int = 0) -> AnswerSpan | None:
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
        allowed = (lengths >= 0) & (lengths < _MAX_ANSWER)
        scores = np.where(allowed, starts[:, None] + ends, -np.inf)
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        best = scores[first, last]
        if best == -np.inf:
            return None
        margin, certainty = float(best - logits[0].sum()), float(1 / np.exp(scores - best).sum())
        return AnswerSpan(int(offsets[first, 0]), int(offsets[last, 1]), margin, certainty)


def span_graph(graph: Graph, weights: Weights) -> None:
    """Output logits (batch, tokens, 2) that an answer starts at each token, and that one ends there."""
    model = transformer(graph, weights.copy_of_base("base"))
    states = model.encode(graph.input("ids"), graph.input("types"))
    graph.output("logits", model.dense(states, "qa_outputs", exact=True))


def finalists_graph(graph: Graph, weights: Weights) -> None:
    """Output `span_graph`'s logits for one input, running the last layer only for likely starts and ends.

    In the default reader, the head can already tell those from the states a layer earlier.
    """
    model = transformer(graph, weights)
    states = model.all_but_last(graph.input("ids"), graph.input("types"))
    early = model.dense(states, "qa_outputs", exact=True)
    scores = graph.op("ReduceMax", early, [0, 2], keepdims=0)
    count = graph.op("Min", graph.op("Shape", scores), [_FINALISTS])
    _, best = graph.ops(2, "TopK", scores, count)
    finalists = graph.op("Unique", graph.op("Concat", [0], best, axis=0))
    final = model.dense(model.last_layer(states, finalists), "qa_outputs", exact=True)
    rest = graph.op("Sub", early, np.float32(_PENALTY))
    places = graph.op("Reshape", finalists, [1, -1, 1])
    places = graph.op("Expand", places, graph.op("Shape", final))
    graph.output("logits", graph.op("ScatterElements", rest, places, final, axis=1))
