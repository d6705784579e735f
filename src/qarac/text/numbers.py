"""Reads numbers, in a table's cell (`figure`) and in running text (`numbers`)."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal, NamedTuple

from text_to_num import Token, find_numbers

from qarac.aliases import Span

Mark = Literal[".", ","]

EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
DURATION = re.compile(r"\+?(\d{1,5}(?::[0-5]\d){1,2}(?:\.\d{1,9})?)(?![\d:]| ?[ap]\.?m\b)", re.I)

_POWERS = {"hundred": 2, "k": 3, "thousand": 3, "m": 6, "million": 6, "bn": 9, "billion": 9}
_POWERS["trillion"] = 12
CURRENCY_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|kr|zł"
CURRENCY = rf"(?:[A-Z]{{0,2}}[$€£¥₹₩₽₺]|\b(?:{CURRENCY_CODES})(?![A-Za-z]))"
_FIGURE = re.compile(
    rf"""(?:[#=~≈<>*+]|T-?|ca?\.)?\ ?(?P<open>\()?(?P<minus>[-−–])?\ ?
    (?P<before>{CURRENCY}\ ?)?(?P<inner>[-−–(])?
    (?P<digits>\d{{1,3}}(?:[ '’]\d{{3}}){{1,9}}(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|\.\d+)
    (?P<power>[eE][-+]\d\d?\b)?
    (?:\ ?(?P<scale>(?i:k|thousand|million|bn|billion|trillion|(?(before)m|(?-i:M))))\b)?
    (?P<after>.*)""",
    re.VERBOSE,
)
_UNIT = re.compile(rf" ?(?:%|{CURRENCY}|°?[^\W\d]+[²³]?(?:/\w+)?\.?$)")
# A version number or an IP address.
_VERSION = re.compile(r"\d+([.,])(?:\d+\1)+(?!\d{3}$)\d+|.*[.,](?:\d|\d{4,})[.,].*")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th")
_FROM_FULL_WIDTH = str.maketrans("．，－％＄￥（）", ".,-%$¥()")
_IN_DIGITS = re.compile(
    rf"""(?:(?<!\w)[-−])?(?:(?P<currency>{CURRENCY})\ ?|(?<![\w.,:]))(?:\d+(?:[.,:]\d+)*|\.\d+)
    (?i:(?:k|bn|(?(currency)m|(?-i:M))|(?P<ordinal>st|nd|rd|th)|(?<=0)'?s)\b)?""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"\w+|[^\w\s-]|(?<!\w)-")
_OTHER_WORDS = re.compile(r"(?i)\b(?:once|twice|a(?= (?:dozen|fortnight)\b))\b")
_SCALE_WORD = re.compile(r"(?i) (dozen|hundred|thousand|[mb]illion|trillion)\b")
_MAX_DIGITS = 40


class Number(NamedTuple):
    """A number in running text. Its value's exponent is that of the last digit that was written."""

    span: Span
    value: Decimal
    is_ordinal: bool = False
    currency: str = ""


class Figure(NamedTuple):
    """The number with which a cell starts.

    Attributes:
        before, after: Its currency or unit, with any space between.
        is_alone: The cell has no other number, as a score or a range would.
    """

    digits: str
    is_negative: bool
    power: int
    before: str
    after: str
    is_alone: bool

    @property
    def mark(self) -> Mark | None:
        """The decimal mark that this cell uses, or None if it doesn't show."""
        marks = [mark for mark in self.digits if mark in ".,"]
        if not marks:
            return None
        last: Mark = "." if marks[-1] == "." else ","
        whole, _, fraction = self.digits.rpartition(last)
        if marks.count(last) > 1:
            return "," if last == "." else "."
        could_group = len(fraction) == 3 and re.fullmatch(r"[1-9]\d{0,2}", whole)
        if not could_group or "%" in self.after:
            return last
        is_money = re.search(CURRENCY, self.before + self.after)
        return "." if is_money and (last == "," or re.search("[$£]", self.before)) else None

    @property
    def is_ambiguous(self) -> bool:
        """Whether a mark could be a decimal point or a thousands separator, as in 1,234 and 1.234."""
        return self.mark is None and not {".", ","}.isdisjoint(self.digits)

    def value(self, mark: Mark) -> Decimal:
        """Return the number. `mark` is the decimal mark to assume if the cell doesn't show its own."""
        mark = self.mark or mark
        plain = re.sub(rf"[^\d{mark}]", "", self.digits).replace(",", ".")
        return Decimal("-" * self.is_negative + plain).scaleb(self.power, EXACT)


def figure(text: str) -> Figure | None:
    """Read the number with which a cell starts, if it starts with one."""
    found = _FIGURE.fullmatch(text.translate(_FROM_FULL_WIDTH))
    if not found or len(found["digits"]) > _MAX_DIGITS or _VERSION.fullmatch(found["digits"]):
        return None
    rest = found["after"]
    in_brackets = "(" in (found["open"], found["inner"]) and ")" in rest
    is_negative = in_brackets or bool(found["minus"] or found["inner"]) or rest == "-"
    unit = _UNIT.match(rest.split(" (")[0].replace(")", ""))
    read = Figure(
        digits=found["digits"],
        is_negative=is_negative,
        power=int((found["power"] or "e0")[1:]) + _POWERS.get((found["scale"] or "").lower(), 0),
        before=found["before"] or "",
        after=unit[0] if unit and not _ORDINAL.fullmatch(unit[0]) else "",
        is_alone=not any(map(str.isdigit, rest)),
    )
    return read if found["digits"].count(read.mark or "?") <= 1 else None


def duration(text: str) -> Decimal | None:
    """Read 1:02:03 or 7:30 as a number of its last unit."""
    if not (found := DURATION.match(text)):
        return None
    fields = reversed(found[1].split(":"))
    return sum((Decimal(field) * 60**place for place, field in enumerate(fields)), Decimal())


def decimal_places(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def numbers(text: str) -> Iterator[Number]:
    """Find the numbers in running text, in digits or in words, with any scale such as "million"."""
    end = 0
    for number in sorted([*_in_digits(text), *_in_words(text)]):
        if number.span[0] < end:
            continue
        value, end = number.value, number.span[1]
        while scale := _SCALE_WORD.match(text, end):
            power, end = _POWERS.get(scale[1].lower()), scale.end()
            value = value.scaleb(power, EXACT) if power else value * 12
        yield number._replace(span=(number.span[0], end), value=value)


def _in_digits(text: str) -> Iterator[Number]:
    for found in _IN_DIGITS.finditer(text):
        read = figure(found[0])
        value = duration(found[0]) if ":" in found[0] else read and read.value(".")
        if read and isinstance(value, Decimal):
            yield Number(found.span(), value, bool(found["ordinal"]), read.before.strip())


class _Token(Token):  # type: ignore[misc]
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word

    def not_a_number_part(self) -> bool:
        """Stop text2num from reading "hundreds" as 100, and the letter o as zero."""
        return self._word.lower() == "o" or self._word.lower().endswith("s")


def _in_words(text: str) -> Iterator[Number]:
    words = list(_TOKEN.finditer(text))
    for found in find_numbers([_Token(word[0]) for word in words], "en", 0):
        value = Decimal(repr(found.value)).normalize(EXACT)
        span = words[found.start].start(), words[found.end - 1].end()
        yield Number(span, value if value >= 100 else value + 0, found.is_ordinal)
    for word in _OTHER_WORDS.finditer(text):
        yield Number(word.span(), Decimal(2 if word[0].lower() == "twice" else 1))
