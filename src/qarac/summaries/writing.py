"""New sentences from a writer, a piece of the source at a time."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from qarac.summaries.lines import Line
from qarac.text.sentences import sentence_spans

_WHOLE = re.compile(r"[.!?。！？][\"'”’)]*$")


class Writer(Protocol):
    """An encoder-decoder, such as `qarac.lab.modules.writer.Seq2SeqWriter`."""

    @property
    def limit(self) -> int:
        """The most tokens that it reads at once."""

    def count(self, text: str) -> int:
        """Return the number of tokens in a text."""

    def write(self, text: str) -> str:
        """Return the summary of a text that is within the limit."""


def pieces(lines: Sequence[Line], writer: Writer) -> Iterator[list[Line]]:
    """Split the lines into runs of about equal size that the writer can read whole. None is left out."""
    sizes = [writer.count(f" {line.text}") for line in lines]
    target = sum(sizes) / math.ceil(sum(sizes) / writer.limit)
    piece: list[Line] = []
    filled = 0
    for line, size in zip(lines, sizes, strict=True):
        if piece and (filled >= target or filled + size > writer.limit):
            yield piece
            piece, filled = [], 0
        piece.append(line)
        filled += size
    yield piece


def written(piece: Sequence[Line], writer: Writer) -> list[str]:
    """Return the writer's sentences, without a last one that it broke off."""
    text = writer.write(" ".join(line.text for line in piece))
    sentences = [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]
    is_cut = len(sentences) > 1 and not _WHOLE.search(sentences[-1])
    return sentences[:-1] if is_cut else sentences
