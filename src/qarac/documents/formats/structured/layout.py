"""Lays out a tree: keys as headings, values as "path: value", and lists of like objects as tables."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from qarac.documents.builder import Builder, Piece
from qarac.documents.document import Kind, Place
from qarac.documents.formats.records import MAX_COLUMNS, as_written, is_prose
from qarac.documents.formats.structured.tree import Comment, Node
from qarac.documents.grid import Record
from qarac.documents.limits import check_depth
from qarac.text.sentences import paragraph_spans

_SETTING = re.compile(r"(?:- )?[a-z_][\w.-]*(?::(?: \S+)?$|: [\[{\"']|\s*=)|\[+[\w.-]+\]+$")
_HTML = re.compile(r"</(?:p|div|a|b|i|em|strong|li|span|table|su[bp])>|<br ?/?>|<p>")
_WORD = re.compile(r"[^\W_]")
_MAX_PATH_CHARS = 200
_MAX_TITLE_CHARS = 300
_MIN_FILLED_SHARE = 0.4


class Layout:
    """Adds a tree to a builder. A comment goes with the first value on or below its line."""

    def __init__(self, builder: Builder, root: Node, comments: Sequence[Comment] = ()) -> None:
        self._builder, self._root = builder, root
        self._comments: dict[int, list[Comment]] = defaultdict(list)
        lines = sorted(
            {node.line for node in root.walk() if node.key or node.text} if comments else ()
        )
        for comment in comments:
            index = bisect_left(lines, comment.line)
            self._comments[lines[index] if index < len(lines) else -1].append(comment)

    def add_sections(self) -> None:
        self._section(self._root, "", "", level=1)
        self._add_remaining_comments()

    def add_fields(self) -> None:
        """Add the values without any heading, as suits the front matter of a longer text."""
        if title := _named(self._root, "title"):
            self._builder.title = title.text
        for path, node in _leaves(self._root, ""):
            self._value(node, path)
        self._add_remaining_comments()

    def _section(self, node: Node, path: str, name: str, level: int) -> None:
        """Add an object or a list. Its own values go first, or they would fall under a subheading."""
        check_depth(level)
        if title := _named(node, "title"):
            name, path = title.text, ""
        place = Place(line=(title or node).line)
        self._builder.heading(name, place, level=level, is_title=bool(title) and level == 1)
        if node.key:
            self._add_comments(self._comments.pop(node.line, []))
        if node.text:
            self._value(Node(node.key, node.line, node.text), path)
        if records := _records(node):
            self._builder.records(records)
            self._add_comments_inside(node)
            return
        children = [child for child in node.children if child is not title]
        for child in children:
            if value := _with_attributes(child):
                self._value(value, _extended(path, child.key))
                self._add_comments_inside(child)
        for number, child in enumerate(children, 1):
            if not _with_attributes(child):
                inner_path, label = _extended(path, child.key), _named(child, "name")
                heading = (
                    f"{path or 'item'} {label.text if label else number}"
                    if not child.key
                    else inner_path
                )
                self._section(child, inner_path, heading, level + bool(name))

    def _value(self, node: Node, path: str) -> None:
        place, comments = Place(line=node.line), self._comments.pop(node.line, [])
        self._add_comments([comment for comment in comments if comment.line < node.line])
        remark = "".join(f" # {other.text}" for other in comments if other.line == node.line)
        if node.kind is Kind.CODE:
            self._builder.code(node.text, place)
        elif node.kind:
            self._builder.paragraph([Piece(node.text, place)], node.kind)
        elif _is_long(node.text):
            self._builder.paragraph([Piece(path + remark, place)], Kind.TERM)
            with self._builder.indented():
                self._prose(node.text, place)
        else:
            self._builder.row(f"{path}: {node.text}{remark}" if path else node.text + remark, place)

    def _prose(self, text: str, place: Place) -> None:
        if _HTML.search(text):
            from qarac.documents.formats.html import add_fragment

            add_fragment(self._builder, text.replace("\n", " "), place.line)
        else:
            for start, end in paragraph_spans(text):
                self._builder.lines(Piece(line, place) for line in text[start:end].split("\n"))

    def _add_comments(self, comments: Sequence[Comment]) -> None:
        """Add comments as prose. A disabled setting keeps its sign, so as not to seem in force."""
        run: list[Piece] = []
        for text, line in comments:
            is_setting, has_words = _SETTING.match(text), _WORD.search(text)
            if run and (is_setting or not has_words or run[-1].place.line != line - 1):
                self._builder.lines(run)
                run = []
            if is_setting:
                self._builder.code(f"# {text}", Place(line=line))
            elif has_words:
                run.append(Piece(text, Place(line=line)))
        self._builder.lines(run)

    def _add_comments_inside(self, node: Node) -> None:
        for inner in node.walk() if self._comments else ():
            self._add_comments(self._comments.pop(inner.line, []))

    def _add_remaining_comments(self) -> None:
        self._builder.forget_heading()
        for comments in self._comments.values():
            self._add_comments(comments)


def _is_long(text: str) -> bool:
    return is_prose(text) or "\n" in text.strip() or bool(_HTML.search(text))


def _extended(path: str, key: str) -> str:
    return ".".join(filter(None, (path, key)))[-_MAX_PATH_CHARS:]


def _named(node: Node, key: str) -> Node | None:
    """Return the child that holds an object's title or name."""
    named = (child for child in node.children if child.key.lower() == key and not child.children)
    return next((child for child in named if 0 < len(child.text) <= _MAX_TITLE_CHARS), None)


def _as_value(node: Node) -> Node | None:
    """Return a node as a single value, if it is one or a list of short ones."""
    if not node.children:
        return node
    if node.text or any(
        item.key or item.children or item.kind or _is_long(item.text) for item in node.children
    ):
        return None
    separator = "; " if any("," in item.text for item in node.children) else ", "
    return Node(node.key, node.line, separator.join(item.text for item in node.children))


def _with_attributes(node: Node) -> Node | None:
    """Return a node as a single value too if it is a short text with attributes, such as a unit."""
    if not (node.text and node.children) or _is_long(node.text):
        return _as_value(node)
    fields = (f"{child.key}: {child.text}" for child in node.children)
    return Node(node.key, node.line, "; ".join((node.text, *fields)))


def _leaves(node: Node, path: str) -> Iterator[tuple[str, Node]]:
    if value := _as_value(node):
        yield path, value
        return
    if node.text:
        yield path, node
    for child in node.children:
        yield from _leaves(child, _extended(path, child.key))


def _records(node: Node) -> list[Record]:
    """Return a list's items as rows, or none unless they are alike and most of them hold no prose."""
    items = node.children
    if (
        len(items) < 2
        or any(item.key for item in items)
        or not any(item.children for item in items)
    ):
        return []
    records, wordy = [], 0
    for row, item in enumerate(items, 1):
        leaves = list(_leaves(item, ""))
        names = tuple(path or node.key for path, _ in leaves)
        wordy += any(_is_long(leaf.text) for _, leaf in leaves)
        is_flat = len(set(names)) == len(names) and not any(leaf.kind for _, leaf in leaves)
        if not is_flat or 2 * wordy > len(items):
            return []
        values = [None if leaf.text == "null" else as_written(leaf.text) for _, leaf in leaves]
        records.append(Record(names, values, Place(line=item.line, row=row)))
    columns = len({name for record in records for name in record.headers})
    filled = sum(len(record.headers) for record in records) / (columns * len(records))
    shared = set(records[0].headers).intersection(*(record.headers for record in records))
    return records if shared and columns <= MAX_COLUMNS and filled >= _MIN_FILLED_SHARE else []
