"""Reads AsciiDoc. No other file is included, and the text under every condition is read."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from qarac.documents.cells import MergedCell, rewritten, spread
from qarac.documents.document import Document, Kind, Place
from qarac.documents.formats import asciidoc_inline
from qarac.documents.formats.lightweight import LineReader
from qarac.documents.grid import GridRow

_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*?)(?: \1)?")
_UNDERLINE = re.compile(r"([=~^+-])\1+")
_LISTING = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```(?=\w*$)")
_FRAME = re.compile(r"={4,}|\*{4,}|_{4,}|--|'{3,}|<<<")
_ATTRIBUTE = re.compile(r":(!?[\w-]+!?):(?:\s+(.*))?")
_OPTIONS = re.compile(r"\[(?![\d ]).*\]")
_MACRO = re.compile(r"(include|ifn?def|ifeval|endif|image|toc|video|audio)::([^\[]*)\[(.*)\]")
_TERM = re.compile(r"\s*+(\S.{0,300}?)(:{2,4}|;;)(?:\s+(.*))?")
_ITEM = re.compile(r"\s*(?:\*{1,5}|-|(\.{1,5})|(\d+\.|<\d+>))\s+(.*)")
_REFERENCE = re.compile(r"(?<!\\)\{([\w-]+)\}")
_CELL = re.compile(
    r"(?:(?<!\S)(?:(\d{0,3})(?:\.(\d{1,3}))?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|"
)
_COLUMNS = re.compile(r"cols=(?:\"([^\"]*)\"|([^,\]]*))")
_SHOWN_ATTRIBUTES = frozenset(
    {"author", "email", "revdate", "revnumber", "description", "keywords"}
)
_CHARACTERS = {
    "nbsp": " ",
    "sp": " ",
    "empty": "",
    "zwsp": "",
    "deg": "°",
    "plus": "+",
    "amp": "&",
    "lt": "<",
    "gt": ">",
    "vbar": "|",
    "startsb": "[",
    "endsb": "]",
    "backslash": "\\",
    "asterisk": "&#42;",
    "caret": "&#94;",
    "tilde": "&#126;",
    "cpp": "C++",
    "apos": "'",
}
_MAX_ATTRIBUTE_CHARS = 1_000


def read(data: bytes) -> Document:
    return _Reader(data).read()


class _Reader(LineReader):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._attributes = dict(_CHARACTERS)
        self._options = ""
        self._counts: dict[str, int] = {}
        self._is_attached = self._in_open_block = False

    def plain(self, text: str) -> str:
        return asciidoc_inline.plain(self._substituted(text))

    def add_line(self, line: str) -> None:
        if not line or line == "+":
            self.flush()
            self._is_attached |= line == "+"
        elif line.startswith("//") and not line.startswith("////"):
            if self.in_paragraph:
                self.text("")
        elif macro := _MACRO.fullmatch(line):
            self._add_macro(*macro.groups())
        elif _OPTIONS.fullmatch(line) and (not self.in_paragraph or _LISTING.match(self.peek())):
            self._options += line
        elif (attribute := _ATTRIBUTE.fullmatch(line)) and not self.in_paragraph:
            self._define(attribute[1], attribute[2] or "")
        elif re.match(r"\.[^\s.\d]", line) and not self.in_paragraph:
            self.builder.prose(self.plain(line[1:]), self.place)
        else:
            is_attached, self._is_attached = self._is_attached, False
            self._add_content(line, is_attached)
            self._options = ""

    def _add_content(self, line: str, is_attached: bool) -> None:
        """Add a line of a block. An attached block belongs to the term or list item above it."""
        term, item = _TERM.fullmatch(line), _ITEM.fullmatch(line)
        is_nested = is_attached or self._in_open_block or item or line[0].isspace()
        if not (is_nested or self.in_paragraph):
            self.builder.indent, self._counts = 0, {}
        if fence := _LISTING.match(line) if not line.strip("-.+/") or line[0] == "`" else None:
            first, lines = self.number + 1, self.take_block(fence[0])
            self.code(first, [] if line[0] == "/" else lines)
        elif re.fullmatch(r"[|,]={3,}", line):
            self._add_table(line[0], self.number + 1, self.take_block(line))
        elif _FRAME.fullmatch(line):
            self.flush()
            self._in_open_block ^= line == "--"
            self._is_attached = is_attached
        elif not self.in_paragraph and (heading := _HEADING.fullmatch(line)):
            self.heading(heading[2], len(heading[1]), is_title=len(heading[1]) == 1)
        elif not self.in_paragraph and self._is_underlined(line):
            level = "=-~^+".index(self.peek()[0]) + 1
            self.heading(line, level, is_title=level == 1)
            self.take()
        elif item:
            self.text(item[3], Kind.ITEM, self._label_of(item))
        elif term:
            self.term(term[1], (term[2] != "::") + self._in_open_block)
            self._is_attached = not term[3]
            if term[3]:
                self.text(term[3])
        elif not self.in_paragraph and self._is_literal(line, is_attached):
            self.code(self.number, [line, *self.take_while(r"(?!\+$).")])
        else:
            self.text(line)

    def _is_underlined(self, line: str) -> bool:
        below = self.peek()
        return (
            bool(_UNDERLINE.fullmatch(below)) and abs(len(below) - len(line)) <= 1 and below != "--"
        )

    def _is_literal(self, line: str, is_attached: bool) -> bool:
        is_styled = re.search(r"\[(?:source|literal|listing|verse)\b", self._options)
        return bool(is_styled) or (line[0].isspace() and not is_attached)

    def _label_of(self, item: re.Match[str]) -> str:
        """Return an item's number. One that is marked with dots is counted among those of its depth."""
        if not (dots := item[1]):
            return f"{item[2]} " if item[2] else ""
        start = re.search(r"start=(\d{1,9})", self._options)
        self._counts = {outer: count for outer, count in self._counts.items() if outer <= dots}
        self._counts[dots] = int(start[1]) if start else self._counts.get(dots, 0) + 1
        return f"{self._counts[dots]}. "

    def _substituted(self, text: str) -> str:
        return _REFERENCE.sub(lambda name: self._attributes.get(name[1].lower(), name[0]), text)

    def _define(self, name: str, value: str) -> None:
        parts = [value]
        while parts[-1].endswith(" \\"):
            parts[-1:] = parts[-1][:-2], self.take().strip()
        value = self._substituted(" ".join(parts))
        if len(value) <= _MAX_ATTRIBUTE_CHARS:
            self._attributes[name.lower()] = value
        if name in _SHOWN_ATTRIBUTES:
            self.field(name.capitalize(), value)

    def _add_macro(self, name: str, target: str, label: str) -> None:
        if name == "include":
            self.included.append(target)
        if name == "image":
            self.text(f"image:picture[{label}]")
        elif name in ("ifdef", "ifndef") and label:
            self.add_line(label)
        elif self.in_paragraph:
            self.text("")

    def _add_table(self, separator: str, first: int, lines: list[str]) -> None:
        self.flush()
        if separator == "," or re.search(r"format=\"?csv", self._options):
            rows = [(first + index, cells) for index, cells in enumerate(csv.reader(lines))]
        else:
            lined = list(_rows(_cells(first, lines), _column_count(self._options)))
            grid = spread(cells for _, cells in lined)
            rows = [(line, cells) for (line, _), cells in zip(lined, grid, strict=True)]
        is_set_apart = len(lines) > 2 and lines[0] and not lines[1]
        has_header = "noheader" not in self._options and ("header" in self._options or is_set_apart)
        self.builder.table(
            (
                GridRow(
                    [rewritten(cell, lambda text: self.plain(text.strip())) for cell in cells],
                    Place(line=line, row=row),
                )
                for row, (line, cells) in enumerate(rows, 1)
            ),
            header_rows=1 if has_header else None,
        )


