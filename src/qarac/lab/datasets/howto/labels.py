"""Labels for made-up interfaces, each with other ways to say it, and with look-alikes."""

import random
import re
from dataclasses import dataclass, replace

from qarac.lab.datasets.files import packaged

Synonyms = tuple[str, ...]

_WORDS = "howto/labels.toml"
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
    """A label with its synonyms. The screen shows the first wording, with each slot's first word."""

    wordings: tuple[str, ...]
    slots: dict[str, Synonyms]

    @property
    def text(self) -> str:
        words = {key: choices[0] for key, choices in self.slots.items()}
        return _capital(self.wordings[0].format(**words))

    def reworded(self, rng: random.Random) -> str:
        words = {key: rng.choice(choices) for key, choices in self.slots.items()}
        return _capital(rng.choice(self.wordings).format(**words))

    def look_alike(self, rng: random.Random) -> "Label":
        """Change one slot, so that the label looks the same and means something else."""
        key = rng.choice([key for key in self.slots if f"{{{key}}}" in self.wordings[0]])
        other = _number(rng) if key == "n" else synonyms(_SLOTS.get(key, "single"), rng)
        return replace(self, slots=self.slots | {key: other})


def label(rng: random.Random) -> Label:
    kinds = ["made", "single", "apps", "people", "amount", "file"]
    kind = rng.choices(kinds, [30, 9, 1, 1, 2, 1])[0]
    if kind == "made":
        slots = {key: synonyms(name, rng) for key, name in _SLOTS.items()}
        return Label(tuple(rng.choice(packaged(_WORDS)["patterns"])), slots)
    if kind == "amount":
        wordings = rng.choice([("{n} {unit}s", "{n} {unit}"), ("{n}%", "{n} percent"), ("{n}",)])
        return Label(wordings, {"n": _number(rng), "unit": synonyms("units", rng)})
    if kind == "file":
        name = f"{{t}}{rng.choice(['', '_', '-'])}{{n}}.{word('suffixes', rng)}"
        return Label((name,), {"t": (word("things", rng),), "n": _number(rng)[:1]})
    return Label(("{s}",), {"s": synonyms(kind, rng)})


def synonyms(name: str, rng: random.Random) -> Synonyms:
    words = rng.choice(packaged(_WORDS)[name].split()).replace("_", " ").split("/")
    return tuple(rng.sample(words, len(words)))


def word(name: str, rng: random.Random) -> str:
    return synonyms(name, rng)[0]


def _number(rng: random.Random) -> Synonyms:
    digits = str(rng.choice([1, 2, 3, 5, 10, 15, 20, 30, 45, 100, rng.randrange(60)]))
    return digits, _NUMBERS.get(digits, digits)


def _capital(text: str) -> str:
    text = re.sub(r"(?<=[^aeiou])ys\b", "ies", re.sub(r"ss\b(?<![eaio]ss)", "s", text))
    return text[:1].upper() + text[1:] if text[1:2].islower() else text
