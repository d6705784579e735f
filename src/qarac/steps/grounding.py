"""Finds the object that a step means on a screen, or declines."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from qarac.aliases import StrPath
from qarac.inference.encoder.model import load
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
    """Args:
    name: As for `Extractor`, whose folder has this model too.
    """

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
        is_set = step.operation == ("switch_on" if node.object.checked else "switch_off")
        return action(
            status="already" if is_set else "ready", target=node.object, confidence=confidence
        )

    def find(self, step: Step, screen: Screen) -> tuple[Node | None, float]:
        """The step's object, if it is likely enough, and the chance of the likeliest."""
        nodes = traits.fitting(screen, step.operation)
        if not (nodes and step.object):
            obvious = nodes if len(nodes) == 1 else [node for node in nodes if node.focused]
            return (obvious[0], 1.0) if step.operation == "type" and obvious else (None, 0.0)
        chances = self._chances(step.operation, step.object, nodes, screen)
        best = int(chances.argmax())
        twins = sum(_looks(node) == _looks(nodes[best]) for node in nodes)
        chance = float(chances[best]) if twins == 1 else min(float(chances[best]), 1 / twins)
        return nodes[best] if chance > THRESHOLD else None, chance

    def _chances(
        self, operation: str, wanted: str, nodes: Sequence[Node], screen: Screen
    ) -> np.ndarray:
        texts = sorted(traits.phrases(wanted, nodes))
        vectors = dict(zip(texts, self._encoder.encode_answers(texts), strict=True))
        found = traits.traits(operation, wanted, nodes, screen, vectors.__getitem__)
        logits = self._network.call(traits=found[None])["logits"].ravel()
        return softmax(logits)[1:]

    @cached_property
    def _network(self) -> Network:
        """So small a model gains nothing from int8."""
        return Network(self._source, traits.screen_graph, replace(self._runtime, backend="fp32"))


def _looks(node: Node) -> tuple[str, ...]:
    """Objects that are the same in all of this differ only in their place, which no step gives."""
    own = node.object
    return own.text, own.description, own.id, own.type, node.beside
