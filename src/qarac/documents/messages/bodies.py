"""Turns a message's body, plain or HTML, into lines that know how deeply they are quoted."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from qarac.documents.builder import NOWHERE, Builder, Piece
from qarac.documents.characters import decode
from qarac.documents.document import DEEPEST_LEVEL, Kind, Place
from qarac.documents.formats.html import add_fragment
from qarac.documents.grid import GridRow
from qarac.errors import UnreadableError

_LEVELS_ABOVE_BODY = 2  # The headings of the message, and of a message that it quotes.
_MIN_COMPLETE_SHARE = 0.5

# Mail that names the first charset is usually written in the second, which extends it.
_SUPERSETS = {
    "iso-8859-1": "cp1252",
    "latin1": "cp1252",
    "iso-8859-9": "cp1254",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
}
_MARKS = re.compile(r"(?:> ?)*")
_QUANTITY = re.compile(r"=|[-−.$£€]?\d")
_BLOCKQUOTE = re.compile(r"(?i)<(/?)blockquote\b[^<>]*>")
_OPEN, _CLOSE = "\x0e", "\x0f"  # They pass through the HTML reader, and `tidy` removes them.


class Line(NamedTuple):
    """A line of prose, or a blank one between paragraphs.

    Attributes:
        depth: 0 for the sender's own words, 1 for what they quote, and so on.
        add: Set if this is a whole table, heading, list item or listing, which it adds to a document.
    """

    text: str
    depth: int = 0
    add: Callable[[Builder], None] | None = None


def decode_as(data: bytes, charset: str | None) -> str:
    """Decode text whose charset may be wrong or missing. What is valid UTF-8 hardly ever is by chance."""
    declared = _SUPERSETS.get(charset or "", charset or "ascii")
    is_narrow = not data.isascii() and b"\0" not in data
    for encoding in ("utf-8", declared) if is_narrow else (declared,):
        with suppress(LookupError, ValueError):
            return data.decode(encoding)
    with suppress(UnreadableError):
        return decode(data)
    return data.decode("cp1252", errors="replace")


def plain_lines(text: str, *, is_flowed: bool = False, deletes_space: bool = False) -> list[Line]:
    """Split plain text into lines without their ">" marks. The options are those of RFC 3676."""
    lines: list[Line] = []
    for is_marked, group in groupby(re.split(r"\r\n?|\n", text), lambda line: line[:1] == ">"):
        if is_marked:
            is_introduced = any(line.text.rstrip().endswith("wrote:") for line in lines[-2:])
            lines += _unmarked(list(group), is_introduced or is_flowed)
        else:
            lines += [Line(line.removeprefix(" " * is_flowed)) for line in group]
    return list(_unflowed(lines, deletes_space)) if is_flowed else lines


def html_lines(markup: str) -> list[Line]:
    recorder = _Recorder()
    marked = _BLOCKQUOTE.sub(lambda tag: f"{tag[0]}<p>{_CLOSE if tag[1] else _OPEN}</p>", markup)
    add_fragment(recorder, marked)
    return recorder.recorded


def richest(alternatives: Sequence[list[Line]]) -> list[Line]:
    """Choose the version of a body with the most structure, or else the first, unless it is a stub."""
    sizes = [sum(len(line.text.split()) for line in lines) for lines in alternatives]
    complete = [
        lines
        for lines, size in zip(alternatives, sizes, strict=True)
        if size >= _MIN_COMPLETE_SHARE * max(sizes)
    ]
    return max(complete, key=_structure, default=[])


def _structure(lines: Sequence[Line]) -> int:
    return sum(line.add is not None or "^" in line.text for line in lines)


def _unmarked(lines: Sequence[str], is_quote: bool) -> Iterator[Line]:
    """Strip a run of lines of their marks. In ">5 kg" it is a mark only if the run is quoted so deeply."""
    marks = [match[0] for line in lines if (match := _MARKS.match(line))]
    certain = (
        mark.count(">")
        for line, mark in zip(lines, marks, strict=True)
        if not _QUANTITY.match(line, len(mark))
    )
    deepest = max(certain, default=int(is_quote))
    for line, mark in zip(lines, marks, strict=True):
        if mark.count(">") > deepest:
            mark = mark[: mark.rindex(">")]
        yield Line(line[len(mark) :], mark.count(">"))


def _unflowed(lines: Iterable[Line], deletes_space: bool) -> Iterator[Line]:
    """Join each line that ends in a space to the next one at its depth."""
    for depth, group in groupby(lines, lambda line: line.depth):
        parts = []
        for line in group:
            flows = line.text.endswith(" ") and line.text.strip() not in ("", "--")
            parts.append(line.text[:-1] if flows and deletes_space else line.text)
            if not flows:
                yield Line("".join(parts), depth)
                parts = []
        if parts:
            yield Line("".join(parts), depth)


class _Recorder(Builder):
    """Keeps what the HTML reader finds as lines, so that it can be sorted by who wrote it."""

    def __init__(self) -> None:
        super().__init__()
        self.recorded: list[Line] = []
        self._depth = 0

    def lines(self, pieces: Iterable[Piece], kind: Kind = Kind.PROSE) -> None:
        texts = [piece.text for piece in pieces]
        if texts in ([_OPEN], [_CLOSE]):
            self._depth = max(0, self._depth + (1 if texts == [_OPEN] else -1))
        elif kind is not Kind.PROSE:
            super().lines((Piece(text, NOWHERE) for text in texts), kind)
        elif texts:
            lines = plain_lines("\n".join([*texts, ""]))
            self.recorded += [Line(line.text, self._depth + line.depth) for line in lines]

    def paragraph(self, pieces: Iterable[Piece], kind: Kind = Kind.PROSE) -> None:
        text = " ".join(piece.text for piece in pieces)
        self._keep(text, lambda builder: builder.paragraph([Piece(text, NOWHERE)], kind))

    def heading(
        self,
        text: str,
        place: Place = NOWHERE,
        *,
        level: int = DEEPEST_LEVEL,
        is_title: bool = False,
    ) -> None:
        self._keep(text, lambda builder: builder.heading(text, level=level + _LEVELS_ABOVE_BODY))

    def code(self, text: str, place: Place = NOWHERE) -> None:
        listing = text.replace(_OPEN, "").replace(_CLOSE, "")
        self._keep(listing, lambda builder: builder.code(listing))

    def table(self, rows: Iterable[GridRow], **options: Any) -> None:
        grid = list(rows)
        text = " ".join(str(cell) for row in grid for cell in row.cells)
        self._keep(text, lambda builder: builder.table(grid, **options))

    def _keep(self, text: str, add: Callable[[Builder], None]) -> None:
        if text.strip():
            self.recorded.append(Line(text, self._depth, add))
