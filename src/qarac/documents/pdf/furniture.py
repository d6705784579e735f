"""Removes running headers, footers and page numbers, which would otherwise land in mid-sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from qarac.documents.pdf.lines import Line, upright

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_MAX_MARGIN_LINES = 4
_SET_APART_EMS = 1.8


def without_furniture(pages: Sequence[list[Line]], body_size: float) -> list[list[Line]]:
    """Drop the lines set apart at a page's top or bottom that recur within two pages."""
    margins = [[line for line in _margins(page) if line.size < 1.25 * body_size] for page in pages]
    keys = [{key for line in margin for key in _keys(line)} for margin in margins]
    kept = []
    for index, (page, margin) in enumerate(zip(pages, margins, strict=True)):
        nearby = set().union(*keys[max(index - 2, 0) : index], *keys[index + 1 : index + 3])
        furniture = {
            line
            for line in margin
            if _PAGE_NUMBER.fullmatch(line.text) or not nearby.isdisjoint(_keys(line))
        }
        kept.append([line for line in page if line not in furniture] or page)
    return kept


def _margins(page: list[Line]) -> Iterator[Line]:
    downwards = sorted(upright(page), key=lambda line: line.baseline)
    for lines in (downwards, downwards[::-1]):
        for count, (outer, inner) in enumerate(pairwise(lines[: _MAX_MARGIN_LINES + 1]), 1):
            if abs(inner.baseline - outer.baseline) > _SET_APART_EMS * outer.size:
                yield from (line for line in lines[:count] if len(line.cells) <= 3)
                break


def _keys(line: Line) -> Iterator[tuple[int, frozenset[str]]]:
    """Yield keys that match a line across pages: its height and its words, allowing for a page number."""
    height, text = round(line.baseline / 10), line.text
    yield height, frozenset(text.split())
    for number in _NUMBER.finditer(text):
        relative = f"{text[: number.start()]}#{int(number[0]) - line.page}{text[number.end() :]}"
        yield height, frozenset(relative.split())
