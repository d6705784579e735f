"""Reads YAML from the parser's events, so that no value is converted and no tag is run."""

import re
from collections.abc import Iterator
from dataclasses import replace

import yaml

from qarac.documents.builder import Builder
from qarac.documents.characters import decode
from qarac.documents.document import Document
from qarac.documents.formats.structured.layout import Layout
from qarac.documents.formats.structured.tree import Comment, Node, check_size, line_finder
from qarac.documents.limits import check_depth
from qarac.errors import UnreadableError

_COMMENT = re.compile(r"(?<!\S)#+(.*)")
_MAX_REPEATED_CHARS = 1_000_000
_CHARS_PER_NODE = 20


def read_yaml(data: bytes) -> Document:
    builder = Builder()
    _layout(builder, decode(check_size(data))).add_sections()
    return builder.build()


def add_fields(builder: Builder, source: str) -> None:
    """Add YAML that is embedded in another format, without headings."""
    _layout(builder, source).add_fields()


def _layout(builder: Builder, source: str) -> Layout:
    composer = _Composer(source)
    try:
        roots = composer.documents()
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise UnreadableError(f"malformed YAML ({cause})") from error
    builder.omit("what aliases repeat, past a limit", "line", composer.unexpanded)
    return Layout(
        builder, roots[0] if len(roots) == 1 else Node("", 1, "", roots), composer.comments
    )


class _Composer:
    """Builds nodes, and finds the comments in what lies between the scalars."""

    def __init__(self, source: str) -> None:
        self.comments: list[Comment] = []
        self.unexpanded: list[int] = []
        self._source, self._position, self._line_at = source, 0, line_finder(source)
        self._events = yaml.parse(source, yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._size = self._repeated = 0

    def documents(self) -> list[Node]:
        starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        roots = [self._node(event, 0) for event in starts]
        self._find_comments(len(self._source))
        return [root for root in roots if root.text or root.children]

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        check_depth(depth)
        start, size = event.start_mark.index, self._size
        node = Node("", self._line_at(start))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor, node.line)
        if isinstance(event, yaml.ScalarEvent):
            is_block = event.style in ("|", ">")  # Its first line may still hold a comment.
            self._find_comments(self._source.find("\n", start) if is_block else start)
            self._position = event.end_mark.index
            is_tagged = event.tag and event.tag.startswith("!")
            node.text = f"{event.tag} {event.value}" if is_tagged else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            node.children = list(self._items(depth))
        else:
            node.children = _fields(list(self._items(depth)))
        self._size += len(node.text) + _CHARS_PER_NODE
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size
        return node

    def _items(self, depth: int) -> Iterator[Node]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield self._node(event, depth + 1)

    def _alias(self, name: str, line: int) -> Node:
        node, size = self._anchors.get(name, (None, 0))
        if node is None or self._repeated + size > _MAX_REPEATED_CHARS:
            self.unexpanded += [line] * (self.unexpanded[-1:] != [line])
            return Node("", line, f"*{name}")
        self._size, self._repeated = self._size + size, self._repeated + size
        return replace(node, line=line)

    def _find_comments(self, stop: int) -> None:
        for comment in _COMMENT.finditer(self._source, self._position, stop):
            self.comments.append(Comment(comment[1].strip(), self._line_at(comment.start())))


def _fields(items: list[Node]) -> list[Node]:
    """Pair keys with values, and merge in what `<<` names unless the mapping sets it too."""
    fields, inherited = [], []
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key.text == "<<" and value.children:
            for base in [value] if value.children[0].key else value.children:
                inherited += base.children or [replace(base, key="<<")]
        else:
            name = " ".join(node.text for node in key.walk() if node.text)
            fields.append(replace(value, key=name, line=key.line))
    taken = {field.key for field in fields}
    for field in inherited:
        if field.key not in taken:
            taken.add(field.key)
            fields.append(field)
    return fields
