"""What the transformer over a screen is told of each object, for one step.

An object's text, description, id and the label beside it are each compared with the step's words,
by meaning and by spelling. Its type, position and place in the tree follow. The transformer sets
the objects side by side, with a first one that stands for "none", and scores each.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from qarac.inference.architectures import transformer
from qarac.inference.runtime.checkpoint import Floats, Weights
from qarac.inference.runtime.graph import Graph
from qarac.steps.screens import Node, Screen
from qarac.text.words import stems

_LIKENESSES = 11
TRAITS = 4 * _LIKENESSES + 16

_LOOKS = re.compile(
    r"\b(?:the|an?|vertical|horizontal|red|green|blue|icon|button|menu|sign|symbol)\b"
)
_FILLERS = stems("the a an of my your this and")

Vectors = Callable[[str], Floats]
"""The encoder's unit vector of any of the `phrases`."""


def fitting(screen: Screen, operation: str) -> list[Node]:
    """The objects on which an operation can be done."""
    if operation == "type":
        return [node for node in screen.nodes if node.editable]
    if operation.startswith("switch"):
        return [node for node in screen.nodes if node.object.checked is not None]
    return list(screen.nodes)


def phrases(wanted: str, nodes: Iterable[Node]) -> set[str]:
    return {wanted, *(name for node in nodes for name in _names(node))} - {""}


def traits(
    operation: str, wanted: str, nodes: Sequence[Node], screen: Screen, vectors: Vectors
) -> Floats:
    """(1 + objects, TRAITS)."""
    likeness = np.array(
        [[_likeness(wanted, name, vectors) for name in _names(node)] for node in nodes], np.float32
    )
    lags = 3 * (likeness[:, :, 0] - likeness[:, :, 0].max()).clip(min=-0.5)
    step = [operation == "type", operation.startswith("switch"), min(len(wanted.split()), 6) / 3]
    rest = [
        [*_looks(node, screen), number / len(nodes), *step, False]
        for number, node in enumerate(nodes)
    ]
    found = np.hstack([likeness.reshape(len(nodes), -1), lags, rest], dtype=np.float32)
    none = np.pad(np.array([*step, True], np.float32), (TRAITS - len(step) - 1, 0))
    return np.vstack([none, found])


def screen_graph(graph: Graph, weights: Weights) -> None:
    """logits (batch, objects, 1), from `traits`."""
    model = transformer(graph, weights)
    states = model.dense(graph.input("traits", np.float32), "screen.traits")
    for number in range(weights.config["qarac"]["screen_layers"]):
        states = model.layer(states, f"screen.context.layer.{number}")
    graph.output("logits", model.dense(states, "screen.score"))


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[%+]", text.casefold().replace("&", " and "))) or text


@cache
def pictures() -> dict[str, list[str]]:
    table = tomllib.loads(Path(__file__).with_name("pictures.toml").read_text("utf-8"))
    return {name: labels for names, labels in table.items() for name in names.split("|")}


def _names(node: Node) -> tuple[str, str, str, str]:
    own = node.object
    id_words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", own.id.rpartition("/")[2]).lower()
    return own.text, own.description, id_words, node.beside


def _likeness(wanted: str, name: str, vectors: Vectors) -> list[float]:
    """With the cosine's lag behind the screen's best, there are `_LIKENESSES`."""
    if not name:
        return [0.0] * (_LIKENESSES - 1)
    (ours, our_letters, our_digits), (theirs, letters, digits) = _spelling(wanted), _spelling(name)
    shared, pictured = len(ours & theirs), _pictured(wanted)
    return [
        2 * float(vectors(wanted) @ vectors(name)),
        True,
        plain(wanted).replace(" ", "") == plain(name).replace(" ", ""),
        shared / max(1, len(ours)),
        shared / max(1, len(theirs)),
        2 * len(our_letters & letters) / max(1, len(our_letters) + len(letters)),
        bool(our_digits and digits and not our_digits <= digits),
        f"{plain(name)} ".startswith(f"{plain(wanted)} "),
        any(label == theirs for label in pictured),
        any(label <= theirs for label in pictured),
    ]


@lru_cache(maxsize=4096)
def _spelling(text: str) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """Its stems, its runs of three letters, and its numbers."""
    words = plain(text)
    letters = frozenset(f" {words} "[at : at + 3] for at in range(len(words)))
    return frozenset(stems(words) - _FILLERS), letters, frozenset(re.findall(r"\d+", words))


@lru_cache(maxsize=16)
def _pictured(wanted: str) -> list[frozenset[str]]:
    name = " ".join(_LOOKS.sub("", plain(wanted)).split())
    return [_spelling(label)[0] for label in pictures().get(name, ())]


def _looks(node: Node, screen: Screen) -> list[float]:
    own, whole = node.object.bounds, screen.bounds
    place = [0.0, 0.0, 0.0, 0.0]
    if own and whole:
        width, height = max(1, whole[2]), max(1, whole[3])
        place = [1, own[0] / width, own[1] / height, (own[2] - own[0]) / width]
    return [
        *(node.tappable, node.editable, node.focused, node.object.checked is not None),
        *("Image" in node.object.type, min(node.rank, 2) / 2, min(node.depth, 20) / 20),
        *np.clip(place, 0, 1),
    ]
