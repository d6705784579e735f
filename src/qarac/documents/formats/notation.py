"""Writes superscripts, subscripts, fractions and numerals on one line, so that no numbers run together."""

import re

_ATOM = re.compile(r"[-−+]?[\w.,]*[-−+]?|\([^()]*\)")
_NEEDS_NO_CARET = re.compile(r"st|nd|rd|th|[^\w+−-]*|\[.*\]")
_MARK = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]")
# Punctuation, a year or an amount: none of these is raised to a power.
_NOT_A_BASE = re.compile(r"(?:[.,;:!?%”\"]|\d{4}|\d[,.]\d{3}|[$€£¥][\d.,]+)\Z")
_PICTURE_NAME = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp)$")
_CONTEXT_CHARS = 20
_MIN_DESCRIPTION_WORDS = 3
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_MAX_ROMAN = 3999


def superscript(before: str, text: str) -> str:
    """Write raised text as an exponent, a footnote's mark or an ordinal's ending, by what is `before` it."""
    bare = text.strip()
    if _NEEDS_NO_CARET.fullmatch(bare):
        return text
    is_mark = _MARK.fullmatch(bare) and _NOT_A_BASE.search(before[-_CONTEXT_CHARS:])
    return (f"[{bare}]" if is_mark else exponent(bare)) + text[len(text.rstrip()) :]


def subscript(before: str, text: str) -> str:
    """Write lowered text after an underscore, except for the digits of a formula such as CO2."""
    bare = text.strip()
    if not bare or (bare.isdecimal() and not before[-1:].isdigit()):
        return text
    return f"_{grouped(bare)}{text[len(text.rstrip()) :]}"


def exponent(text: str) -> str:
    return "°" if text.strip() in ("∘", "°") else f"^{grouped(text)}"


def fraction(before: str, numerator: str, denominator: str) -> str:
    return f"{' ' * before[-1:].isdigit()}{grouped(numerator)}/{grouped(denominator)}"


def grouped(text: str) -> str:
    """Put brackets around an expression of several terms."""
    text = text.strip()
    return text if _ATOM.fullmatch(text) else f"({text})"


def description(alt: str) -> str:
    """Return a picture's alternative text between spaces, or "" if it is a mere label such as "logo"."""
    says_something = len(alt.split()) >= _MIN_DESCRIPTION_WORDS and not _PICTURE_NAME.search(alt)
    return f" {alt} " if says_something else ""


def text_before(match: re.Match[str]) -> str:
    """Return as much of the text before a match as a superscript or subscript depends on."""
    return match.string[max(match.start() - _CONTEXT_CHARS, 0) : match.start()]


def roman(number: int) -> str:
    """Write a number in lower-case Roman numerals, or return "" if they can't write it."""
    numeral = ""
    for symbol, value in _ROMAN.items() if 0 < number <= _MAX_ROMAN else ():
        times, number = divmod(number, value)
        numeral += symbol * times
    return numeral
