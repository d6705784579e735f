"""The part of a made-up question that says which rows it is about."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from qarac.lab.datasets.sheets.sheet import Field, Sheet

_COMPARISONS = {
    "over|above|more than|greater than|exceeding|higher than": operator.gt,
    "under|below|less than|lower than": operator.lt,
    "at least|no less than": operator.ge,
    "at most|up to|no more than": operator.le,
}
_PREDICATES = ("are ", "work ")


@dataclass
class Scope:
    """Conditions in words, and the rows that meet them.

    Attributes:
        before, after: What goes before the noun, and the phrases after it.
        is_absent: One of the values is not in the sheet.
    """

    sheet: Sheet
    rows: list[int]
    before: str = ""
    after: list[str] = field(default_factory=list)
    used: list[Field] = field(default_factory=list)
    is_absent: bool = False

    def phrases(self, *, as_clause: bool = False) -> str:
        """Word the conditions to follow "the total of orders", or with `as_clause` "How many orders"."""
        phrases = sorted(self.after, key=lambda phrase: phrase.startswith(_PREDICATES))
        joint = "" if as_clause else "that "
        return "".join(f" {joint * phrase.startswith(_PREDICATES)}{phrase}" for phrase in phrases)

    def narrow(self, column: Field, phrase: str, test: Callable[[Any], bool]) -> None:
        self.rows = [row for row in self.rows if test(column.values[row])]
        self.used.append(column)
        if phrase.endswith(" _"):
            self.before += phrase.removesuffix("_")
        elif phrase:
            self.after.append(phrase)

    def value(self, label: Field) -> tuple[str, str]:
        """Choose a value of the label and a way to type it. Now and then the sheet lacks it."""
        sheet, rng = self.sheet, self.sheet.rng
        value = label.values[rng.choice(self.rows or [0])]
        if rng.random() < 0.14 and label.spec["values"] != "period":
            texts = (text for column in (*sheet.labels, label) for text in column.texts)
            present, pool = set(" ".join(texts).split()), sheet.pool(label.spec, 99)
            strangers = (name for name in pool if present.isdisjoint(name.split()[:1]))
            value = next(strangers, value)
            self.is_absent |= value not in label.values
        short = value.split()[0]
        is_name = label.spec["values"] in ("person", "firm") and rng.random() < 0.3
        is_unique = " ".join(set(label.values)).split().count(short) < 2
        return value, short if is_name and is_unique else value


def scope(sheet: Sheet, conditions: int, *, besides: Iterable[Field] = ()) -> Scope:
    found = Scope(sheet, list(range(sheet.height)), used=list(besides))
    ways: list[tuple[Callable[[Scope, Field], None], Field]] = []
    ways += [(_by_label, column) for column in sheet.labels] * 4
    ways += [(_by_date, column) for column in sheet.dates] * 4
    ways += [(_by_flag, column) for column in sheet.flags] * 2
    ways += [(_by_size, column) for column in sheet.amounts if not sheet.kind.get("periods")]
    for _ in range(conditions):
        if free := [way for way in ways if way[1] not in found.used]:
            narrow, column = sheet.rng.choice(free)
            narrow(found, column)
    return found


def _by_label(found: Scope, label: Field) -> None:
    sheet = found.sheet
    (value, typed), roll = found.value(label), sheet.rng.random()
    phrase = sheet.pick(label.spec["says"] + f"|where {label.name.lower()} is *" * (roll > 0.8))
    other = sheet.rng.choice(label.values)
    if label.name == "Month" and roll < 0.25:
        quarter = sheet.rng.randrange(len(set(label.values)) // 3)
        months = label.values[3 * quarter : 3 * quarter + 3]
        found.narrow(label, _quarter(sheet, quarter), months.__contains__)
    elif roll < 0.08 and not found.is_absent:
        denial = sheet.pick("excluding *|except *|other than *|apart from *|not counting *")
        denial = phrase.replace("are ", "are not ") if phrase.startswith("are ") else denial
        found.narrow(label, denial.replace("*", typed), lambda cell: cell != value)
    elif roll < 0.18 and other != value and not found.is_absent:
        both = f"{typed} {sheet.pick('and|or')} {other}"
        found.narrow(label, phrase.replace("*", both), (value, other).__contains__)
    else:
        found.narrow(label, phrase.replace("*", typed), lambda cell: cell == value)


def _by_flag(found: Scope, flag: Field) -> None:
    state, word = found.sheet.rng.random() < 0.6, flag.name.lower()
    phrase = found.sheet.pick(f"are {word}|{word} _" if state else f"are not {word}|un{word} _")
    found.narrow(flag, phrase, lambda cell: cell == state)


def _by_size(found: Scope, amount: Field) -> None:
    sheet, name = found.sheet, amount.name.lower().split(" (")[0]
    drawn = sheet.rng.sample(amount.values, 2)
    low, high = sorted(round(value, -max(value.adjusted() - 1, 0)) for value in drawn)
    sign = amount.texts[0][0] if not amount.texts[0][0].isdigit() else ""
    first, second = (
        sheet.pick(f"{size:f}|{sign}{size:,f}") + "%" * amount.texts[0].endswith("%")
        for size in (low, high)
    )
    forms = f"with a {name} *|with {name} *|where {name} is *"
    if unit := amount.spec.get("unit"):
        forms += f"|with * {sheet.pick(unit)}" * 2
    elif amount is sheet.amounts[0] and "money" in amount.spec["values"]:
        forms += "|*|are *|worth *|for *"
    if sheet.rng.random() < 0.15 and low < high:
        phrase = sheet.pick(forms).replace("*", f"between {first} and {second}")
        found.narrow(amount, phrase, lambda cell: low <= cell <= high)
        return
    words, compare = sheet.rng.choice(list(_COMPARISONS.items()))
    size = f"{sheet.pick(words)} {first}"
    if compare is operator.ge and sheet.rng.random() < 0.4:
        size = f"{first} or more"
    found.narrow(amount, sheet.pick(forms).replace("*", size), lambda cell: compare(cell, low))


def _by_date(found: Scope, dates: Field) -> None:
    sheet = found.sheet
    day: date = dates.values[sheet.rng.choice(found.rows or [0])]
    years = {value.year for value in dates.values}
    month = day.strftime(sheet.pick("%B %Y|%b %Y" + "|%B|%B|%B" * (len(years) == 1)))
    spelled = day.strftime(sheet.pick("%Y-%m-%d|%d %B %Y|%B %d, %Y"))
    ways: dict[str, Callable[[date], bool]] = {
        f"in {day.year}": lambda cell: cell.year == day.year,
        f"before {day.year}": lambda cell: cell.year < day.year,
        f"after {day.year}": lambda cell: cell.year > day.year,
        f"since {day.year}": lambda cell: cell.year >= day.year,
    }
    if len(years) == 1:
        quarter = (day.month - 1) // 3
        ways = {_quarter(sheet, quarter): lambda cell: (cell.month - 1) // 3 == quarter}
    if not dates.spec.get("years"):
        ways |= {
            f"{word} {month}": lambda cell: (cell.year, cell.month) == (day.year, day.month)
            for word in ("in", "during", "for")
        }
        ways |= {
            f"on {spelled}": lambda cell: cell == day,
            f"after {spelled}": lambda cell: cell > day,
            f"before {month}": lambda cell: cell < day.replace(day=1),
            f"since {month}": lambda cell: cell >= day.replace(day=1),
        }
    phrase, test = sheet.rng.choice(list(ways.items()))
    done = sheet.pick(dates.spec["done"])
    found.narrow(dates, sheet.pick(f"{phrase}|{phrase}|{done} {phrase}|are {done} {phrase}"), test)


def _quarter(sheet: Sheet, number: int) -> str:
    ordinal = ("first", "second", "third", "fourth")[number]
    return sheet.pick(f"in Q{number + 1}|in the {ordinal} quarter")
