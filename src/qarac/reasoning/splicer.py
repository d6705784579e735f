"""The model that decides whether anything follows, points at the spans, and judges a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qarac.aliases import Span, StrPath
from qarac.inference.architectures import transformer
from qarac.inference.runtime.checkpoint import Floats, Weights
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.marking import Marked, mark
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.probabilities import sigmoid, softmax
from qarac.inference.runtime.trained import SHIPPED, Trained
from qarac.reasoning.splices import LINKS, Splice, word_spans
from qarac.text.lexicon import ARTICLES

DEFAULT = SHIPPED / "splicer-1"

# The columns of the output. Each token has the four pointers, and the first token has the rest.
POINTERS = slice(0, 4)
FOLLOWS, FLUENT = 4, 5
LINK = slice(6, 6 + len(LINKS))

_MAX_SPANS = 6
_MAX_SPLICES = 24


@dataclass(frozen=True, slots=True)
class Proposal:
    """The probability that something follows from two premises and, if so, that of each wording."""

    follows: float
    splices: dict[Splice, float]


class Splicer:
    """Proposes conclusions. `name` is a folder from `qarac train splicer`, or None for the shipped model."""

    def __init__(self, name: StrPath | None = None, runtime: Runtime | None = None) -> None:
        self._source = Trained(Path(name or DEFAULT), "splicer")
        self._runtime = runtime or Runtime()

    def propose(self, pairs: Sequence[tuple[str, str]]) -> list[Proposal]:
        inputs = [mark(self._network.tokenizer, pair) for pair in pairs]
        outputs = self._network.run(inputs, "scores")
        return [
            Proposal(sigmoid(scores[0, FOLLOWS]), _splices(pair, marked, scores))
            for pair, marked, scores in zip(pairs, inputs, outputs, strict=True)
        ]

    def fluency(self, texts: Sequence[str]) -> list[float]:
        """Return the probability that each text is a well-formed sentence."""
        inputs = [mark(self._network.tokenizer, [text]) for text in texts]
        return [sigmoid(scores[0, FLUENT]) for scores in self._network.run(inputs, "scores")]

    @cached_property
    def _network(self) -> Network:
        return Network(self._source, splicer_graph, self._runtime)


def splicer_graph(graph: Graph, weights: Weights) -> None:
    """Build the graph whose output is `scores`, of shape (batch, tokens, columns)."""
    model = transformer(graph, weights.copy_of_base("base"), outliers=True)
    states = model.encode(graph.input("ids"), graph.input("types"))
    graph.output("scores", model.dense(states, "head", exact=True))


def word_tokens(text: str, marked: Marked, side: int) -> dict[Span, tuple[int, int]]:
    """Map the span of each word of one premise to its first and last token."""
    offsets = [(t, span) for t, span in enumerate(marked.offsets) if marked.sides[t] == side]
    tokens = {
        (start, end): [t for t, (first, last) in offsets if first < end and last > start]
        for start, end in word_spans(text)
    }
    return {word: (found[0], found[-1]) for word, found in tokens.items() if found}


def _splices(premises: tuple[str, str], marked: Marked, scores: Floats) -> dict[Splice, float]:
    tokens = [word_tokens(text, marked, side) for side, text in enumerate(premises)]

    def likeliest(side: int, column: int) -> list[tuple[float, Span]]:
        words, text = list(tokens[side]), premises[side]
        first, last = np.array(list(tokens[side].values()), int).reshape(-1, 2).T
        logits = scores[first, column][:, None] + scores[last, column + 1]
        articles = [text[start:end].lower() in ARTICLES for start, end in words]
        starts, ends = np.nonzero(np.triu(~np.diag(np.array(articles, bool))))
        kept = _largest(logits[starts, ends], _MAX_SPANS)
        return [
            (float(logits[start, end]), (words[start][0], words[end][1]))
            for start, end in zip(starts[kept], ends[kept], strict=True)
        ]

    tails = likeliest(0, 2), likeliest(1, 2)
    joined = [
        (head_score + tail_score, Splice(first, head, tail))
        for first in (0, 1)
        for head_score, head in likeliest(first, 0)
        for tail_score, tail in tails[1 - first]
    ]
    logits = np.add.outer([score for score, _ in joined], scores[0, LINK]).ravel()
    kept = _largest(logits, _MAX_SPLICES)
    rows, links = np.divmod(kept, len(LINKS))
    splices = (replace(joined[r][1], link=LINKS[k]) for r, k in zip(rows, links, strict=True))
    return dict(zip(splices, softmax(logits[kept]).tolist(), strict=True))


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    return np.argsort(-values, kind="stable")[:count]
