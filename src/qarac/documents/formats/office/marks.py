"""Carries formatting and side text through anydoc, which keeps only characters.

A file is rewritten before anydoc reads it, so that whatever would be lost stands in the text between
marks. The marks are Unicode noncharacters, which are reserved for such use within a program.
"""

import re
from typing import NamedTuple

RAISED, LOWERED, NOTE, END, OMITTED, PAGE, ASIDE, LINE, ASIDE_END = map(chr, range(0xFDD0, 0xFDD9))
HEADER, FOOTER, COMMENT = "Header", "Footer", "Comment"

_MAX_EXPONENT_CHARS = 40
_TEXT = f"[^{RAISED}-{ASIDE_END}]*"
_MARK = re.compile(f"[{RAISED}-{ASIDE_END}]")
_OMISSION = re.compile(f"{OMITTED}({_TEXT}){END}")
_SHIFTED = re.compile(f"([{RAISED}{LOWERED}{NOTE}]){_TEXT}{END}(?:\\1{_TEXT}{END})*")
_FRACTION = re.compile(rf"(\d?){RAISED}(\d+){END}[/⁄]{LOWERED}(\d+){END}")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|e|er|[eè]?re|[eè]me|[ºª]")
_ATOM = re.compile(r"[-+−–‑]?(?:\d+(?:[.,]\d+)*|[^\W\d]*|\S)[-+−–‑]?|\([^()]*\)")
_CITATIONS = re.compile(r"\d+(?:[,–-] ?\d+)*")
_PAGE_NUMBER = re.compile(
    rf"(?i)(?:\b(?:page|seite|página|p\.) ?)?{PAGE}(?:\d+|[ivxl]+\b)?"
    rf"(?: ?(?:of|von|sur|de|/) ?(?:{PAGE}\d*|\d+))?"
    r"|^\W*(?:page )?\d{1,3}(?: of \d+)?[- ]*$"
)


class Aside(NamedTuple):
    """Text beside the main flow, such as a comment. A text box has no heading."""

    heading: str
    lines: tuple[str, ...]


def shifted(text: str, offset: float) -> str:
    """Mark text that stands above the baseline, if `offset` is positive, or below it."""
    return f"{RAISED if offset > 0 else LOWERED}{text}{END}" if text and offset else text


def omitted(what: str) -> str:
    """Mark the place of something that is left out."""
    return f"{OMITTED}{what}{END}"


def aside(heading: str, lines: list[str]) -> str:
    return ASIDE + LINE.join([heading, *lines]) + ASIDE_END


def comment(author: str, lines: list[str]) -> str:
    return aside(f"{COMMENT} by {author}" if author.strip() else COMMENT, lines)


def has_marks(text: str) -> bool:
    return bool(_MARK.search(text))


def take_omissions(text: str) -> tuple[str, list[str]]:
    return _OMISSION.sub("", text), _OMISSION.findall(text)


def take_asides(text: str) -> tuple[str, list[Aside]]:
    """Separate the main text from the asides in it, which may be nested."""
    stack: list[list[str]] = [[]]
    asides = []
    for part in re.split(f"([{ASIDE}{ASIDE_END}])", text):
        if part == ASIDE:
            stack.append([])
        elif part == ASIDE_END and len(stack) > 1:
            heading, *lines = "".join(stack.pop()).split(LINE)
            asides.append(Aside(spelled(heading).strip().removesuffix(" by"), tuple(lines)))
        else:
            stack[-1].append(part)
    return LINE.join(map("".join, stack)), asides


def without_page_numbers(line: str) -> str:
    """Remove the page numbers from a line of a header or footer, with words such as "Page" and "of"."""
    rest, count = _PAGE_NUMBER.subn("", " ".join(line.split()))
    return rest.strip(" -–—|·•,()[]") if count else rest


def spelled(text: str) -> str:
    """Write marked text in plain characters: 10^6, 1st, H2O, or 101_2 where digits would run together."""
    text = _FRACTION.sub(lambda part: f"{part[1]} {part[2]}/{part[3]}".lstrip(), text)
    return _MARK.sub("", _SHIFTED.sub(_script, text).replace(LINE, "\n"))


def grouped(text: str) -> str:
    """Put an operand in parentheses, unless it is a single number or name."""
    return text if _ATOM.fullmatch(text) else f"({text})"


def _script(match: re.Match[str]) -> str:
    text, (start, end) = _MARK.sub("", match[0]), match.span()
    core = text.strip()
    if not core or len(core) > _MAX_EXPONENT_CHARS or match[0] == match.string:
        return f" {text} " if core else text
    before = _MARK.sub("", match.string[max(start - 2, 0) : start])[-1:]
    runs_on = text[-1].isdigit() and match.string[end : end + 1].isdigit()
    operand = f"({core})" if runs_on else grouped(core)
    if match[1] == LOWERED:
        is_ambiguous = runs_on or (before.isdigit() and text[0].isdigit())
        return text.replace(core, f"_{operand}") if is_ambiguous else text
    if _CITATIONS.fullmatch(core) and (match[1] == NOTE or before in tuple('.,;:!?"”’')):
        return text.replace(core, f"[{core}]")
    is_sign = not re.search(r"[\w+−–‑-]", core) or core[0] == "["
    if is_sign or (before.isdigit() and _ORDINAL.fullmatch(core)):
        return text
    return text.replace(core, f"^{operand}")
