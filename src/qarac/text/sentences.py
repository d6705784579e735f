"""Sentence boundaries as offsets, so that a quote is always a slice of its document."""

import re
from collections.abc import Iterator
from itertools import pairwise

from qarac.aliases import Span
from qarac.text.lexicon import FUNCTION_WORDS, word_set

MAX_SENTENCE_CHARACTERS = 600

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_CONTENT = re.compile(r"\S")
_NUMBERING = re.compile(r"[(\[]?(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivx]{1,5})[.)\]]+\s*")
# Two plain words around a stop, as in "late.The". Anything else is a name, an address or code.
_MISSING_SPACE = re.compile(r"[^\s./@:=<]*[^\W_A-Z][)\"”%]?[.!?]([^\W\d_]+)(?:[-'’]\w+)?[,;:]?")
_LAST_WORD = re.compile(r"(?<![^\s(\[/])([^\W\d_]+)\.\s+\Z")
_FIRST_WORD = re.compile(r"[^\W\d_]+(?=[\s,])")
_CAPITAL = re.compile(r"[\"“(]?(?![A-Z]{3} ?\d)[A-ZÀ-Þ]")  # "EUR 40" is an amount.
_LEADING_ABBREVIATIONS = word_set("leading_abbreviations")
_ABBREVIATIONS = word_set("abbreviations")
_MAX_PACKAGE_CHARS = 2
_MAX_ABBREVIATION_CHARS = 20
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
    starts = [sentence["start_index"] for sentence in get_sentence_boundaries("en", encodable)]
    return [
        start
        for previous, start in pairwise(starts)
        if not (_is_inside_name(line, start) or _follows_abbreviation(line, previous, start))
    ]


def _is_inside_name(line: str, start: int) -> bool:
    """Return whether the stop before `start` belongs to a URL, a file's name or a piece of code."""
    if line[start - 1] not in ".!?" or line[start : start + 1].isspace():
        return False
    head, tail = line[:start].rpartition(" ")[2], line[start:].partition(" ")[0]
    if tail[:1] > "\u2e7f":  # Chinese, Japanese and Korean may do without the space.
        return False
    joined = _MISSING_SPACE.fullmatch(head + tail)
    if not (joined and joined[1].istitle()):
        return True
    return len(head) - 1 <= _MAX_PACKAGE_CHARS and joined[1].lower() not in FUNCTION_WORDS


def _follows_abbreviation(line: str, previous: int, start: int) -> bool:
    """Return whether the sentence that began at `previous` goes on after the dot before `start`."""
    last = _LAST_WORD.search(line, max(previous, start - _MAX_ABBREVIATION_CHARS), start)
    if last is None:
        return False
    first = _FIRST_WORD.match(line, start)
    if first and first[0] in FUNCTION_WORDS and line[previous:start].lstrip()[:1].isupper():
        return True  # A writer who uses capitals starts no sentence with "in" or "and".
    word = last[1].lower()
    if word in _LEADING_ABBREVIATIONS:
        return not (first and first[0].istitle() and first[0].lower() in FUNCTION_WORDS)
    return word in _ABBREVIATIONS and not _CAPITAL.match(line, start)
