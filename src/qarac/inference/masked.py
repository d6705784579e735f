"""Masked language models: which words would fill a gap."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from qarac.errors import InputError
from qarac.inference.architectures import transformer
from qarac.inference.runtime.checkpoint import Checkpoint, Weights
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime


class MaskedModel:
    def __init__(self, name: str | Path, runtime: Runtime | None = None) -> None:
        self._network = Network(Checkpoint(name), masked_graph, runtime or Runtime())
        masks = set(map(self._network.tokenizer.token_to_id, ("[MASK]", "<mask>"))) - {None}
        if not masks:
            raise InputError(f"The tokenizer of {name} has no mask token")
        self._mask = masks.pop()

    def fills(self, gaps: Sequence[tuple[str, str]], count: int) -> list[list[str]]:
        """Return the `count` likeliest tokens between each pair of texts."""
        tokenizer = self._network.tokenizer

        def fill(gap: tuple[str, str]) -> list[str]:
            before, after = (tokenizer.encode(text).ids for text in gap)
            ids = np.array([[*before[:-1], self._mask, *after[1:]]])
            outputs = self._network.call(ids=ids, types=0 * ids, place=np.array([len(before) - 1]))
            best = np.argsort(-outputs["logits"].ravel())[:count]
            return [tokenizer.decode([id]).strip() for id in best.tolist()]

        return self._network.map(fill, gaps)


def masked_graph(graph: Graph, weights: Weights) -> None:
    """Output logits (batch, 1, vocabulary), at the one token that `place` names."""
    model = transformer(graph, weights, outliers=True)
    states = model.encode(graph.input("ids"), graph.input("types"))
    state = graph.op("Gather", states, graph.input("place"), axis=1)
    graph.output("logits", model.predict_tokens(state))
