"""The verifier: a cross-encoder for natural language inference."""

import os
from collections.abc import Sequence
from functools import cached_property

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.architectures import transformer
from qarac.inference.protocols import Entailment, Verifier
from qarac.inference.runtime.checkpoint import Floats, Weights, WeightSource
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.marking import mark
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.probabilities import sigmoid, softmax
from qarac.inference.runtime.trained import Trained, locate

DEFAULT = "judge-1"
SMALL = "verifier-1"
"""The weaker and smaller one that a pack holds."""
LABELS = ("contradiction", "entailment", "neutral")
"""The order of a trained verifier's first three logits. One on RoBERTa has a fourth, for `same_matter`."""


def load_verifier(
    wanted: Verifier | StrPath | None = None, runtime: Runtime | None = None
) -> Verifier:
    """Return a verifier from a shipped name, a hub name or a folder. An object is kept as it is."""
    if not isinstance(wanted, str | os.PathLike | None):
        return wanted
    return EntailmentModel(locate(wanted or DEFAULT, "verifier"), runtime or Runtime())


class EntailmentModel:
    """A model from `qarac train verifier`, or a pretrained one whose config names the three labels."""

    def __init__(self, source: WeightSource, runtime: Runtime) -> None:
        self._source, self._runtime = source, runtime

    @property
    def identity(self) -> str:
        return self._source.identity

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        tokenizer = self._network.tokenizer
        if isinstance(self._source, Trained):
            rows = self._network.run([mark(tokenizer, pair) for pair in pairs], "logits")
            return [_entailment(row[:3], sigmoid(row[3]) if len(row) > 3 else 1.0) for row in rows]
        named = self._network.config.get("id2label", {})
        columns = {label.lower(): int(column) for column, label in named.items()}
        if columns.keys() != set(LABELS):
            raise InputError(f"A verifier's config must name the labels {', '.join(LABELS)}")
        rows = self._network.run(tokenizer.encode_batch_fast(list(pairs)), "logits")
        return [_entailment(row[[columns[label] for label in LABELS]], 1.0) for row in rows]

    @cached_property
    def _network(self) -> Network:
        return Network(self._source, verifier_graph, self._runtime)


def verifier_graph(graph: Graph, weights: Weights) -> None:
    """Output logits (batch, labels), from the first token's state."""
    model = transformer(graph, weights.copy_of_base("base"), outliers=True)
    graph.output("logits", model.classify(graph.input("ids"), graph.input("types")))


def _entailment(logits: Floats, same_matter: float) -> Entailment:
    contradiction, entailment, neutral = softmax(logits).tolist()
    return Entailment(contradiction, entailment, neutral, same_matter)
