"""Plain text, kept verbatim so that a document's offsets are the file's."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby

from qarac.documents.characters import decode, tidy
from qarac.documents.document import Block, Document, Kind, Place, Sentence
from qarac.documents.entries import entries, finished
from qarac.documents.sentences import capped, sentence_spans

_RULE = re.compile(r"\s*([-=~_*#])\1{2,}\s*")
_BULLET_SIGN = re.compile(r"\s*[-*+–•◦▪‣●]\s+(?=\S)")
_LONGEST_HEADING = 100


def read(data: bytes) -> Document:
    text = decode(data)
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    blocks: list[Block] = []
    heading = title = None
    for kind, numbers in _blocks(lines):
        start, end = starts[numbers.start], starts[numbers.stop] - 1
        if kind is Kind.HEADING:
            heading = tidy(text[start:end])
            title = title if blocks else heading
            spans = list(capped(text, start, end))
        else:
            if bullet := _BULLET_SIGN.match(text, start, end):
                start = bullet.end()
            spans = [
                (start + left, start + right) for left, right in sentence_spans(text[start:end])
            ]
        sentences = tuple(
            Sentence(left, right, Place(line=bisect_right(starts, left), heading=heading))
            for left, right in spans
        )
        blocks.append(Block(kind, sentences))
    return Document(text, tuple(blocks), title)


def _blocks(lines: list[str]) -> Iterator[tuple[Kind, range]]:
    """Each block as a range of lines. Blank lines and rules part them."""
    stop = 0
    for has_text, group in groupby(lines, lambda line: bool(line.strip()) and not _is_rule(line)):
        paragraph = list(group)
        start, stop = stop, stop + len(paragraph)
        if not has_text:
            continue
        if len(paragraph) == 1 and _is_heading(paragraph[0].strip(), lines[stop : stop + 1]):
            yield Kind.HEADING, range(start, stop)
        else:
            for entry in entries(paragraph):
                yield Kind.PROSE, range(start + entry.start, start + entry.stop)


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def _is_heading(line: str, below: list[str]) -> bool:
    """A short line on its own that is underlined, or in capitals with more to follow."""
    if len(line) > _LONGEST_HEADING or finished(line) or not below:
        return False
    return _is_rule(below[0]) or (line.isupper() and ":" not in line)
