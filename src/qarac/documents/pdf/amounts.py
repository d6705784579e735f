"""Recognises amounts, and joins each to the signs that a financial table sets apart from it."""

import re
from collections.abc import Iterable
from typing import Protocol, Self, TypeVar

_NUMBER = r"(?:\d+(?:[.,' ]\d+)*|\.\d+)"
_AMOUNT = re.compile(
    rf"\**[-+−–(]?(?:[A-Z]{{0,2}}[$€£¥₹])?[-−–(]?{_NUMBER}(?: ?[%€)]){{0,2}}(?:\*+|\[\w+\])?"
)
_NIL = re.compile(r"[-–—]{1,2}%?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\*+|\[\w+\])?")
_OPENER = re.compile(r"(?:[A-Z]{0,2}[$€£¥₹])?\(?|\([$€£¥₹]")
_CLOSERS = (")", "%", ")%", "%)")


class Span(Protocol):
    """Text with a horizontal extent."""

    @property
    def text(self) -> str: ...
    @property
    def left(self) -> float: ...
    @property
    def right(self) -> float: ...
    def _replace(self, *, text: str, left: float, right: float) -> Self: ...


T = TypeVar("T", bound=Span)


def is_amount(text: str) -> bool:
    """Return whether `text` is a quantity or a dash in place of one. A year is neither."""
    if text.isalpha():
        return False
    return bool(_AMOUNT.fullmatch(text) or _NIL.fullmatch(text)) and not _YEAR.fullmatch(text)


def with_signs_joined(spans: Iterable[T]) -> list[T]:
    """Join "$", "(", ")" and "%" to their number, however far from it they stand on the line."""
    joined: list[T] = []
    for span in spans:
        while joined and (text := _joined_text(joined, span.text)):
            span = span._replace(text=text, left=joined.pop().left, right=span.right)
        joined.append(span)
    return joined


def _joined_text(before: list[T], text: str) -> str | None:
    last = before[-1].text
    if text in _CLOSERS:
        is_matched = ")" not in text or last.count("(") > last.count(")")
        return last + text if is_matched and is_amount(last + text) else None
    if last.isalpha() or not _OPENER.fullmatch(last):
        return None
    if last == "€" and len(before) > 1 and re.fullmatch(rf"[-−–]?{_NUMBER}", before[-2].text):
        return None  # It follows its own number, as in "12,50 €".
    if _NIL.fullmatch(text) and "(" not in last:
        return text
    return last + text if _AMOUNT.fullmatch(last + text) else None
