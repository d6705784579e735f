"""Spells out what HTML shows by position or by style: scripts, MathML, pictures and list numbers."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from qarac.documents.formats import notation
from qarac.documents.limits import check_depth

_INLINE = frozenset({"a", "b", "em", "font", "i", "small", "span", "strong", "sub", "sup", "u"})
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
_INTEGER = re.compile(r"\s*-?\d{1,9}\s*")
_MAX_MARK_CHARS = 3
_MAX_STEPS_BACK = 20


def attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


def spell_out(page: LexborHTMLParser) -> None:
    """Replace each superscript, subscript, formula and picture by its text, the innermost first."""
    for node in reversed(page.css("sup, sub, math, img[alt], a[href^='#']")):
        if (text := _spelled(node)) is not None:
            node.replace_with(text)


def list_labels(items: LexborNode) -> Iterator[str]:
    """Yield the label that a browser shows before each item of an `ol`, such as "3." or "iv."."""
    children = [node for node in items.iter() if node.tag == "li"]
    step = -1 if "reversed" in items.attributes else 1
    number = _integer(items, "start", len(children) if step < 0 else 1)
    for item in children:
        number = _integer(item, "value", number)
        yield f"{_numeral(number, attribute(item, 'type') or attribute(items, 'type'))}."
        number += step


def _spelled(node: LexborNode) -> str | None:
    match node.tag:
        case "img":
            alt = attribute(node, "alt")
            is_formula = re.search("math|tex\\b|equation|emoji", attribute(node, "class"))
            return alt if is_formula else notation.description(alt) or None
        case "math":
            return " " * _before(node)[-1:].isdigit() + _formula(node, 0)
        case "sub":
            return notation.subscript(_before(node), node.text())
        case "sup":
            text = node.text().strip()
            is_linked = node.css_first("a[href]") or (node.parent and node.parent.tag == "a")
            if is_linked and text.isalnum() and len(text) <= _MAX_MARK_CHARS:
                return f"[{text}]"
            return notation.superscript(_before(node), node.text())
        case _:
            is_mark = node.text().isdecimal() and _before(node)[-1:].isdigit()
            return f"[{node.text()}]" if is_mark else None


def _before(node: LexborNode) -> str:
    """Return the nearest text before a node on its line."""
    for _ in range(_MAX_STEPS_BACK):
        if node.prev is not None:
            node = node.prev
            if text := node.text_content if node.is_text_node else node.text():
                return text
        elif node.parent is not None and node.parent.tag in _INLINE:
            node = node.parent
    return ""


def _formula(node: LexborNode, depth: int) -> str:
    check_depth(depth)
    parts = [_formula(child, depth + 1) for child in node.iter() if child.is_element_node]
    match node.tag, parts:
        case "mphantom", _:
            return ""
        case "mtext", _:
            return node.text()
        case _, []:
            return node.text().strip().translate(_INVISIBLE_OPERATORS)
        case "msup", [base, power]:
            return notation.grouped(base) + notation.exponent(power)
        case "msub" | "munder", [base, index]:
            return base + notation.subscript(base, index)
        case "msubsup" | "munderover", [base, index, power]:
            return base + notation.subscript(base, index) + notation.exponent(power)
        case "mfrac", [numerator, denominator]:
            return notation.fraction("", numerator, denominator)
        case "mroot", [base, degree]:
            return f"{notation.grouped(base)}^(1/{notation.grouped(degree)})"
        case "msqrt", _:
            return f"√{notation.grouped(_in_a_row(parts))}"
        case "mfenced", _:
            return f"({', '.join(parts)})"
        case "mtable" | "mtr", _:
            return ("; " if node.tag == "mtable" else " ").join(parts)
        case _:
            return _in_a_row(parts)


def _in_a_row(parts: list[str]) -> str:
    """Join the parts of a formula, with a space wherever two digits would meet."""
    parts = list(filter(None, parts))
    return "".join(
        " " * (left[-1:].isdigit() and right[0].isdigit()) + right
        for left, right in zip(["", *parts], parts, strict=False)
    )


def _integer(node: LexborNode, name: str, default: int) -> int:
    value = attribute(node, name)
    return int(value) if _INTEGER.fullmatch(value) else default


def _numeral(number: int, style: str) -> str:
    letters = ""
    if style in ("a", "A"):
        while number > 0:
            number, index = divmod(number - 1, 26)
            letters = chr(ord("a") + index) + letters
    elif style in ("i", "I"):
        letters = notation.roman(number)
    return (letters.upper() if style.isupper() else letters) or str(number)
