"""A document's text, made harmless for a terminal or a spreadsheet."""

import re

# Control characters other than tab and newline, overrides of text direction, and what is no character.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_FORMULA = re.compile(r"(?!-\W?[\d,.]+%?$)[-=+@]")


def printable(text: str) -> str:
    """Return text of the same length, with anything that could control a terminal replaced."""
    return _UNSAFE.sub("\ufffd", text)


def as_line(text: str) -> str:
    return printable(" ".join(text.split()))


def as_cell(text: str) -> str:
    """Return text on one line, which a spreadsheet never takes for a formula."""
    line = as_line(text)
    return f"'{line}" if _FORMULA.match(line) else line
