"""Finds the headings, paragraphs, lists, listings and tables in LaTeX's tokens."""

from dataclasses import dataclass

from qarac.documents.builder import Builder, Piece
from qarac.documents.characters import decode
from qarac.documents.document import Document, Kind, Place
from qarac.documents.formats.latex.inline import Printer
from qarac.documents.formats.latex.tables import rows
from qarac.documents.formats.latex.tokens import Token, Tokens, expanded
from qarac.documents.limits import check_depth

_SECTIONS = "part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"
_LEVELS = {name: level for level, name in enumerate(_SECTIONS, 2)} | {"frametitle": 7, "title": 1}
_FIELDS = frozenset(
    {
        "author",
        "date",
        "subtitle",
        "institute",
        "address",
        "email",
        "phone",
        "signature",
        "keywords",
    }
)
_LISTS = frozenset({"itemize", "enumerate", "description"})
_TABLES = {"tabular": 1, "longtable": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2}
_FORMULAS = frozenset(
    {"equation", "align", "eqnarray", "gather", "multline", "displaymath", "math"}
)
_DRAWINGS = frozenset({"tikzpicture", "picture", "pspicture"})
_SETUP_ARGUMENTS = {
    "minipage": 1,
    "thebibliography": 1,
    "multicols": 1,
    "subfigure": 1,
    "column": 1,
}


def read(data: bytes) -> Document:
    return _Reader(decode(data)).read()


@dataclass
class _List:
    name: str
    indent: int
    count: int = 0


class _Reader:
    def __init__(self, source: str) -> None:
        content = list(expanded(source))
        signs = [token.sign for token in content]
        self._in_preamble = r"\documentclass" in signs and "document" in signs
        self._tokens, self._printer, self._builder = Tokens(content), Printer(), Builder()
        self._lines: list[tuple[int, list[str]]] = []
        self._kind = Kind.PROSE
        self._lists: list[_List] = []
        self._included: list[str] = []
        self._drawings: list[int] = []

    def read(self) -> Document:
        for token in self._tokens:
            self._add(token)
        self._flush()
        self._builder.omit("included text", "file", self._included)
        self._builder.omit("drawings", "line", self._drawings)
        self._builder.omit("what is defined elsewhere", "command", list(self._printer.unknown))
        return self._builder.build()

    def _add(self, token: Token) -> None:
        name, place = token.sign[1:] if token.sign.startswith("\\") else "", Place(line=token.line)
        if name in _LEVELS:
            text = self._own_block()
            self._builder.heading(text, place, level=_LEVELS[name])
            if name == "title":
                self._builder.title = text
        elif name in _FIELDS:
            if text := self._own_block().strip():
                self._builder.row(f"{name.capitalize()}: {text}", place)
        elif name in ("input", "include", "subfile", "lstinputlisting", "verbatiminput"):
            self._tokens.option()
            self._included.append(self._tokens.name())
        elif name == "begin":
            self._begin(self._tokens.name(), token.line)
        elif self._in_preamble:
            return
        elif name == "end":
            self._end(self._tokens.name())
        elif name == "par":
            self._flush()
            self._printer.in_math = False
        elif name == "caption":
            self._builder.prose(self._own_block(), place)
        elif name == "item":
            self._item(token)
        elif token.form == "listing":
            self._flush()
            first, _, rest = token.text.partition("\n")
            is_below = not first.strip()
            self._builder.code(rest if is_below else token.text, Place(line=token.line + is_below))
        else:
            if name == "bibitem":
                self._flush()
            before = "".join(self._lines[-1][1][-5:]) if self._lines else ""
            self._write(self._printer.printed(token, self._tokens, before), token.line)

    def _own_block(self) -> str:
        """End the paragraph, and return the argument of a command that stands apart from it."""
        self._flush()
        self._tokens.option()
        return self._printer.text(self._tokens.argument())

    def _write(self, text: str, line: int) -> None:
        """Add to the paragraph. A new line of it starts only after a space, so that no word is split."""
        if not text:
            return
        if not self._lines or (line > self._lines[-1][0] and self._lines[-1][1][-1][-1].isspace()):
            self._lines.append((line, []))
        self._lines[-1][1].append(text)

    def _flush(self) -> None:
        pieces = [Piece("".join(parts), Place(line=line)) for line, parts in self._lines]
        if any(piece.text.strip() for piece in pieces):
            self._builder.paragraph(pieces, self._kind)
            self._kind = Kind.PROSE
        self._lines = []
        for number, text, line in self._printer.footnotes:
            self._builder.prose(f"[{number}] {text}", Place(line=line))
        self._printer.footnotes.clear()

    def _begin(self, name: str, line: int) -> None:
        self._in_preamble &= name != "document"
        if self._in_preamble:
            return
        if name.rstrip("*") in _FORMULAS:
            self._printer.in_math = True
        if self._printer.in_math:
            self._tokens.skip(name == "array")
            self._write(" ", line)
            return
        self._flush()
        self._tokens.skip(_TABLES.get(name) or _SETUP_ARGUMENTS.get(name, 0))
        option = self._tokens.option()
        if name in _LISTS:
            self._lists.append(_List(name, self._builder.indent))
            check_depth(len(self._lists))
        elif name in _TABLES:
            self._builder.table(rows(self._body(), self._printer))
        elif name in _DRAWINGS:
            self._body()
            self._drawings.append(line)
        elif name == "abstract":
            self._builder.heading("Abstract", Place(line=line), level=_LEVELS["section"])
        elif name == "frame" and self._tokens.peek() == "{":
            self._add(Token(r"\frametitle", line))
        elif option and name.rstrip("*") in ("theorem", "lemma", "definition", "example", "proof"):
            self._builder.prose(self._printer.text(option), Place(line=line))

    def _end(self, name: str) -> None:
        if self._printer.in_math:
            self._printer.in_math = name.rstrip("*") not in _FORMULAS
            self._write(" ", 0)
            return
        self._flush()
        if name in _LISTS and self._lists:
            self._builder.indent = self._lists.pop().indent
        elif name == "document":
            self._tokens.clear()

    def _body(self) -> list[Token]:
        body = self._tokens.until(r"\end", r"\begin")
        self._tokens.name()
        return body

    def _item(self, token: Token) -> None:
        self._flush()
        items = self._lists[-1] if self._lists else _List("itemize", self._builder.indent)
        label = self._printer.text(self._tokens.option() or [])
        if items.name == "description":
            self._builder.indent = items.indent
            self._builder.paragraph([Piece(label, Place(line=token.line))], Kind.TERM)
            self._builder.indent += 1
            return
        if items.name == "enumerate" and not label:
            items.count += 1
            label = f"{items.count}."
        self._kind = Kind.ITEM
        self._write(f"{label} ", token.line)