def _column_count(options: str) -> int:
    """Return how many columns the option `cols` declares, or 0 without it."""
    if not (declared := _COLUMNS.search(options)):
        return 0
    columns = re.split("[,;]", declared[1] or declared[2] or "")
    if len(columns) == 1 and columns[0].isdecimal():
        return int(columns[0])
    repeats = (re.match(r"\s*(\d+)\*", column) for column in columns)
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)


def _cells(line: int, lines: list[str]) -> list[tuple[int, MergedCell]]:
    """Return each cell of a table with its line."""
    text, cells, position = "\n".join("" if row.startswith("//") else row for row in lines), [], 0
    bars = list(_CELL.finditer(text))
    for bar, end in zip(bars, [*(bar.start() for bar in bars[1:]), len(text)], strict=False):
        line, position = line + text.count("\n", position, bar.start()), bar.start()
        content, count = text[bar.end() : end].replace("\\|", "|"), max(int(bar[1] or 1), 1)
        width, times = (1, count) if bar[3] == "*" else (count, 1)
        cells += [(line, MergedCell(content, max(int(bar[2] or 1), 1), width))] * times
    return cells


def _rows(
    cells: list[tuple[int, MergedCell]], columns: int
) -> Iterator[tuple[int, list[MergedCell]]]:
    """Deal cells into rows, which need not follow the lines. By default the first line sets the width."""
    columns = columns or sum(cell.width for line, cell in cells if line == cells[0][0])
    filled: Counter[int] = Counter()
    row: list[MergedCell] = []
    number = first = 0
    for line, cell in cells:
        first = first if row else line
        row.append(cell)
        filled.update(dict.fromkeys(range(number, number + cell.height), cell.width))
        if filled[number] >= columns:
            yield first, row
            row, number = [], number + 1
    if row:
        yield first, row
