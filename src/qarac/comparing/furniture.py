"""Finds the page numbers, running headers and contents' page numbers that are left in a text."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from qarac.aliases import Span
from qarac.documents.formats.office.marks import FOOTER, HEADER
from qarac.store.records import Quotable

_LINE = re.compile(r"[^\s][^\n\f]*")
_PAGE_NUMBER = re.compile(
    r"(?i)(?P<sure>\[?page |[-–—] ?(?=\w+ ?[-–—]$))?(?P<number>\d{1,4})(?: ?(?:of|/) ?\d+)?[-–—\] ]*"
)
_IN_FOOTER = re.compile(r"(?i)\bpage (?P<number>\d{1,4})(?: of \d+\b|\W*$)")
_NUMBER = re.compile(r"\d+")
_ENTRY = re.compile(r"(?P<title>.*?[^\W\d_][^\w.]?)[ .…\t]+(?P<page>\d{1,3})")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents:?")
_MAX_LINE_CHARS = 160
_MAX_LEGEND_CHARS = 400  # A footer such as a notice of confidentiality.
_MIN_PAGE_CHARS, _MAX_PAGE_CHARS = 300, 20_000
_MARGIN_LINES = 3


def furniture(text: str) -> list[Span]:
    """Return the spans that belong to the pages, and not to the words on them."""
    spans = [(line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(text)]
    lines = [
        " ".join(text[start:end].split()) if end - start < _MAX_LEGEND_CHARS else ""
        for start, end in spans
    ]
    starts = [start for start, _ in spans]
    feeds = {bisect_left(starts, feed.start()) for feed in re.finditer("\f", text)}
    numbered = set(_page_numbers(lines, starts, feeds | {len(lines)}))
    breaks = {(row - 1, row + 1) for row in numbered} | {(row - 1, row) for row in feeds}
    rows = numbered | _running(lines, breaks, numbered, len(feeds) + 1 if feeds else len(numbered))
    pages = [(spans[row][1] - len(page), spans[row][1]) for row, page in _contents(lines)]
    return [spans[row] for row in rows] + pages


def margins(sentences: Sequence[Quotable]) -> list[Span]:
    """Return the headers and footers that a word processor's reader puts at the end of the text."""
    last = takewhile(lambda one: one.place.heading in (HEADER, FOOTER), reversed(sentences))
    return [(one.start, one.end) for one in last if one.end - one.start <= _MAX_LINE_CHARS]


def _page_numbers(lines: Sequence[str], starts: Sequence[int], feeds: set[int]) -> Iterator[int]:
    """Yield the lines that say that they number a page, or that count up a page apart."""
    seen: dict[tuple[str, int], list[int]] = defaultdict(list)
    for row, line in enumerate(lines):
        alone = _PAGE_NUMBER.fullmatch(line)
        found = alone or (len(line) <= _MAX_LINE_CHARS and _IN_FOOTER.search(line))
        if alone and alone["sure"]:
            yield row
        elif found:
            form, number = _NUMBER.sub("#", line), int(found["number"])
            seen[form, number].append(row)
            for before in seen[form, number - 1][-_MARGIN_LINES:]:
                if _is_a_page(starts[row] - starts[before]) or {before + 1, row + 1} <= feeds:
                    yield from (before, row)


def _is_a_page(characters: int) -> bool:
    return _MIN_PAGE_CHARS <= characters <= _MAX_PAGE_CHARS


def _running(lines: Sequence[str], breaks: set[Span], numbered: set[int], pages: int) -> set[int]:
    """Return the lines that recur next to the breaks between pages, and seldom anywhere else."""
    everywhere = Counter(lines)
    found = set(numbered)
    edges = {(above, -1) for above, _ in breaks} | {(below, 1) for _, below in breaks}
    edges |= {(0, 1), (len(lines) - 1, -1)} if breaks else set()
    for _ in range(_MARGIN_LINES):
        rows = defaultdict(set)
        edges = {(row, step) for row, step in edges if 0 <= row < len(lines)}
        for row, _ in edges:
            if lines[row]:
                rows[lines[row]].add(row)
        needed = max(2, min(3, pages), pages / 8)
        for line, held in rows.items():
            if len(held) >= max(needed, everywhere[line] / 2):
                found |= held
        edges = {(row + step, step) for row, step in edges if row in found}
    return found


def _contents(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the page numbers that count up under a heading "Contents", with their lines."""
    page, misses = 0, _MARGIN_LINES + 1
    for row, line in enumerate(lines):
        if _CONTENTS.fullmatch(line):
            page = misses = 0
        elif misses <= _MARGIN_LINES:
            entry = _ENTRY.fullmatch(line)
            if entry and int(entry["page"]) >= page:
                page, misses = int(entry["page"]), 0
                yield row, entry["page"]
            else:
                is_prose = len(line) > _MAX_LINE_CHARS or line[-1:] in "."
                misses += 1 + _MARGIN_LINES * is_prose
