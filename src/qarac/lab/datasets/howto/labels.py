"""Labels for made-up interfaces, each with other ways to say it, and with look-alikes."""

import random
import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

Synonyms = tuple[str, ...]

_SLOTS = {
    "v": "verbs",
    "w": "verbs",
    "t": "things",
    "u": "things",
    "a": "aspects",
    "q": "qualities",
}
_NUMBERS = {"1": "one", "2": "two", "3": "three", "5": "five", "10": "ten"}


@dataclass(frozen=True)
class Label:
    """The first of the `wordings` is the one on the screen, with the first word of each slot."""

    wordings: tuple[str, ...]
    slots: dict[str, Synonyms]

    @property
    def text(self) -> str:
        return _capital(self.wordings[0].format(**{key: own[0] for key, own in self.slots.items()}))

    def reworded(self, chance: random.Random) -> str:
        words = {key: chance.choice(own) for key, own in self.slots.items()}
        return _capital(chance.choice(self.wordings).format(**words))

    def look_alike(self, chance: random.Random) -> "Label":
        """One part of it means something else."""
        key = chance.choice([key for key in self.slots if f"{{{key}}}" in self.wordings[0]])
        other = _number(chance) if key == "n" else synonyms(_SLOTS.get(key, "single"), chance)
        return replace(self, slots=self.slots | {key: other})


def label(chance: random.Random) -> Label:
    kind = chance.choices(
        ["made", "single", "apps", "people", "amount", "file"], [30, 9, 1, 1, 2, 1]
    )[0]
    if kind == "made":
        slots = {key: synonyms(name, chance) for key, name in _SLOTS.items()}
        return Label(tuple(chance.choice(_table()["patterns"])), slots)
    if kind == "amount":
        wordings = chance.choice([("{n} {unit}s", "{n} {unit}"), ("{n}%", "{n} percent"), ("{n}",)])
        return Label(wordings, {"n": _number(chance), "unit": synonyms("units", chance)})
    if kind == "file":
        name = f"{{t}}{chance.choice(['', '_', '-'])}{{n}}.{word('suffixes', chance)}"
        return Label((name,), {"t": (word("things", chance),), "n": _number(chance)[:1]})
    return Label(("{s}",), {"s": synonyms(kind, chance)})


def synonyms(name: str, chance: random.Random) -> Synonyms:
    words = chance.choice(_table()[name].split()).replace("_", " ").split("/")
    return tuple(chance.sample(words, len(words)))


def word(name: str, chance: random.Random) -> str:
    return synonyms(name, chance)[0]


def _number(chance: random.Random) -> Synonyms:
    digits = str(chance.choice([1, 2, 3, 5, 10, 15, 20, 30, 45, 100, chance.randrange(60)]))
    return digits, _NUMBERS.get(digits, digits)


def _capital(text: str) -> str:
    text = re.sub(r"(?<=[^aeiou])ys\b", "ies", re.sub(r"ss\b(?<![eaio]ss)", "s", text))
    return text[:1].upper() + text[1:] if text[1:2].islower() else text


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))
