"""Vectors of single words, by which "staff" can be matched with "employees"."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from qarac.inference.encoder import graphs
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats, WeightSource
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime

_MAX_WORDS = 40_000


class WordVectors:
    """Encodes each word as a text of its own, so that its vector never varies and can be kept."""

    def __init__(self, source: WeightSource, runtime: Runtime) -> None:
        self._source, self._runtime = source, runtime
        self._vector = lru_cache(_MAX_WORDS)(self._encoded)

    def __call__(self, words: Sequence[str]) -> Floats:
        return np.array([self._vector(word) for word in words])

    def _encoded(self, word: str) -> Floats:
        vectors = self._network.run([self._network.tokenizer.encode(word)], "answer")
        vector: Floats = unit(np.array(vectors))[0]
        return vector

    @cached_property
    def _network(self) -> Network:
        return Network(self._source, graphs.topic_graph, self._runtime, for_latency=True)
