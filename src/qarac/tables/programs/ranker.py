"""The learned ranker of programs. `qarac.lab.modules.ranker` is the same in torch, and has the formula."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from qarac.aliases import StrPath
from qarac.inference.architectures import transformer
from qarac.inference.runtime.checkpoint import Floats, Weights
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.probabilities import softmax
from qarac.inference.runtime.trained import SHIPPED, Trained, saved_tensors
from qarac.tables.programs.inputs import MAX_TOKENS, inputs
from qarac.tables.programs.parts import Links
from qarac.tables.programs.proposals import Proposal

DEFAULT = SHIPPED / "ranker-2"


class Ranker:
    """Scores programs. `name` is a folder that `qarac train ranker` wrote, or None for the shipped model."""

    def __init__(self, name: StrPath | None = None, runtime: Runtime | None = None) -> None:
        self._source = Trained(Path(name or DEFAULT), "ranker")
        self._runtime = runtime or Runtime()

    def probabilities(self, links: Links, proposals: Sequence[Proposal]) -> Floats:
        """Return the probability that each proposal is the one meant."""
        text, pools, spans, traits, parts = inputs(self._network.tokenizer, links, proposals)
        (states,) = self._network.run([text], "states")
        head = self._head
        of_question, of_column, of_words, question_key, column_key = np.split(states, 5, axis=1)
        column, words = pools[spans[:, 0]], pools[spans[:, 1]]
        embedded = head["traits.weight"][traits].sum(axis=1)
        hidden = embedded[:, 1:] + of_question[0] + column @ of_column + words @ of_words
        hidden += (question_key[0] + words @ question_key) * (column @ column_key)
        hidden = hidden.clip(min=0) @ head["hidden.weight"].T + head["hidden.bias"]
        scores = embedded[:, 0] + hidden.clip(min=0) @ head["score.weight"][0]
        return softmax(np.where(parts > 0, scores[parts], 0).sum(axis=1))

    @cached_property
    def _network(self) -> Network:
        network = Network(self._source, ranker_graph, self._runtime, for_latency=True)
        network.tokenizer.enable_truncation(MAX_TOKENS)
        return network

    @cached_property
    def _head(self) -> dict[str, Floats]:
        tensors = saved_tensors(self._source.folder)
        names = (name for name in tensors if not name.startswith("base."))
        return {name: tensors[name].astype(np.float32) for name in names}


def ranker_graph(graph: Graph, weights: Weights) -> None:
    """Build the graph whose output is `states`, of shape (batch, tokens, 5 × the head's width)."""
    model = transformer(graph, weights.copy_of_base("base"))
    layers = weights.config["qarac"].get("layers")
    states = model.encode(graph.input("ids"), graph.input("types"), layers)
    graph.output("states", model.dense(states, "views", exact=True))
