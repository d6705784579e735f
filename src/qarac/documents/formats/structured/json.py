"""Reads JSON, with the comments and trailing commas that settings files allow."""

import json
import re
from collections.abc import Iterator

from qarac.documents.builder import Builder
from qarac.documents.characters import decode
from qarac.documents.document import Document
from qarac.documents.formats.structured.layout import Layout
from qarac.documents.formats.structured.tree import Comment, Node, check_size, line_finder
from qarac.documents.limits import check_depth
from qarac.errors import UnreadableError

_STRING = r'"(?:[^"\\]++|\\.?)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
_TOKEN = re.compile(rf'{_STRING}|[\[{{]|[^\s,:\[\]{{}}"]+', re.DOTALL)
_CONTENT = re.compile(r"\S")
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str, strict=False
)


def read_json(data: bytes) -> Document:
    source = decode(check_size(data))
    line_at, comments = line_finder(source), []

    def blanked(token: re.Match[str]) -> str:
        if not token[1]:
            return token[0]
        for line, text in enumerate(token[1].split("\n"), line_at(token.start())):
            comments.append(Comment(text.strip("/* \t"), line))
        return re.sub(".", " ", token[1])

    text = _TRAILING_COMMA.sub(lambda token: token[1] or " ", _COMMENT.sub(blanked, source))
    lines = (line_at(token.start()) for token in _TOKEN.finditer(text))
    roots = [_node(value, lines, 0) for value in _values(text)]
    builder = Builder()
    Layout(
        builder, roots[0] if len(roots) == 1 else Node("", 1, "", roots), comments
    ).add_sections()
    return builder.build()


def _values(text: str) -> list[object]:
    """Parse each value in the file. Logs and exports often hold one after another."""
    values, position = [], 0
    while content := _CONTENT.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, content.start())
        except json.JSONDecodeError as error:
            raise UnreadableError(f"malformed JSON ({error})") from error
        values.append(value)
    return values


def _node(value: object, lines: Iterator[int], depth: int) -> Node:
    """Convert a value. `lines` has the line of each key, scalar and opening bracket, in order."""
    check_depth(depth)
    node = Node("", next(lines, 1))
    if isinstance(value, tuple):
        for key, item in value:
            line = next(lines, 1)
            node.children.append(child := _node(item, lines, depth + 1))
            child.key, child.line = key, line
    elif isinstance(value, list):
        node.children = [_node(item, lines, depth + 1) for item in value]
    else:
        node.text = value if isinstance(value, str) else json.dumps(value)
    return node
