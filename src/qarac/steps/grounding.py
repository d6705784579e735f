"""Finds the object that a step means on a screen, or declines."""

from dataclasses import asdict, replace
from functools import cached_property, partial
from pathlib import Path

from qarac.aliases import StrPath
from qarac.inference.encoder.model import load
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.probabilities import softmax
from qarac.inference.runtime.trained import Trained
from qarac.results import Action, Step
from qarac.steps import traits
from qarac.steps.extraction import DEFAULT
from qarac.steps.screens import Node, Screen

THRESHOLD = 0.5


class Grounder:
    """Finds a step's object. `name` is a folder from `qarac train steps`, or None for the shipped model."""

    def __init__(self, name: StrPath | None = None, runtime: Runtime | None = None) -> None:
        self._source = Trained(Path(name or DEFAULT), "steps")
        self._runtime = runtime or Runtime()
        self._encoder = load(self._source.base.name, runtime=runtime)

    def ground(self, step: Step, screen: Screen) -> Action:
        action = partial(Action, **asdict(step))
        if step.operation in ("scroll", "back"):
            return action(status="ready")
        node, confidence = self.find(step, screen)
        if step.operation == "type" and not (step.is_literal and step.argument):
            field = node.object if node else None
            return action(status="manual", target=field, confidence=confidence)
        if node is None:
            return action(status="unsure", confidence=confidence)
        if step.operation == ("switch_on" if node.object.checked else "switch_off"):
            return action(status="already", target=node.object, confidence=confidence)
        return action(status="ready", target=node.object, confidence=confidence)

    def find(self, step: Step, screen: Screen) -> tuple[Node | None, float]:
        """Return the step's object, if it is likely enough, and the probability of the likeliest."""
        nodes = traits.fitting(screen, step.operation)
        if not (nodes and step.object):
            obvious = nodes if len(nodes) == 1 else [node for node in nodes if node.focused]
            return (obvious[0], 1.0) if step.operation == "type" and obvious else (None, 0.0)
        probabilities = self._score(step.operation, step.object, nodes, screen)
        best = nodes[probabilities.argmax()]
        twins = sum(_appearance(node) == _appearance(best) for node in nodes)
        confidence = min(float(probabilities.max()), 1 / twins)
        return best if confidence > THRESHOLD else None, confidence

    def _score(self, operation: str, wanted: str, nodes: list[Node], screen: Screen) -> Floats:
        texts = sorted(traits.phrases(wanted, nodes))
        vectors = dict(zip(texts, self._encoder.encode_answers(texts), strict=True))
        found = traits.traits(operation, wanted, nodes, screen, vectors.__getitem__)
        logits = self._network.call(traits=found[None])["logits"].ravel()
        return softmax(logits)[1:]

    @cached_property
    def _network(self) -> Network:
        """The screen model, in fp32: it is too small to gain from int8."""
        return Network(self._source, traits.screen_graph, replace(self._runtime, backend="fp32"))


def _appearance(node: Node) -> tuple[str, ...]:
    """Describe an object without its position. No step can tell apart two that are the same in this."""
    item = node.object
    return item.text, item.description, item.id, item.type, node.beside
