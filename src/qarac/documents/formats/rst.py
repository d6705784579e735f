"""Reads reStructuredText, including Sphinx's. No directive may read another file or a URL."""

import re
import textwrap
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from qarac.documents.builder import Builder, Piece, numbered_lines
from qarac.documents.cells import MergedCell, spread
from qarac.documents.characters import decode
from qarac.documents.document import DEEPEST_LEVEL, Document, Kind, Place
from qarac.documents.formats import notation
from qarac.documents.grid import GridRow
from qarac.documents.limits import check_depth
from qarac.errors import UnreadableError

_MAX_LINE_CHARS = 100_000
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "halt_level": 5,
    "report_level": 5,
    "line_length_limit": _MAX_LINE_CHARS,
    "syntax_highlight": "none",
}
_ROLE = re.compile(r":[\w:.+-]+:`[~!]?(.*?)(?:\s<[^<>]*>)?`", re.DOTALL)
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:.+-]+?) ?::(.*)((?:\n[ \t]+:[\w-]+:(?!`).*)*)")
_CODE_DIRECTIVES = {"code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "math"}
_SILENT_DIRECTIVES = {
    *("include", "literalinclude", "raw", "image", "toctree", "index", "highlight", "meta"),
    *("module", "currentmodule", "automodule", "autosummary", "testsetup", "csv-table"),
}


def read(data: bytes) -> Document:
    text = decode(data)
    if max(map(len, text.split("\n"))) > _MAX_LINE_CHARS:
        raise UnreadableError(f"too large: a line of over {_MAX_LINE_CHARS:,} characters")
    walker = _Walker()
    walker.add_source(text, offset=0, depth=0)
    return walker.builder.build()


class _Walker:
    """Adds docutils nodes to a builder. `offset` counts the file's lines above the parsed source."""

    def __init__(self) -> None:
        self.builder = Builder()
        self._substitutions: dict[str, str] = {}
        self._settings = frontend.get_default_settings(Parser)
        vars(self._settings).update(_SETTINGS)

    def add_source(self, source: str, offset: int, depth: int) -> None:
        tree = utils.new_document("", self._settings)
        Parser().parse(re.sub("[\x1c-\x1e\x85\u2028\u2029]", " ", source), tree)
        for name, definition in tree.substitution_defs.items():
            if "date::" not in definition.rawsource:
                self._substitutions[name] = "".join(map(self._text, definition.children))
        self._add(tree, offset, depth)

    def _add(self, node: nodes.Node, offset: int, depth: int) -> None:
        check_depth(depth)
        line = offset + _line(node)
        match node:
            case nodes.system_message():
                if source := node.next_node(nodes.literal_block):
                    self._add_directive(source.astext(), offset + node.get("line", 1), depth)
            case nodes.Invisible() | nodes.label():
                pass
            case nodes.image():
                self.builder.prose(self._text(node), Place(line=line))
            case nodes.title() | nodes.rubric():
                in_section = isinstance(node.parent, nodes.section)
                place = Place(line=line - in_section)  # docutils gives the underline's line.
                level = depth - 1 if in_section else DEEPEST_LEVEL
                self.builder.heading(self._text(node), place, level=level, is_title=in_section)
            case nodes.FixedTextElement():
                self.builder.code(node.astext(), Place(line=line))
            case nodes.field():
                name, body = node.children
                text = f"{self._text(name)}: {self._text(body)}"
                self.builder.paragraph(numbered_lines(text, Place(line=line)))
            case nodes.term() | nodes.option_group():
                term = Piece(self._text(node), Place(line=line))
                self.builder.paragraph([term], Kind.TERM)
            case nodes.definition() | nodes.description():
                with self.builder.indented():
                    for child in node.children:
                        self._add(child, offset, depth + 1)
            case nodes.TextElement():
                opens_item = isinstance(node.parent, nodes.list_item) and node.parent[0] is node
                kind = Kind.ITEM if opens_item else Kind.PROSE
                self.builder.lines(numbered_lines(self._text(node), Place(line=line)), kind)
            case nodes.tgroup():
                head = node.first_child_matching_class(nodes.thead)
                header_rows = None if head is None else len(node.children[head].children)
                self.builder.table(self._rows(node, offset), header_rows=header_rows)
            case _:
                for child in node.children:
                    self._add(child, offset, depth + 1)

    def _add_directive(self, source: str, line: int, depth: int) -> None:
        """Read the content of a directive that docutils rejected, as it does all of Sphinx's."""
        directive = _DIRECTIVE.match(source)
        if directive is None:
            self.builder.code(source, Place(line=line))
            return
        name, argument = directive[1].removeprefix("py:"), directive[2].strip()
        body = textwrap.dedent(source[directive.end() :])
        body_line = line + directive[0].count("\n")
        if name in _CODE_DIRECTIVES:
            self.builder.code(body, Place(line=body_line))
        elif name not in _SILENT_DIRECTIVES:
            if name.startswith("version") or name == "deprecated":
                argument = f"{name.removeprefix('version').capitalize()} in version {argument}"
            self.builder.prose(_ROLE.sub(r"\1", argument), Place(line=line))
            with self.builder.indented():
                self.add_source(body, body_line - 1, depth + 1)

    def _rows(self, table: nodes.tgroup, offset: int) -> Iterator[GridRow]:
        rows = [row for part in table.children for row in part.children]
        cells = (
            [
                MergedCell(self._text(e), e.get("morerows", 0) + 1, e.get("morecols", 0) + 1)
                for e in row.children
                if isinstance(e, nodes.entry)
            ]
            for row in rows
        )
        for number, (row, texts) in enumerate(zip(rows, spread(cells), strict=True), 1):
            first = row.next_node(nodes.paragraph) or row
            yield GridRow(texts, Place(line=offset + _line(first), row=number))

    def _text(self, node: nodes.Node, before: str = "") -> str:
        match node:
            case nodes.Text():
                return str(node.astext())
            case nodes.problematic():
                return _ROLE.sub(r"\1", node.astext())
            case nodes.substitution_reference():
                return self._substitutions.get(node["refname"]) or str(node.astext())
            case nodes.system_message() | nodes.Invisible():
                return ""
            case nodes.superscript():
                return notation.superscript(before, node.astext())
            case nodes.subscript():
                return notation.subscript(before, node.astext())
            case nodes.footnote_reference() | nodes.citation_reference():
                return f"[{node.astext() or node.get('refname', '*')}]"
            case nodes.image():
                return notation.description(node.get("alt", ""))
            case nodes.option_group():
                return str(node.astext())
            case _:
                parts = [""]
                for child in node.children:
                    parts.append(self._text(child, parts[-1] or "".join(parts[-2:])))
                return ("" if isinstance(node, nodes.TextElement) else "\n").join(parts[1:])


def _line(node: nodes.Node) -> int:
    while not node.line and node.parent is not None:
        node = node.parent
    return node.line or 1
