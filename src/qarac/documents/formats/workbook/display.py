"""Shows a cell as a spreadsheet does: a number in its format, and text with its superscripts."""

import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from functools import lru_cache
from math import isfinite

from xlfmt import format_value

from qarac.documents.cells import Formatted, Value, show
from qarac.documents.characters import tidy
from qarac.text.numbers import figure

BUILT_IN_FORMATS = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "12": "# ?/?",
    "13": "# ??/??",
    "15": "d-mmm-yy",
    "16": "d-mmm",
    "17": "mmm-yy",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "20": "h:mm",
    "21": "h:mm:ss",
    "37": "#,##0;(#,##0)",
    "38": "#,##0;(#,##0)",
    "39": "#,##0.00;(#,##0.00)",
    "40": "#,##0.00;(#,##0.00)",
    "45": "mm:ss",
    "46": "[h]:mm:ss",
    "47": "mm:ss.0",
    "48": "##0.0E+0",
}
"""ECMA-376, 18.8.30, without the dates and currencies that depend on the viewer's own settings."""

_MAX_FORMAT_CHARS = 255
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_THOUSANDS = re.compile(r"[0#?](,+)(?![0#?,])")
_NEGATIVE = re.compile(r"[-−–(▲△▼]|[CD]R\b", re.IGNORECASE)
_EXPONENT = re.compile(r"[-−–+]?\d+(?:\.\d+)?")
_BASE = re.compile(r"(?:(?<![\d.,])\d\d?|(?<![^\W\d])[^\W\d]{1,2}|\))$")
_MARK = re.compile(r"\d+(?:, ?\d+)*|[a-z]")


@lru_cache(maxsize=4096, typed=True)
def formatted(value: Value, serial: float, code: str, is_1904: bool) -> Value:
    """Apply a number format. `serial` is the number that the file holds, also for a date."""
    if len(code) > _MAX_FORMAT_CHARS or not isfinite(serial):
        return value
    try:
        text = str(format_value(serial, code, date1904=is_1904))
    except ArithmeticError:  # Too large for its format, where Excel fills the cell with #.
        return value
    bare = _LITERAL.sub("", code)
    if isinstance(value, int | float) and "%" in bare and "%" in text:
        value *= 100
    elif isinstance(value, int | float) and (commas := _THOUSANDS.findall(bare)):
        value = _on_shown_scale(value, text, [1, *(1000 ** len(run) for run in commas)])
    return displayed(value, text)


def _on_shown_scale(value: float, text: str, divisors: list[int]) -> float:
    """Divide as the format did, so that 1,234,567 is 1,234.567 where it is shown as "1,235"."""
    if not (number := figure(tidy(text))):
        return value
    size = abs(float(number.value(".")))
    return value / min(divisors, key=lambda divisor: abs(abs(value) / divisor - size))


def displayed(value: Value, text: str) -> Value:
    """Pair a value with its text. One that the format hides is kept, as is a sign shown only by colour."""
    text = tidy(text)
    if not text.strip("#") or text == show(value):
        return value
    if isinstance(value, time | timedelta):
        return text
    if isinstance(value, int | float):
        is_unsigned = value < 0 and re.search("[1-9]", text) and not _NEGATIVE.search(text)
        return Formatted(f"-{text}" if is_unsigned else text, value)
    return Formatted(text, value) if isinstance(value, date) else value


def with_superscripts(runs: Iterable[tuple[str, bool]]) -> str:
    """Join runs, each with whether it is raised. An exponent gets a caret, and a mark brackets."""
    parts = [""]
    for text, is_raised in runs:
        raised, before = text.strip() if is_raised else "", "".join(parts[-4:])[-4:]
        if _EXPONENT.fullmatch(raised) and (_BASE.search(before) or raised[0] in "-−–"):
            text = f"^{text.lstrip()}"
        elif _MARK.fullmatch(raised):
            text = text.replace(raised, f"[{raised}]")
        elif raised[:1].isdigit():
            text = f" {text}"
        parts.append(text)
    return "".join(parts)
