"""Sentence boundaries as offsets, so that a quote is always a slice of its document."""

import re
from collections.abc import Iterator

from qarac.aliases import Span

MAX_SENTENCE_CHARACTERS = 600

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_CONTENT = re.compile(r"\S")
_NUMBERING = re.compile(r"[(\[]?(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivx]{1,5})[.)\]]+\s*")
# What follows the dot in README.Debian or VB.NET. In "late.The" a space is missing instead.
_DOTTED_NAME = re.compile(r"(?<=[A-Z]{2}\.)[A-Za-z]")
_STOP = r"[.!?][\"'”’)]?\s(?![a-z\d])|[。！？]"
_CUTS_BEST_FIRST = tuple(map(re.compile, (_STOP, r";\s|；", r"\n", r"[,:]\s|[，、]", r"\s")))
# sentencex pairs quotes and brackets over all that it is given, which takes quadratic time.
_WINDOW = 4_000


def sentence_spans(text: str) -> list[Span]:
    """Return the (start, end) of each sentence in `text`, without the space around it.

    A blank line ends a sentence and a single line break doesn't. A sentence of more than 600
    characters is cut at its strongest punctuation.
    """
    return [
        span
        for paragraph in paragraph_spans(text)
        for sentence in _sentences(text, *paragraph)
        for span in capped(text, *sentence)
    ]


def paragraph_spans(text: str) -> list[Span]:
    """Return the (start, end) of each run of lines between blank lines."""
    return [match.span() for match in _PARAGRAPH.finditer(text)]


def capped(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut `text[start:end]` into trimmed spans, each short enough to quote."""
    while content := _CONTENT.search(text, start, end):
        first = content.start()
        start = end if end - first <= MAX_SENTENCE_CHARACTERS else _best_cut(text, first)
        yield first, first + len(text[first:start].rstrip())


def _best_cut(text: str, start: int) -> int:
    earliest, latest = start + MAX_SENTENCE_CHARACTERS // 4, start + MAX_SENTENCE_CHARACTERS
    for pattern in _CUTS_BEST_FIRST:
        if cuts := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return cuts[-1]
    return latest


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = min(start + _WINDOW, end)
        cuts = [start + offset for offset in _later_starts(text[start:stop].replace("\n", " "))]
        if stop == end:
            cuts.append(end)
        elif not cuts or cuts[-1] < start + _WINDOW // 2:
            cuts.append(_best_cut(text, stop - MAX_SENTENCE_CHARACTERS))
        for cut in cuts:
            if cut == end or not _NUMBERING.fullmatch(text, start, cut):
                yield start, cut
                start = cut


def _later_starts(line: str) -> list[int]:
    from sentencex import get_sentence_boundaries

    encodable = line.encode(errors="replace").decode()
    starts = (sentence["start_index"] for sentence in get_sentence_boundaries("en", encodable)[1:])
    return [start for start in starts if not _DOTTED_NAME.match(line, start)]
