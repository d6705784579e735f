"""Reads plain text. It is kept verbatim, apart from a terminal's colour and cursor codes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby

from qarac.documents.builder import Builder
from qarac.documents.characters import decode, tidy
from qarac.documents.document import Block, Document, Kind, Place, Sentence
from qarac.documents.entries import BULLET, entries, finished, unfinished
from qarac.text.sentences import capped, paragraph_spans, sentence_spans

_RULE = re.compile(r"\s*([-=~_*#])\1{2,}\s*")
_BULLET_SIGN = re.compile(r"\s*[-*+–•◦▪‣●]\s+(?=\S)")
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;]*[mK]")  # Undecoded, many of these pass for binary data.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|\(B)|.\x08")
_MAX_HEADING_CHARS = 100


def read(data: bytes) -> Document:
    text = without_terminal_codes(decode(_COLOUR_CODE.sub(b"", data)))
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    blocks: list[Block] = []
    heading = title = None
    level = 1
    for kind, numbers in _blocks(lines):
        start, end = starts[numbers.start], starts[numbers.stop] - 1
        if kind is Kind.HEADING:
            heading = tidy(text[start:end])
            title = title if blocks else heading
            level = 1 if not blocks else 2 if lines[numbers.stop].lstrip().startswith("=") else 3
            spans = list(capped(text, start, end))
        else:
            if bullet := _BULLET_SIGN.match(text, start, end):
                start, kind = bullet.end(), Kind.ITEM
            within = sentence_spans(text[start:end])
            spans = [(start + left, start + right) for left, right in within]
        sentences = tuple(
            Sentence(left, right, Place(line=bisect_right(starts, left), heading=heading))
            for left, right in spans
        )
        blocks.append(Block(kind, sentences, level, _indent(lines[numbers[-1]])))
    return Document(text, tuple(blocks), title)


def read_code(data: bytes) -> Document:
    """Read source code, as listings that end at its blank lines."""
    builder, text = Builder(), decode(data)
    line, position = 1, 0
    for start, end in paragraph_spans(text):
        start = text.rfind("\n", 0, start) + 1
        line, position = line + text.count("\n", position, start), start
        builder.code(text[start:end], Place(line=line))
    return builder.build()


def without_terminal_codes(text: str) -> str:
    """Remove escape sequences, and the characters that a backspace strikes over."""
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text or "\b" in text else text


def _blocks(lines: list[str]) -> Iterator[tuple[Kind, range]]:
    """Yield each block's kind and range of lines. Blank lines and horizontal rules separate blocks."""
    stop = 0
    for has_text, group in groupby(lines, lambda line: bool(line.strip()) and not _is_rule(line)):
        paragraph = list(group)
        start, stop = stop, stop + len(paragraph)
        if not has_text:
            continue
        if len(paragraph) == 1 and _is_heading(paragraph[0].strip(), lines[stop : stop + 1]):
            yield Kind.HEADING, range(start, stop)
        else:
            if is_term := _hangs(paragraph):
                yield Kind.PROSE, range(start, start := start + 1)
            for entry in entries(paragraph[is_term:]):
                yield Kind.PROSE, range(start + entry.start, start + entry.stop)


def _indent(line: str) -> int:
    spaced = line.expandtabs()
    return len(spaced) - len(spaced.lstrip())


def _hangs(paragraph: list[str]) -> bool:
    """Return whether the first line is short, and the rest is indented under it, as in a man page."""
    first, *rest = paragraph
    if not rest or BULLET.match(first) or unfinished(first):
        return False
    return _indent(rest[0]) > _indent(first) + 1 and len(first) < 0.6 * len(rest[0])


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def _is_heading(line: str, below: list[str]) -> bool:
    """Return whether a lone short line is a heading: underlined, or in capitals with more to follow."""
    if len(line) > _MAX_HEADING_CHARS or finished(line) or not below:
        return False
    return _is_rule(below[0]) or (line.isupper() and ":" not in line)
