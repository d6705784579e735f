"""Made-up questions about made-up sheets. Their answers are worked out here, without any program."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.rows import Rows, TableQuestion, split_of
from qarac.lab.datasets.sheets.scopes import scope
from qarac.lab.datasets.sheets.sheet import Field, Sheet
from qarac.lab.datasets.sheets.wording import foreign, plain, slots, worded
from qarac.tables.cells.styles import quotient

_SHEETS_OF_A_KIND = 70
_QUESTIONS_OF_A_SHEET = 17
_ORDINALS = {2: "second|2nd", 3: "third|3rd"}
_NUMBERS = {2: "2|two", 3: "3|three", 5: "5|five"}

Made = tuple[str, Iterable[object]] | None
"""The kind of wording and the answer, if the sheet suits the question."""


def sheets(data: Path) -> Rows:
    rng = random.Random(0)
    for kind in list(packaged("sheets/kinds.toml").values()) * _SHEETS_OF_A_KIND:
        sheet = Sheet(kind, rng)
        text = sheet.text()
        ways = _FOR_PERIODS if kind.get("periods") else _FOR_RECORDS
        for way in rng.choices(list(ways), list(ways.values()), k=_QUESTIONS_OF_A_SHEET):
            asker = _Asker(sheet)
            if (made := way(asker)) and (question := worded(made[0], asker.slots, asker.scope)):
                answers = () if asker.scope.is_absent else tuple(dict.fromkeys(map(str, made[1])))
                yield split_of(text, 30), TableQuestion(text, question, answers, "sheets")


class _Asker:
    """Each public method makes a question of one kind, about one amount and one label."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.key = sheet, sheet.key
        self.rng, self.roll = sheet.rng, sheet.rng.random
        self.amount, self.label = map(self.rng.choice, (sheet.amounts, sheet.labels))
        self.adds = bool(self.amount.spec.get("adds"))
        self.is_high = self.roll() < 0.62
        self.scope = scope(sheet, 0)
        self.slots = slots(sheet, self.amount, self.label, self.is_high)

    def total(self) -> Made:
        if self.amount.spec["values"] in ("percent", "age", "rating"):
            return None
        return "total", self._sum(self._rows(0, 1, 1, 1, 2, 2, 3, by_label=True))

    def total_of_one(self) -> Made:
        is_usable = self.adds and self.label.spec.get("acts")
        return ("total_of_one", self._sum(self._rows_of_one())) if is_usable else None

    def units_of_one(self) -> Made:
        goods = [field for field in self.sheet.labels if field.spec.get("counted")]
        counts = [field for field in self.sheet.amounts if field.spec.get("unit")]
        if not (goods and counts):
            return None
        self.label, self.amount = goods[0], counts[0]
        self.slots = slots(self.sheet, self.amount, self.label, self.is_high)
        return "units_of_one", self._sum(self._rows_of_one())

    def average(self) -> Made:
        rows = self._rows(0, 1, 1, 2, by_label=True)
        return "average", [quotient(total, len(rows)) for total in self._sum(rows)]

    def count(self) -> Made:
        return "count", [len(self._rows(0, 1, 1, 1, 1, 2, 2, by_label=True))]

    def count_of_one(self) -> Made:
        return "count_of_one", [len(self._rows_of_one())]

    def variety(self) -> Made:
        names = sorted({self.label.values[row] for row in self._rows(0, 0, 1)})
        return ("values", names) if self.roll() < 0.4 else ("variety", [len(names)])

    def share(self) -> Made:
        rows, whole = self._rows(1, by_label=True), sum(self.amount.values)
        if self.adds and self.roll() < 0.5:
            return "share_of_sum", [quotient(100 * part, whole) for part in self._sum(rows)]
        return "share_of_rows", [quotient(Decimal(100 * len(rows)), self.sheet.height)]

    def extreme_value(self) -> Made:
        rows = self._rows(0, 0, 1, by_label=True)
        return "extreme_value", self._at_end(self.amount, self.amount, rows)

    def extreme(self) -> Made:
        if self.key and self.roll() < 0.75:
            rows = self._rows(0, 0, 1, by_label=True)
            return "extreme", self._at_end(self.key, self.amount, rows)
        return "extreme_label", self._at_end(self.label, self.amount, self._rows(0, 0, 1))

    def ranking(self) -> Made:
        column, sizes = self._rivals()
        order = sorted(sizes, key=sizes.__getitem__, reverse=self.is_high)
        if len(order) <= (place := self.rng.choice([2, 2, 3, 3, 5])):
            return None
        if column is self.label:
            self.slots |= {"thing": self.slots["label"], "best": ""}
        if place in _ORDINALS and self.roll() < 0.35:
            self.slots["nth"] = self.sheet.pick(_ORDINALS[place])
            return "nth", [order[place - 1]]
        self.slots["n"] = self.sheet.pick(_NUMBERS[place])
        return "top", order[:place]

    def leader(self) -> Made:
        names, dates = self.label.texts, self.sheet.dates
        if dates and not dates[0].spec.get("years") and self.roll() < 0.25:
            form = "%B" if len({day.year for day in dates[0].values}) == 1 else "%B %Y"
            names = [day.strftime(form) for day in dates[0].values]
            self.slots |= {"label": "month", "who": ""}
        rows, roll = self._rows(0, 0, 1), self.roll()
        counts, sums = Counter(names[row] for row in rows), self._sums(names, rows)
        if roll < 0.3 and not self.slots["periods"]:
            return "leader_by_rows", self._leading(counts)
        if roll < 0.9 and self.adds:
            return "leader_by_sum", self._leading(sums)
        averages = {name: sums[name] / counts[name] for name in sums}
        return "leader_by_average", self._leading(averages)

    def listing(self) -> Made:
        rows = self._rows(0, 1, 1, 1, 2, by_label=True)
        return ("listing", [self.key.texts[row] for row in rows]) if self.key else None

    def amounts(self) -> Made:
        return "amounts", [self.amount.texts[row] for row in self._rows(0, 0, 1, by_label=True)]

    def bought(self) -> Made:
        goods = next((field for field in self.sheet.labels if field.spec.get("counted")), None)
        if not goods or not self.label.spec.get("acts") or not self.slots["unit"]:
            return None
        self.slots["labels"] = f"{plain(goods.name)}s"
        return "bought", [goods.texts[row] for row in self._rows_of_one()]

    def lookup(self) -> Made:
        if not self.key:
            return None
        value, typed = self.scope.value(self.key)
        is_coded = self.key.spec["values"] in ("code", "serial") and self.roll() < 0.7
        self.slots["a"] = f"{self.slots['thing']} {typed}" if is_coded else typed
        column = self.rng.choice([*[self.amount, self.label] * 2, *self.sheet.dates])
        rows = zip(column.texts, self.key.values, strict=True)
        answers = [text for text, name in rows if name == value]
        if column is self.amount:
            return "amount_of", answers
        for name in ("verb", "does", "done"):
            self.slots[name] = self.sheet.pick(column.spec.get(name, ""))
        self.slots |= {"place": "where" * column.spec.get("place", 0), "date": plain(column.name)}
        return "label_of" if column is self.label else "date_of", answers

    def contrast(self) -> Made:
        if len(sizes := self._rivals()[1]) < 2:
            return None
        self.slots["a"], self.slots["b"] = one, other = self.rng.sample(list(sizes), 2)
        winner = one if (sizes[one] > sizes[other]) == self.is_high else other
        difference = "difference", [abs(sizes[one] - sizes[other])]
        ways: list[Made] = [difference, ("which_of_two", [winner])] * 2
        return self.rng.choice([*ways, ("whether", ["yes" if winner == one else "no"])])

    def two_columns(self) -> Made:
        amount, kind = self.amount, self.amount.spec["values"]
        alike = (field for field in self.sheet.amounts if field.spec["values"] == kind)
        others = [field for field in alike if field is not amount]
        if not (self.key and others):
            return None
        self.slots |= {"amount": plain(amount.name), "other": plain(others[0].name)}
        rows = zip(self.key.texts, amount.values, others[0].values, strict=True)
        gaps = {name: value - other for name, value, other in rows}
        if self.roll() < 0.5:
            self.slots["a"] = self.rng.choice(self.key.texts)
            is_budget = self.slots["amount"] in ("budget", "estimate", "quota")
            wording = "left" if is_budget and self.roll() < 0.5 else "gap"
            return wording, [abs(gaps[self.slots["a"]])]
        return "versus", [name for name, gap in gaps.items() if gap and (gap > 0) == self.is_high]

    def in_time(self) -> Made:
        if not self.sheet.dates:
            return None
        dates = self.sheet.dates[0]
        self.scope = scope(self.sheet, self.rng.randint(0, 1), besides=[dates])
        self.slots["done"] = self.sheet.pick(dates.spec["done"])
        self.slots["best"] = dates.spec.get("high" if self.is_high else "low", "")
        if self.key and self.roll() < 0.6:
            return "latest", self._at_end(self.key, dates, self.scope.rows)
        return "latest_date", self._at_end(dates, dates, self.scope.rows)

    def neighbour(self) -> Made:
        if not self.key:
            return None
        row = self.rng.randrange(1, self.sheet.height - 1)
        self.slots["a"] = self.key.texts[row]
        if self.roll() < 0.3:
            return "last", [self.key.texts[-self.is_high]]
        return "next", [self.key.texts[row + (1 if self.is_high else -1)]]

    def off_topic(self) -> Made:
        self.slots["a"] = self.rng.choice((self.key or self.label).texts)
        self.slots["other"] = foreign(self.sheet, self.sheet.pick("amounts|facts"))
        return "off_topic", []

    def _rows(self, *conditions: int, by_label: bool = False) -> list[int]:
        """Start a new scope with one of these numbers of conditions, and return its rows."""
        besides = [] if by_label else [self.label]
        self.scope = scope(self.sheet, self.rng.choice(conditions), besides=besides)
        return self.scope.rows

    def _rows_of_one(self) -> list[int]:
        self._rows(0, 0, 1)
        value, self.slots["a"] = self.scope.value(self.label)
        self.scope.narrow(self.label, "", lambda cell: cell == value)
        return self.scope.rows

    def _rivals(self) -> tuple[Field, dict[str, Decimal]]:
        """Return the rows or groups to compare with their amounts, or none if two are equal."""
        column = self.key if self.key and (self.roll() < 0.6 or not self.adds) else self.label
        sizes = self._sums(column.texts, self._rows(0, 0, 0, 1))
        is_usable = len(set(sizes.values())) == len(sizes) and (self.adds or column is self.key)
        return column, sizes if is_usable else {}

    def _sum(self, rows: list[int]) -> list[Decimal]:
        return [sum((self.amount.values[row] for row in rows), Decimal())] if rows else []

    def _sums(self, names: list[str], rows: list[int]) -> dict[str, Decimal]:
        sums: dict[str, Decimal] = defaultdict(Decimal)
        for row in rows:
            sums[names[row]] += self.amount.values[row]
        return sums

    def _at_end(self, shown: Field, order: Field, rows: list[int]) -> list[str]:
        return [shown.texts[row] for row in self._leading({row: order.values[row] for row in rows})]

    def _leading(self, sizes: Mapping[Any, Any]) -> list[Any]:
        end = (max if self.is_high else min)(sizes.values(), default=None)
        return [name for name, size in sizes.items() if size == end]


_FOR_PERIODS = {
    _Asker.total: 6,
    _Asker.total_of_one: 2,
    _Asker.average: 2,
    _Asker.extreme_value: 1,
    _Asker.ranking: 1,
    _Asker.leader: 4,
    _Asker.contrast: 3,
    _Asker.variety: 0.4,
    _Asker.off_topic: 1.2,
}
_FOR_RECORDS = _FOR_PERIODS | {
    _Asker.total_of_one: 5,
    _Asker.count: 6,
    _Asker.count_of_one: 1,
    _Asker.variety: 2,
    _Asker.share: 0.6,
    _Asker.extreme: 4,
    _Asker.ranking: 3.5,
    _Asker.listing: 3,
    _Asker.amounts: 3,
    _Asker.bought: 3,
    _Asker.units_of_one: 6,
    _Asker.lookup: 7,
    _Asker.two_columns: 7,
    _Asker.in_time: 2,
    _Asker.neighbour: 1,
}
