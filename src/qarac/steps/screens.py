"""A screen, from the XML that `uiautomator dump` writes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.results import Bounds, ScreenObject

MAX_BYTES = 10_000_000
MAX_OBJECTS = 2000

# Xiaomi's phones print a stack trace first, which has such names as <init>.
_START = re.compile(rb"<(?:\?xml|!DOCTYPE|hierarchy)\b")
_BOUNDS = re.compile(r"\[(-?\d{1,6}),(-?\d{1,6})\]\[(-?\d{1,6}),(-?\d{1,6})\]")
_STATE = re.compile(r"(?i)(?:^|\s)(?-i:ON|OFF)$|^(?:on|off)$")
_MAX_LABEL_LENGTH = 200
_MAX_NEARBY = 12  # Nodes. A label is looked for no further from its switch than this.


@dataclass(frozen=True, slots=True)
class Node:
    """An object that a step could mean, with its place in the tree.

    Attributes:
        beside: For a switch or a field, the label next to it.
        tappable: It or an ancestor takes taps.
        rank: How many labels come before it under its parent, as a title comes before its summary.
    """

    object: ScreenObject
    beside: str
    tappable: bool
    editable: bool
    focused: bool
    depth: int
    rank: int


@dataclass(frozen=True, slots=True)
class Screen:
    """A screen's objects. `scroller` is its largest part that scrolls, or else all of it."""

    nodes: Sequence[Node]
    bounds: Bounds | None
    scroller: Bounds | None


def read_screen(path: StrPath) -> Screen:
    if not (file := Path(path).expanduser()).exists() or file.is_dir():
        raise InputError(f"There is no file at {path}")
    with file.open("rb") as stream:
        return parse_screen(stream.read(MAX_BYTES + 1), str(path))


def parse_screen(data: bytes, name: str = "The screen") -> Screen:
    elements = _elements(data, name)
    numbered = [(number, item) for number, item in enumerate(elements) if _is_candidate(item)]
    if len(numbered) > MAX_OBJECTS:
        raise InputError(f"{name} has {len(numbered):,} objects, and the limit is {MAX_OBJECTS:,}")
    whole = _largest(elements)
    scroller = _largest([item for item in elements if _is(item, "scrollable")])
    return Screen([_node(*pair) for pair in numbered], whole, scroller or whole)


def _elements(data: bytes, name: str) -> list[Any]:
    from lxml import etree

    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB")
    if start := _START.search(data):
        data = data[start.start() :]
    dumped, end, _ = data.rpartition(b"</hierarchy>")  # adb adds a line of its own after it.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(dumped + end or data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}") from error
    if root.tag != "hierarchy" or root.getroottree().docinfo.doctype:
        raise InputError(f"{name} is not from `uiautomator dump`, which writes a bare <hierarchy>")
    return list(root.iterdescendants(etree.Element))


def _is_candidate(element: Any) -> bool:
    box = _bounds(element)
    if element.get("enabled") == "false" or (box and (box[0] >= box[2] or box[1] >= box[3])):
        return False
    if _is_control(element):
        return True
    if label := _label(element):
        return label not in map(_label, _nearby(element.iterdescendants()))
    return _is(element, "clickable") and not len(element) and bool(element.get("resource-id"))


def _node(number: int, element: Any) -> Node:
    is_switch, lineage = _is(element, "checkable"), [element, *element.iterancestors()]
    text = _words(element, "text")
    return Node(
        ScreenObject(
            number=number,
            text=_STATE.sub("", text) if is_switch and "Radio" not in _kind(element) else text,
            description=_words(element, "content-desc") or _words(element, "hint"),
            id=element.get("resource-id", ""),
            type=_kind(element),
            bounds=_bounds(element),
            checked=_is(element, "checked") if is_switch else None,
        ),
        beside=_beside(element) if _is_control(element) else "",
        tappable=any(_is(other, "clickable") for other in lineage),
        editable=_is_field(element),
        focused=_is(element, "focused"),
        depth=len(lineage),
        rank=sum(bool(_label(other)) for other in _nearby(element.itersiblings(preceding=True))),
    )


def _beside(element: Any) -> str:
    """Find a control's label: the first in the smallest group that has one. If other controls share that
    group, it is the label on the same line, or else the one just before.
    """
    if _is(element, "checkable") and _STATE.sub("", _words(element, "text")):
        return ""
    for group in (element, *element.iterancestors()):
        inside = _nearby(group.iterdescendants())
        if len(inside) == _MAX_NEARBY or any(_is_control(e) and e is not element for e in inside):
            before = _nearby(element.itersiblings(preceding=True))
            siblings = [*before, *_nearby(element.itersiblings())]
            level = [sibling for sibling in siblings if _is_level(sibling, element)]
            return _first_label([*level, *before[:1]])
        if label := _first_label(inside):
            return label
    return ""


def _first_label(elements: Sequence[Any]) -> str:
    labels = (_label(element) for element in elements if not _is_control(element))
    return next(filter(None, labels), "")


def _is_level(element: Any, other: Any) -> bool:
    ours, theirs = _bounds(element), _bounds(other)
    return bool(ours and theirs and ours[1] <= (theirs[1] + theirs[3]) / 2 <= ours[3])


def _nearby(elements: Iterator[Any]) -> list[Any]:
    return list(islice(elements, _MAX_NEARBY))


def _largest(elements: Sequence[Any]) -> Bounds | None:
    boxes = filter(None, map(_bounds, elements))
    return max(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=None)


def _bounds(element: Any) -> Bounds | None:
    if not (found := _BOUNDS.fullmatch(element.get("bounds", ""))):
        return None
    left, top, right, bottom = map(int, found.groups())
    return left, top, right, bottom


def _label(element: Any) -> str:
    return _words(element, "text") or _words(element, "content-desc")


def _words(element: Any, attribute: str) -> str:
    return " ".join(element.get(attribute, "")[:_MAX_LABEL_LENGTH].split())


def _kind(element: Any) -> str:
    return str(element.get("class", element.tag)).rpartition(".")[2]


def _is_field(element: Any) -> bool:
    return _kind(element).endswith(("EditText", "AutoCompleteTextView"))


def _is_control(element: Any) -> bool:
    return _is(element, "checkable") or _is_field(element)


def _is(element: Any, attribute: str) -> bool:
    return bool(element.get(attribute) == "true")
