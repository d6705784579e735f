"""Reads Org. No source block is run, and no other file is included."""

import re
from html.entities import html5

from qarac.documents.document import Document, Kind, Place
from qarac.documents.formats import notation
from qarac.documents.formats.lightweight import LineReader
from qarac.documents.grid import GridRow

_HEADING = re.compile(r"(\*+) +(.*?)(?:(?<=\s):([\w@#%:]+):)?")
_BLOCK = re.compile(r"(?i)\s*#\+begin_(src|example|export|comment)\b.*")
_KEYWORD = re.compile(r"\s*#\+(\w+):?\s*(.*)")
_PROPERTY = re.compile(r"\s*:([\w+-]+):(?:\s+(.*))?")
_ITEM = re.compile(r"(\s*)(?:[-+*]|(\d{1,9})([.)]))\s+(?:\[@(\d{1,9})\]\s*)?(.*)")
_SILENT = re.compile(r"\s*(?:#(?: .*)?|-{5,})?")
_FIXED_WIDTH = r"\s*:(?: |$)"
_COOKIES = re.compile(r"[|\s]*+(?:<[lrc]?\d*>[|\s]*+)+")
_SHOWN_KEYWORDS = frozenset({"author", "date", "email", "subtitle", "description", "keywords"})
_INLINE = re.compile(
    r"\[\[(?P<target>[^\[\]]+)\](?:\[(?P<label>[^\[\]]+)\])?\]"
    r"|\[fn:(?P<note>[\w-]*)(?::(?P<aside>[^\[\]]*))?\]"
    r"|(?<![^\s({'\"-])(?P<sign>[*/_=~])(?P<marked>\S|\S.{0,500}?\S)(?P=sign)(?![^\s.,;:!?'\")}\[-])"
    r"|(?<=\S)(?P<script>[_^])\{(?P<scripted>[^{}]*)\}"
    r"|(?<![A-Za-z:\\])\\(?P<entity>[A-Za-z]+)(?:\{\}|(?![\w\\]))"
    r"|<<(?!<)[^<>\n]+>>|\\\\(?=\n|\Z)",
    re.DOTALL,
)


def read(data: bytes) -> Document:
    return _Reader(data).read()


class _Reader(LineReader):
    _term_column: int | None = None

    def add_line(self, line: str) -> None:
        column = len(line) - len(line.lstrip())
        if line and self._term_column is not None and column <= self._term_column:
            self.flush()
            self.builder.indent, self._term_column = 0, None
        if _SILENT.fullmatch(line):
            self.flush()
        elif heading := _HEADING.fullmatch(line):
            self._add_heading(len(heading[1]), heading[2], heading[3] or "")
        elif block := _BLOCK.fullmatch(line):
            first, lines = self.number + 1, self.take_block(f"#+end_{block[1]}")
            if block[1].lower() != "comment":
                self.code(first, [re.sub(r"^(\s*),(?=\*|#\+)", r"\1", line) for line in lines])
        elif keyword := _KEYWORD.fullmatch(line):
            self._add_keyword(keyword[1].lower(), keyword[2])
        elif re.match(_FIXED_WIDTH, line):
            first, lines = self.number, [line, *self.take_while(_FIXED_WIDTH)]
            self.code(first, [line.lstrip()[2:] for line in lines])
        elif field := _PROPERTY.fullmatch(line):
            self.field(field[1], field[2])
        elif line.lstrip().startswith("|"):
            self._add_table(self.number, [line, *self.take_while(r"\s*\|")])
        elif item := _ITEM.fullmatch(line):
            self._add_item(item)
        else:
            self.text(line, Kind.PROSE if line.startswith("[fn:") else None)

    def plain(self, text: str) -> str:
        return _INLINE.sub(self._shown, text)

    def _shown(self, markup: re.Match[str]) -> str:
        if markup["target"]:
            return self.plain(markup["label"] or "") or markup["target"].removeprefix("*")
        if markup["note"] is not None:
            return (
                f" ({self.plain(markup['aside'].strip())})"
                if markup["aside"]
                else f"[{markup['note']}]"
            )
        if markup["sign"]:
            return markup["marked"] if markup["sign"] in "=~" else self.plain(markup["marked"])
        if markup["script"]:
            write = notation.superscript if markup["script"] == "^" else notation.subscript
            return write(notation.text_before(markup), self.plain(markup["scripted"]))
        return html5.get(f"{markup['entity']};", markup[0]) if markup["entity"] else ""

    def _add_heading(self, level: int, text: str, tags: str) -> None:
        if text.partition(" ")[0] == "COMMENT":
            self.take_while(rf"(?!\*{{1,{level}}} )")
        else:
            self.heading(text, level + 1)
            self.field("Tags", tags.replace(":", ", "))

    def _add_keyword(self, name: str, value: str) -> None:
        self.flush()
        if name == "title":
            self.builder.title = self.builder.title or self.plain(value)
            self.heading(value, 1)
        elif name == "caption":
            self.builder.prose(self.plain(value), self.place)
        elif name == "include":
            self.included += [value.strip('"').partition('"')[0]]
        elif name in _SHOWN_KEYWORDS:
            self.field(name.capitalize(), value)

    def _add_item(self, item: re.Match[str]) -> None:
        indent, number, sign, counter, text = item.groups()
        term, is_term, description = f"{text} ".partition(" :: ")
        if is_term and not number:
            self.term(term, len(indent))
            self._term_column = len(indent) if self._term_column is None else self._term_column
            self.text(description)
        else:
            self.text(text, Kind.ITEM, f"{counter or number}{sign} " if number else "")

    def _add_table(self, first: int, lines: list[str]) -> None:
        """Add a table. A single row above its first inner rule is its header."""
        self.flush()
        rows: list[GridRow] = []
        rules = []
        for number, line in enumerate(map(str.strip, lines), first):
            if line.startswith("|-"):
                rules.append(len(rows))
            elif not _COOKIES.fullmatch(line):
                cells = [self.plain(cell.strip()) for cell in line[1:].removesuffix("|").split("|")]
                rows.append(GridRow(cells, Place(line=number, row=len(rows) + 1)))
        inner = next((rule for rule in rules if 0 < rule < len(rows)), None)
        self.builder.table(rows, header_rows=inner if inner == 1 else None)
