"""Reads HTML: the content that a browser would show, without the site's navigation."""

import re
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from qarac.documents.builder import Builder, Piece
from qarac.documents.cells import MergedCell, spread
from qarac.documents.characters import decode
from qarac.documents.document import Document, Kind, Place
from qarac.documents.formats.html_notation import attribute, list_labels, spell_out
from qarac.documents.grid import GridRow
from qarac.documents.limits import check_depth

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend"),
    *("li", "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_OPENS = {"li": Kind.ITEM, "dt": Kind.TERM}
_NOT_CONTENT = (
    "script, style, noscript, template, svg, canvas, iframe, object, audio, video, select,"
    "button:not([aria-expanded]), nav, rt, rp, annotation, annotation-xml, del, s,"
    "dialog:not([open]), [hidden], [aria-hidden=true],"
    "[role=navigation], [role=search], [role=menu], [role=banner], [role=contentinfo]"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NESTING_TAG = re.compile(r"<(/?)(?:div|blockquote|section|table|ul|ol|dl|su[bp])\b", re.IGNORECASE)
_WORD = re.compile(r"\w")
_UNCLOSED_TAG_ALLOWANCE = 20


def read(data: bytes) -> Document:
    builder = Builder()
    page = _parse(decode(data))
    if title := page.css_first("head > title"):
        builder.title = title.text()
    _Walker(builder).add(page.body)
    return builder.build()


def add_fragment(builder: Builder, markup: str, line: int | None = None) -> None:
    """Add HTML that is embedded in another format and starts on `line` of its file."""
    _Walker(builder, markup, line).add(_parse(markup).body)


def _parse(markup: str) -> LexborHTMLParser:
    # Parsing takes quadratic time in the depth. Tags left unclosed make this count an overestimate.
    depths = accumulate(-1 if tag[1] else 1 for tag in _NESTING_TAG.finditer(markup))
    check_depth(max(depths, default=0) // _UNCLOSED_TAG_ALLOWANCE)
    page = LexborHTMLParser(markup)
    styled = page.css(
        "body [style]:not([class*=mathml])"
    )  # MathML is often hidden behind a picture.
    hidden = [node for node in styled if _HIDING_STYLE.search(attribute(node, "style"))]
    for node in [*page.css(_NOT_CONTENT), *hidden]:
        node.decompose(recursive=False)
    spell_out(page)
    return page


class _Walker:
    """Gathers inline text until an element that a browser would start on a new line."""

    def __init__(self, builder: Builder, source: str = "", line: int | None = None) -> None:
        self._builder = builder
        self._source, self._position, self._line = source, 0, line
        self._lines: list[list[str]] = [[]]
        self._number = ""
        self._kind = Kind.PROSE
        self._links = 0
        self._has_unlinked_words = False

    def add(self, root: LexborNode | None) -> None:
        if root is not None:
            self._children(root, 0, linked=False)
            self._flush()

    def _children(self, parent: LexborNode, depth: int, linked: bool) -> None:
        check_depth(depth)
        labels = list_labels(parent)
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                self._text(node.text_content or "", linked)
            elif node.tag == "br":
                self._lines.append([])
            elif node.tag in _BLOCKS:
                self._flush()
                if node.tag == "li" and parent.tag == "ol":
                    self._number = f"{next(labels)} "
                self._block(node, depth + 1, linked)
            elif (
                node.tag == "a"
                and attribute(node, "href").startswith("#")
                and node.text().isdecimal()
            ):
                self._lines[-1].append(f"[{node.text()}]")  # A footnote's mark.
            elif node.is_element_node and not _is_permalink(node):
                is_link = node.tag == "a" and "href" in node.attributes
                self._links += is_link
                self._children(node, depth + 1, linked or is_link)

    def _block(self, node: LexborNode, depth: int, linked: bool) -> None:
        if node.tag in _HEADINGS:
            text = _flat_text(node, depth).strip().removesuffix("¶")
            level = int(node.tag[1])
            self._builder.heading(text, self._place(text), level=level, is_title=level == 1)
        elif node.tag == "pre":
            text = _flat_text(node, depth).strip("\n")
            self._builder.code(text, self._place(text))
        elif node.tag == "table" and _holds_data(node):
            self._table(node, depth)
        elif not (node.tag in ("ul", "ol") and _is_menu(node)):
            self._kind = _OPENS.get(node.tag or "", self._kind)
            with self._builder.indented(node.tag == "dd"):
                self._children(node, depth, linked)
                self._flush()
            if node.tag in _OPENS:
                self._number, self._kind = "", Kind.PROSE

    def _table(self, table: LexborNode, depth: int) -> None:
        title = "".join(_flat_text(node, depth) for node in table.css("caption"))
        caption = Piece(title, self._place(title))
        rows = [
            GridRow(cells, Place(line=self._place(" ".join(cells)).line, row=number))
            for number, cells in enumerate(spread(_cells(row, depth) for row in table.css("tr")), 1)
        ]
        first = [cell.tag for cell in table.css("tr")[0].css("th, td")]
        is_key_value = first == ["th", "td"]
        header_rows = 0 if is_key_value else len(table.css("thead > tr")) or None
        self._builder.table(rows, header_rows=header_rows, caption=caption)

    def _text(self, text: str, linked: bool) -> None:
        self._lines[-1].append(text)
        self._has_unlinked_words |= not linked and bool(_WORD.search(text))

    def _flush(self) -> None:
        """Add the text gathered so far, unless it is a bar of links such as a breadcrumb trail."""
        is_bar = self._links > 1 and not self._has_unlinked_words and self._kind is not Kind.TERM
        lines = [] if is_bar else self._lines
        pieces = []
        for line in map("".join, lines):
            parts = line.split("\n") if self._line else [" ".join(line.split())]
            for part in filter(str.strip, parts):
                pieces.append(Piece(self._number + part, self._place(part)))
                self._number = ""
        is_link = self._links and not self._has_unlinked_words and self._kind is not Kind.TERM
        self._builder.lines(pieces, Kind.POINTER if is_link else self._kind)
        if pieces:
            self._kind = Kind.PROSE
        self._lines, self._links, self._has_unlinked_words = [[]], 0, False

    def _place(self, text: str) -> Place:
        """Find the line of `text` by following its words through the source. The parser keeps no lines."""
        if self._line is None:
            return Place()
        lines = []
        for word in re.findall(r"[A-Za-z0-9]+|[^\W\x00-\xff]+", text):
            found = self._source.find(word, self._position, self._position + 2_000)
            if found >= 0:
                self._line += self._source.count("\n", self._position, found)
                self._position = found + len(word)
                lines.append(self._line)
        return Place(line=min(lines, default=self._line))


def _is_permalink(node: LexborNode) -> bool:
    return node.tag == "a" and node.text() == "¶"


def _flat_text(parent: LexborNode, depth: int) -> str:
    check_depth(depth)
    parts = []
    for node in parent.iter(include_text=True):
        if node.is_text_node:
            parts.append(node.text_content or "")
        elif node.is_element_node:
            before = "\n" * (node.tag == "br" or node.tag in _BLOCKS)
            parts += [before, _flat_text(node, depth + 1), "\n" * (node.tag in _BLOCKS)]
    return "".join(parts)


def _is_menu(items: LexborNode) -> bool:
    """Return whether a list is nothing but short links within the site, as a table of contents is."""
    links = items.css("a[href]")
    if len(links) < 2 or any("://" in attribute(link, "href") for link in links):
        return False
    linked = sum(len(_WORD.findall(link.text())) for link in links)
    return linked >= len(_WORD.findall(items.text()))


def _holds_data(table: LexborNode) -> bool:
    """Return whether a table holds data, and is not just a way to lay out the page."""
    if attribute(table, "role") == "presentation" or table.css_first(
        "td table, td h1, td h2, td h3"
    ):
        return False
    return len(table.css("tr")) > 1 and table.css_first("tr > :nth-child(2)") is not None


def _cells(row: LexborNode, depth: int) -> Iterator[MergedCell]:
    for cell in row.iter():
        if cell.tag in ("td", "th"):
            text = _flat_text(cell, depth)
            yield MergedCell(text, _span(cell, "rowspan"), _span(cell, "colspan"))


def _span(cell: LexborNode, name: str) -> int:
    value = attribute(cell, name)
    return min(max(int(value), 1), 1_000) if value.isdecimal() else 1
