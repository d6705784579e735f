"""The traits, or features, that the transformer over a screen gets for each object, given one step.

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
from qarac.text.lexicon import LISTS, any_of, word_set
from qarac.text.words import stems

_SIMILARITIES = 11
TRAITS = 4 * _SIMILARITIES + 16

_ICON_WORDS = re.compile(rf"\b(?:{any_of(word_set('articles', 'icon_descriptions'))})\b")
_FILLERS = stems(LISTS["label_fillers"])

Vectors = Callable[[str], Floats]
"""The encoder's unit vector of any of the `phrases`."""


def fitting(screen: Screen, operation: str) -> list[Node]:
    """Return the objects on which an operation can be done."""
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
    """Compute the traits of "none" and of each object, in the shape (1 + objects, TRAITS)."""
    similar = np.array(
        [[_similarities(wanted, name, vectors) for name in _names(node)] for node in nodes],
        np.float32,
    )
    margins = 3 * (similar[:, :, 0] - similar[:, :, 0].max()).clip(min=-0.5)
    step = [operation == "type", operation.startswith("switch"), min(len(wanted.split()), 6) / 3]
    rest = [[*_layout(node, screen), n / len(nodes), *step, False] for n, node in enumerate(nodes)]
    found = np.hstack([similar.reshape(len(nodes), -1), margins, rest], dtype=np.float32)
    none = np.pad(np.array([*step, True], np.float32), (TRAITS - len(step) - 1, 0))
    return np.vstack([none, found])


def screen_graph(graph: Graph, weights: Weights) -> None:
    """Build the graph from the input `traits` to the output `logits`, of shape (batch, objects, 1)."""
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
    item = node.object
    id_words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", item.id.rpartition("/")[2]).lower()
    return item.text, item.description, id_words, node.beside


def _similarities(wanted: str, name: str, vectors: Vectors) -> list[float]:
    """Compare the step's words with a name. `traits` adds the last: the cosine's gap to the best."""
    if not name:
        return [0.0] * (_SIMILARITIES - 1)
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
    """Return a text's stems, its runs of three letters, and its numbers."""
    words = plain(text)
    letters = frozenset(f" {words} "[at : at + 3] for at in range(len(words)))
    return frozenset(stems(words) - _FILLERS), letters, frozenset(re.findall(r"\d+", words))


@lru_cache(maxsize=16)
def _pictured(wanted: str) -> list[frozenset[str]]:
    name = " ".join(_ICON_WORDS.sub("", plain(wanted)).split())
    return [_spelling(label)[0] for label in pictures().get(name, ())]


def _layout(node: Node, screen: Screen) -> list[float]:
    box, whole = node.object.bounds, screen.bounds
    place = [0.0, 0.0, 0.0, 0.0]
    if box and whole:
        width, height = max(1, whole[2]), max(1, whole[3])
        place = [1, box[0] / width, box[1] / height, (box[2] - box[0]) / width]
    return [
        *(node.tappable, node.editable, node.focused, node.object.checked is not None),
        *("Image" in node.object.type, min(node.rank, 2) / 2, min(node.depth, 20) / 20),
        *np.clip(place, 0, 1),
    ]
