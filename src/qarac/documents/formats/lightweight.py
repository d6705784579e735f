"""The skeleton of a reader for markup that is written line by line, as Org and AsciiDoc are."""

import re
import textwrap
from abc import ABC, abstractmethod

from qarac.documents.builder import Builder, Piece, numbered_lines
from qarac.documents.characters import decode
from qarac.documents.document import Document, Kind, Place


class LineReader(ABC):
    """Gathers lines into paragraphs. A subclass says what each line means, and removes inline markup.

    Attributes:
        number: The number of the last line that was taken.
        included: The files that the text asks to include. They are never opened.
    """

    def __init__(self, data: bytes) -> None:
        self.builder = Builder()
        self.number = 0
        self.included: list[str] = []
        self._lines = [line.rstrip() for line in decode(data).split("\n")]
        self._paragraph: list[str] = []
        self._start, self._kind, self._label = Place(), Kind.PROSE, ""

    @abstractmethod
    def add_line(self, line: str) -> None:
        """Interpret a line, and take any further lines that belong to it."""

    @abstractmethod
    def plain(self, text: str) -> str:
        """Return the text without its inline markup, but with its line breaks."""

    def read(self) -> Document:
        while self.number < len(self._lines):
            self.add_line(self.take())
        self.flush()
        self.builder.omit("included text", "file", self.included)
        return self.builder.build()

    @property
    def place(self) -> Place:
        return Place(line=self.number)

    @property
    def in_paragraph(self) -> bool:
        return bool(self._paragraph)

    def peek(self) -> str:
        return self._lines[self.number] if self.number < len(self._lines) else ""

    def take(self) -> str:
        line = self.peek()
        self.number += 1
        return line

    def take_while(self, pattern: str) -> list[str]:
        """Take the following lines that start with a match of `pattern`."""
        start, matches = self.number, re.compile(pattern).match
        while self.number < len(self._lines) and matches(self.peek()):
            self.number += 1
        return self._lines[start : self.number]

    def take_block(self, closing: str) -> list[str]:
        """Take the lines up to one that is `closing`, in any letter case, and pass over that."""
        lines = self.take_while(rf"(?i)(?!\s*{re.escape(closing)}$)")
        self.take()
        return lines

    def text(self, line: str, kind: Kind | None = None, label: str = "") -> None:
        """Continue the paragraph, or start one of the given kind after a label such as "3. "."""
        if kind or not self._paragraph:
            self.flush()
            self._start, self._kind, self._label = self.place, kind or Kind.PROSE, label
        self._paragraph.append(line.strip())

    def flush(self) -> None:
        if self._paragraph:
            text = self._label + self.plain("\n".join(self._paragraph))
            self.builder.lines(numbered_lines(text, self._start), self._kind)
            self._paragraph = []

    def heading(self, text: str, level: int, *, is_title: bool = False) -> None:
        self.flush()
        self.builder.indent = 0
        self.builder.heading(self.plain(text), self.place, level=level, is_title=is_title)

    def term(self, text: str, indent: int) -> None:
        """Add a term, and indent what follows as its description."""
        self.flush()
        self.builder.indent = indent
        self.builder.paragraph([Piece(self.plain(text), self.place)], Kind.TERM)
        self.builder.indent += 1

    def field(self, name: str, value: str) -> None:
        self.flush()
        if value:
            self.builder.row(f"{name}: {self.plain(value)}", self.place)

    def code(self, first: int, lines: list[str]) -> None:
        self.flush()
        self.builder.code(textwrap.dedent("\n".join(lines)), Place(line=first))
