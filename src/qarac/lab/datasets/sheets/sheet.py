"""Made-up business sheets, of the kinds in `kinds.toml`."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.tabular import as_csv
from qarac.text.dates import MONTHS

Spec = dict[str, Any]

_LISTS = {
    "team": "Sales|Design|Operations|Research|HR|IT|Logistics|Marketing|Quality|Customer Care",
    "goods": "Desk lamp|Bookcase|Kettle|Garden hose|Headphones|Puzzle|Frying pan|Oak table|Backpack|"
    "Wall clock|Door mat|Toaster|Yoga mat|Bike pump|Candle|Notebook|Umbrella|Doorbell",
}
# The lowest and the highest, and the decimal places.
_SIZES = {
    "money": (5, 4000, 2),
    "small money": (1, 150, 2),
    "large money": (20_000, 900_000, 0),
    "count": (1, 900, 0),
    "small count": (1, 40, 0),
    "hours": (1, 12, 1),
    "age": (19, 98, 0),
    "rating": (1, 6, 0),
    "percent": (1, 60, 1),
}
_CASES: list[Callable[[str], str]] = [
    *[str] * 3,
    str.upper,
    lambda name: name.lower().replace(" ", "_"),
]
_DATE_FORMS = ("%Y-%m-%d", "%d %b %Y", "%b %d, %Y", "%d.%m.%Y", "%d %B %Y")


@dataclass(frozen=True, eq=False)
class Field:
    """A column. `values` are its cells as Python sees them, and `texts` as the sheet shows them."""

    name: str
    spec: Spec
    values: list[Any]
    texts: list[str]


class Sheet:
    def __init__(self, kind: Spec, rng: random.Random) -> None:
        self.kind, self.rng = kind, rng
        self.title = self.pick(kind["titles"]) if rng.random() < 0.6 else ""
        self.key: Field | None = None
        self.dates: list[Field] = []
        self.flags: list[Field] = []
        if kind.get("periods"):
            self._fill_periods()
        else:
            self._fill_records()
        self.qualifier = ""  # As a question would repeat the part of the title that no cell has.
        if self.title and rng.random() < 0.4:
            is_dated = self.dates or self.labels[-1].name == "Year"
            firms = "Northwind|Brightside|Kingsway|Redwood"
            name = self.pick(firms) if is_dated else rng.randint(2019, 2027)
            self.title += f" {name}"
            self.qualifier = f" {self.pick('at|for' if is_dated else 'in|for')} {name}"

    def pick(self, alternatives: str) -> str:
        return self.rng.choice(alternatives.split("|"))

    def pool(self, spec: Spec, size: int) -> list[str]:
        """Choose different values that a column could have, or fewer if there aren't so many."""
        kind, lists, rng = spec["values"], packaged("values.toml"), self.rng
        if kind in ("code", "serial"):
            prefix = self.pick("A-|PO-|X|R-|TK|2024-A") * (kind == "code")
            first = rng.randrange(2200, 9000)
            return [f"{prefix}{first + step}" for step in range(size)]
        if kind in ("person", "firm"):
            forms = ["{first} {last}"] if kind == "person" else lists["firm"]
            names = ("first", "last", "name")
            shuffled = [rng.sample(lists[name], len(lists[name])) for name in names]
            parts = (dict(zip(names, part, strict=True)) for part in zip(*shuffled, strict=False))
            return [rng.choice(forms).format(**part) for part in parts][:size]
        listed = lists.get("first" if kind == "given name" else kind)
        values = listed or str(_LISTS.get(kind, kind)).split("|")
        return rng.sample(values, min(size, len(values)))

    def text(self) -> str:
        if self.kind.get("periods"):
            (label, period), width = self.labels, len(set(self.labels[1].values))
            starts = range(0, self.height, width)
            grid = [[label.name, *period.texts[:width]]]
            grid += [[label.texts[at], *self.amounts[0].texts[at : at + width]] for at in starts]
        else:
            fields = [*filter(None, [self.key]), *self.labels, *self.amounts, *self.flags]
            for field in self.dates:
                fields.insert(self.rng.choice([0, 1, len(fields)]), field)
            case = self.rng.choice(_CASES)
            grid = [[case(field.name) for field in fields]]
            grid += map(list, zip(*(field.texts for field in fields), strict=True))
        return as_csv([[self.title]] * bool(self.title) + grid)

    def _fill_records(self) -> None:
        kind = self.kind
        self.height = self.rng.randint(7, 36)
        if "key" in kind:
            names = self.pool(kind["key"], self.height)
            self.key, self.height = self._field(kind["key"], names), len(names)
        self.labels = []
        for spec in self._some(kind["labels"]):
            pool = self.pool(spec, self.rng.randint(3, 5))
            self.labels.append(self._field(spec, self.rng.choices(pool, k=self.height)))
        self.amounts = [self._amount(spec) for spec in self._some(kind["amounts"])]
        self.dates = [self._date(spec) for spec in self._some(kind.get("dates", []))[:1]]
        for name in kind.get("flags", [])[: self.rng.randint(0, 1)]:
            words = self.pick("Yes No|Y N|true false").split()
            states = [self.rng.random() < 0.5 for _ in range(self.height)]
            self.flags.append(Field(name, {}, states, [words[not state] for state in states]))

    def _fill_periods(self) -> None:
        unit, first = self.pick("Month|Month|Quarter|Year"), self.rng.randint(2015, 2022)
        periods = {
            "Month": [month.title() for month in MONTHS[: self.rng.choice([4, 6, 12])]],
            "Quarter": ["Q1", "Q2", "Q3", "Q4"],
            "Year": [str(first + step) for step in range(4)],
        }[unit]
        letters = self.rng.choice([3, 9]) if unit == "Month" else 9
        spec = self.kind["labels"][0]
        names = self.pool(spec, self.rng.randint(4, 8))
        self.height = len(names) * len(periods)
        texts = [period[:letters] for period in periods] * len(names)
        says = {"says": "in *|for *|during *", "values": "period"}
        when = Field(unit, says, periods * len(names), texts)
        self.labels = [self._field(spec, [name for name in names for _ in periods]), when]
        self.amounts = [self._amount(self.kind["amounts"][0])]

    def _some(self, specs: list[Spec]) -> list[Spec]:
        return [spec for spec in specs if self.rng.random() < 0.75] or specs[:1]

    def _field(self, spec: Spec, texts: list[str]) -> Field:
        return Field(self.pick(spec["names"]), spec, texts, texts)

    def _amount(self, spec: Spec) -> Field:
        low, high, places = _SIZES[spec["values"]]
        scale = 10**places
        values = [
            Decimal(self.rng.randrange(low * scale, high * scale)).scaleb(-places)
            for _ in range(self.height)
        ]
        form = "{}%" if spec["values"] == "percent" else "{}"
        if "money" in spec["values"]:
            form = self.pick("{}|{}|${:,}|£{:,}|€{:,}|{} EUR")
        return Field(self.pick(spec["names"]), spec, values, list(map(form.format, values)))

    def _date(self, spec: Spec) -> Field:
        first = date(self.rng.randint(2012, 2026), 1, 1)
        span = 3000 if spec.get("years") else self.rng.choice([120, 200, 360, 1000])
        days = [first + timedelta(step) for step in self.rng.sample(range(span), self.height)]
        if spec.get("years"):
            days = [day.replace(month=1, day=1) for day in days]
        if self.rng.random() < 0.5:
            days.sort()
        form = "%Y" if spec.get("years") else self.rng.choice(_DATE_FORMS)
        return Field(self.pick(spec["names"]), spec, days, [day.strftime(form) for day in days])
