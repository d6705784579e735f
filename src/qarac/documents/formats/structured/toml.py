"""Reads TOML. `tomllib` keeps neither lines nor spellings, so each value is first wrapped with both."""

import re
import tomllib

from qarac.documents.builder import Builder
from qarac.documents.characters import decode
from qarac.documents.document import Document
from qarac.documents.formats.structured.layout import Layout
from qarac.documents.formats.structured.tree import Comment, Node, check_size, line_finder
from qarac.documents.limits import check_depth
from qarac.errors import UnreadableError

_TOKEN = re.compile(
    r"(?P<comment>#[^\n]*)"
    r'''|(?P<string>"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\]|\\.)*"|'{3}.*?'{3,5}|'[^']*')'''
    r"|(?P<bare>[\w+:.-]+(?: \d\d:[\w+:.-]+)?)|[\[\]{}=\n]",
    re.DOTALL,
)
_REST_OF_KEY = re.compile(r"[ \t]*[=.]|(?<=\.)")
_LINE = "\0"  # No real key is a null character, since `decode` leaves none.


def read_toml(data: bytes) -> Document:
    source = decode(check_size(data))
    try:
        tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise UnreadableError(f"malformed TOML ({error})") from error
    wrapped, comments = _wrapped(source)
    builder = Builder()
    Layout(builder, _node("", tomllib.loads(wrapped), 0), comments).add_sections()
    return builder.build()


def _wrapped(source: str) -> tuple[str, list[Comment]]:
    """Turn each scalar into an inline table of its line and its text, and collect the comments."""
    line_at, comments = line_finder(source), []
    in_value, depth = False, 0

    def wrap(token: re.Match[str]) -> str:
        nonlocal in_value, depth
        text = token[0]
        if token["comment"]:
            comments.append(Comment(text.lstrip("#").strip(), line_at(token.start())))
        elif not token.lastgroup:
            depth += (text in "[{") - (text in "]}")
            in_value = text == "=" or (in_value and (text != "\n" or depth > 0))
        elif in_value and not _REST_OF_KEY.match(source, token.end()):
            string = token["string"] or f"'{text}'"
            return f'{{"\\u0000" = {line_at(token.start())}, text = {string}}}'
        return text

    return _TOKEN.sub(wrap, source), comments


def _node(key: str, value: object, depth: int) -> Node:
    """Convert a value. A table or an array is cited by the line of its first value."""
    check_depth(depth)
    if isinstance(value, dict) and _LINE in value:
        return Node(key, value[_LINE], value["text"])
    if isinstance(value, list):
        children = [_node("", item, depth + 1) for item in value]
    else:
        assert isinstance(value, dict)
        children = [_node(name, item, depth + 1) for name, item in value.items()]
    line = next((child.line for child in children if child.line), 0)
    for child in children:
        for empty in () if child.line else child.walk():
            empty.line = line
    return Node(key, line if line or depth else 1, "", children)
