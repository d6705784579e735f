"""Turns a run of formatted text, or a field, into the characters that a person sees."""

import re
from typing import NamedTuple

from qarac.documents.formats.office import marks

MIN_SHIFT = 4
"""Text moved off the baseline by this many half-points looks like a superscript or subscript."""

STRUCK = "struck-through text"
OBJECTS = "embedded objects"

_PRIVATE = 0xF000  # Symbol fonts have their characters both here and from 0.
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
_SYMBOL_FIELD = re.compile(r'(?i)\s*SYMBOL\s+(0x[\da-f]{1,4}|\d{1,5})(?:.*?\\f\s*"([^"]*))?')
_UNREAD_FIELDS = {"EQ": "equation fields", "FORMCHECKBOX": "check boxes", "FORMDROPDOWN": "choices"}

_SYMBOL = {
    0x20: " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
_WINGDINGS = {
    0x20: " ✏✂✁",
    0x28: "☎✆✉✉",
    0x3E: "✇✍✍✌",
    0x45: "☜☞☝☟✋☺☺☹",
    0x51: "✈☼",
    0x6C: "●❍■□□❑❒⬧⧫◆❖⬥⌧",
    0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    0x9E: "·•▪○○○◉◎○▪☐",
    0xAA: "✦★✶✴✹✵",
    0xD7: "⮘➢",
    0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
    0xFB: "✗✓☒☑",
}
_FONTS = {
    name: {start + index: glyph for start, row in rows.items() for index, glyph in enumerate(row)}
    for name, rows in {
        "symbol": _SYMBOL,
        "symbol mt": _SYMBOL,
        "wingdings": _WINGDINGS,
        "wingdings 2": {0x20: " ", 0x4F: "✗✓☒☑☒☒", 0xA3: "☐"},
        "wingdings 3": {0x20: " "},
        "webdings": {0x20: " ", 0x61: "✓"},
        "mt extra": {0x20: " "},
    }.items()
}


class Style(NamedTuple):
    """The formatting that changes what a run says. `offset` is positive for a superscript."""

    font: str = ""
    offset: float = 0
    is_hidden: bool = False
    is_struck: bool = False


def shown(text: str, style: Style) -> str:
    """Return a run as marked text."""
    if text.strip() and (style.is_hidden or style.is_struck):
        return marks.omitted("hidden text" if style.is_hidden else STRUCK)
    if is_symbolic(style.font):
        text = "".join(symbol(ord(character), style.font) for character in text)
    else:
        text = _PRIVATE_USE.sub(lambda match: symbol(ord(match[0]), "Symbol"), text)
    text, omissions = marks.take_omissions(text)
    return marks.shifted(text, style.offset) + "".join(map(marks.omitted, set(omissions)))


def is_symbolic(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(code: int, font: str) -> str:
    """Return the Unicode character for a code in a font such as Symbol or Wingdings."""
    is_private = _PRIVATE <= code <= _PRIVATE + 0xFF
    if not (is_private or (is_symbolic(font) and 0x20 <= code <= 0xFF)):
        return chr(code)
    glyph = _FONTS.get(font.lower(), {}).get(code & 0xFF)
    return glyph or "\ufffd" + marks.omitted(f"symbols in the font {font}")


def field(instruction: str) -> str:
    """Return the marked text that goes before the saved result of one of Word's fields."""
    if match := _SYMBOL_FIELD.match(instruction):
        return symbol(int(match[1], 10 if match[1].isdecimal() else 16), match[2] or "")
    name = "".join(instruction.upper().split()[:1])
    if name in _UNREAD_FIELDS:
        return marks.omitted(_UNREAD_FIELDS[name])
    return marks.PAGE if name in ("PAGE", "NUMPAGES", "SECTIONPAGES") else ""
