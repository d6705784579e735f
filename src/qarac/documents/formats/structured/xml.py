"""Reads XML, whether it holds data or running text. No DTD is loaded and no entity is resolved."""

import html
from collections import Counter
from dataclasses import replace

from lxml import etree

from qarac.documents.builder import NOWHERE, Builder
from qarac.documents.document import Document, Kind
from qarac.documents.formats import notation
from qarac.documents.formats.structured.layout import Layout
from qarac.documents.formats.structured.tree import Comment, Node, check_size
from qarac.documents.grid import Record
from qarac.documents.limits import check_depth
from qarac.errors import UnreadableError

_KINDS = {
    **dict.fromkeys(("p", "para", "simpara"), Kind.PROSE),
    **dict.fromkeys(("pre", "programlisting", "screen", "literallayout", "synopsis"), Kind.CODE),
}
_SCRIPTS = {
    **dict.fromkeys(("sup", "superscript"), notation.superscript),
    **dict.fromkeys(("sub", "subscript"), notation.subscript),
}
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}"


def read_xml(data: bytes) -> Document:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_pis=True)
    try:
        root = etree.fromstring(check_size(data).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"malformed XML ({error.msg})") from error
    comments = []
    for comment in root.xpath("//comment()"):
        lines = (comment.text or "").split("\n")  # Its `sourceline` is where it ends.
        first = max(comment.sourceline - len(lines) + 1, 1)
        comments += [Comment(text.strip(), line) for line, text in enumerate(lines, first)]
    builder = Builder()
    Layout(builder, replace(_node(root, 0), key=""), comments).add_sections()
    return builder.build()


def _node(element: etree._Element, depth: int) -> Node:
    check_depth(depth)
    name, line = _name(element), element.sourceline or 1
    elements = list(element.iterchildren(etree.Element))
    has_text = any((text or "").strip() for text in (element.text, *(e.tail for e in element)))
    if name in _KINDS or name == "title":
        return Node(name, line, _text(element, depth).strip("\n"), kind=_KINDS.get(name))
    if rows := _rows(element, depth):
        return Node(name, line, "", rows)
    attributes = [
        Node(key.rpartition("}")[2], line, value)
        for key, value in element.items()
        if not key.startswith(_SCHEMA)
    ]
    if has_text or not elements:
        text = _text(element, depth).strip()
        is_bare = not attributes or "\n" not in text
        return Node(
            name, line, text if is_bare and not elements else " ".join(text.split()), attributes
        )
    children = [_node(child, depth + 1) for child in elements]
    if any(_is_passage(child) for child in children):
        return Node(name, line, "", attributes + _unwrapped(children))
    children = _listed(children)
    if len(children) == 1 and not attributes and depth and len(elements) > 1:
        return replace(children[0], key=name)  # <books> holds nothing but its list of <book>.
    return Node(name, line, "", attributes + children)


def _is_passage(node: Node) -> bool:
    """Return whether a node is running text, or a wrapper of some with no title, such as a list."""
    if any(child.key == "title" for child in node.children):
        return False
    return bool(node.kind) or any(child.kind for child in node.children)


def _unwrapped(nodes: list[Node]) -> list[Node]:
    return [inner for node in nodes for inner in (_is_passage(node) and node.children) or [node]]


def _listed(nodes: list[Node]) -> list[Node]:
    """Gather the elements that share a name into a list."""
    counts, lists, gathered = Counter(node.key for node in nodes), {}, []
    for node in nodes:
        if counts[node.key] == 1:
            gathered.append(node)
            continue
        if node.key not in lists:
            lists[node.key] = Node(node.key, node.line)
            gathered.append(lists[node.key])
        lists[node.key].children.append(replace(node, key=""))
    return gathered


def _rows(table: etree._Element, depth: int) -> list[Node]:
    """Return the rows of a DocBook or XHTML table. One with merged cells goes without the headers."""
    if table.find("{*}tbody") is None:
        return []

    def cells(row: etree._Element) -> tuple[str, ...]:
        return tuple(
            " ".join(_text(cell, depth).split()) for cell in row.iterchildren(etree.Element)
        )

    def rows(*parts: str) -> list[etree._Element]:
        return [row for part in parts for row in table.iterfind(f"{{*}}{part}/*")]

    head, body = rows("thead"), rows("tbody", "tfoot")
    headers = cells(head[0]) if len(head) == 1 and body else ()
    if any(len(cells(row)) != len(headers) for row in body):
        headers, body = (), head + body
    others = table.xpath("*[local-name() = 'title' or local-name() = 'caption']")
    return [_node(other, depth + 1) for other in others] + [
        Node("", row.sourceline, Record(headers, cells(row), NOWHERE).text, kind=Kind.ROW)
        for row in body
    ]


def _text(element: etree._Element, depth: int) -> str:
    """Return an element's text with that of its children, kept apart wherever two digits would meet."""
    check_depth(depth)
    parts = [element.text or ""]
    for child in element:
        text, before = "", "".join(parts[-2:])
        if child.tag is etree.Entity:
            text = html.unescape(child.text)
        elif child.tag is not etree.Comment:
            text, name = _text(child, depth + 1), _name(child)
            if name in _SCRIPTS:
                text = _SCRIPTS[name](before, text)
            elif name in ("footnote", "fn"):
                text = f" ({text.strip()})"
            elif name in _KINDS or not text or (before[-1:].isdigit() and text[0].isdigit()):
                text = f" {text} "
        is_joined = text[-1:].isdigit() and (child.tail or "")[:1].isdigit()
        parts += [text + " " * is_joined, child.tail or ""]
    return "".join(parts)


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]
