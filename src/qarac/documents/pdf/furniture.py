"""Removes running headers, footers and page numbers, which would otherwise land in mid-sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from qarac.documents.grid import unit_in
from qarac.documents.pdf.lines import Line, upright

_NUMBER = re.compile(r"(?<![\w.,])\d{1,5}(?!\w|[.,]\d)")
_PAGE_NUMBER = re.compile(
    r"[-–—|\[ ]*(page )?((?:[A-Z]-)?\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–—|\]. ]*", re.I
)
_MAX_MARGIN_LINES = 4
_SET_APART_EMS = 1.8

T = TypeVar("T")
_Key = tuple[int, frozenset[str]]


def without_furniture(
    pages: Sequence[list[Line]], body_size: float
) -> tuple[list[list[Line]], dict[int, str]]:
    """Drop page numbers, and the lines set apart at a page's top or bottom that recur within two pages.

    Returns:
        The pages' other lines, and the number that was printed on each page.
    """
    printed = [
        sorted((line for line in upright(page) if not line.kind), key=lambda line: line.baseline)
        for page in pages
    ]
    margins = [
        [line for line in _margins(page) if line.size < 1.25 * body_size] for page in printed
    ]
    keys = [{key for line in margin for key, _ in _keys(line)} for margin in margins]
    offsets = [{_offset(line) for line in page[:1] + page[-1:]} - {None} for page in printed]
    kept, labels = [], {}
    for index, (page, margin) in enumerate(zip(pages, margins, strict=True)):
        nearby, in_step = _around(keys, index), _around(offsets, index)
        running = set()
        for line in margin:
            if numbers := [number for key, number in _keys(line) if key in nearby]:
                running.add(line)
                if all(numbers):
                    labels[line.page] = numbers[0]
        outermost = printed[index][:1] + printed[index][-1:]
        numbered = [line for line in margin if _is_page_number(line)]
        numbered += [line for line in outermost if _offset(line) in in_step]
        for line in numbered:
            if match := _PAGE_NUMBER.fullmatch(line.text):
                labels[line.page] = match[2]
        rest = [line for line in page if line not in numbered]
        kept.append(
            [line for line in rest if line not in running] or _unless_numbered(rest, labels)
        )
    return kept, labels


def _around(sets: Sequence[set[T]], index: int) -> set[T]:
    return set().union(*sets[max(index - 2, 0) : index], *sets[index + 1 : index + 3])


def _unless_numbered(lines: list[Line], labels: dict[int, str]) -> list[Line]:
    """Keep a page that seems to be all furniture, such as a repeated slip, but for its page number."""
    return [line for line in lines if labels.get(line.page) not in line.text.split()]


def _is_page_number(line: Line) -> bool:
    """Return whether a line is a page number by its wording alone, which a bare year or total is not."""
    match = _PAGE_NUMBER.fullmatch(line.text)
    return bool(match and (match[1] or not (match[2].isdigit() and len(match[2]) > 3)))


def _offset(line: Line) -> int | None:
    """Return how far a line that is only a page number is ahead of its page's place in the file."""
    match = _PAGE_NUMBER.fullmatch(line.text)
    return int(match[2]) - line.page if match and match[2].isdecimal() else None


def _margins(downwards: list[Line]) -> Iterator[Line]:
    if len(downwards) == 1 and downwards[0].page > 1:
        yield downwards[0]
    for lines in (downwards, downwards[::-1]):
        for count, (outer, inner) in enumerate(pairwise(lines[: _MAX_MARGIN_LINES + 1]), 1):
            if abs(inner.baseline - outer.baseline) > _SET_APART_EMS * outer.size:
                if not any(unit_in(line.text) for line in lines[:count]):  # A table's caption.
                    yield from (line for line in lines[:count] if len(line.cells) <= 3)
                break


def _keys(line: Line) -> Iterator[tuple[_Key, str]]:
    """Yield keys that match a line across pages, each with the page number that it allows for, or ""."""
    height, text = round(line.baseline / 10), line.text
    yield (height, frozenset(text.split())), ""
    for number in _NUMBER.finditer(text):
        relative = f"{text[: number.start()]}#{int(number[0]) - line.page}{text[number.end() :]}"
        yield (height, frozenset(relative.split())), number[0]
