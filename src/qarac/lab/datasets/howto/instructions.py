"""Sentences from `instructions.toml`, with the spans of their steps."""

import random
import re
import tomllib
from functools import cache
from pathlib import Path

from qarac.lab.datasets import facts
from qarac.lab.datasets.howto.labels import label, word
from qarac.lab.datasets.rows import Instructed, Rows, split_of

_SENTENCES = 24_000
_LONGEST = 240  # Characters.
_PROSE = 40  # One of this many statements of fact joins them, as a sentence without a step.
_LISTS = {
    "app": "apps",
    "thing": "things",
    "aspect": "aspects",
    "quality": "qualities",
    "verb": "verbs",
}
_MARK = re.compile(r"\[(\w+)=([^]]*)\]")
_NONE = (0, 0)


def instructions(data: Path) -> Rows:
    chance = random.Random(0)
    rows = [_parsed(_as_printed(_expanded("sentence", chance), chance)) for _ in range(_SENTENCES)]
    rows += [Instructed(pair[0].text, ()) for _, pair in list(facts.generated())[::_PROSE]]
    return ((split_of(row.text, 40), row) for row in rows if len(row.text) <= _LONGEST)


def _expanded(rule: str, chance: random.Random) -> str:
    if rule in _LISTS:
        return word(_LISTS[rule], chance)
    if rule == "label":
        text = label(chance).text
        titled = re.sub(r"\b[a-z](?=\w{2})(?!nd\b|he\b|or\b)", lambda one: one[0].upper(), text)
        return chance.choices([text, titled, text.upper(), text.lower()], [24, 12, 1, 1])[0]
    if rule in ("value", "digits"):
        return _value(chance) if rule == "value" else str(chance.randrange(1000))
    choices, weights = _grammar()[rule]
    return re.sub(
        r"<(\w+)>", lambda one: _expanded(one[1], chance), chance.choices(choices, weights)[0]
    )


def _value(chance: random.Random) -> str:
    thing, person, number = word("things", chance), word("people", chance), chance.randrange(10**9)
    return chance.choice(
        [
            *(
                thing,
                thing,
                person,
                person,
                label(chance).text,
                f"{word('qualities', chance)} {thing}",
            ),
            *(
                str(number),
                str(number % 500),
                f"{thing}{number % 9}",
                f"my_{thing}",
                f"{thing}.org",
            ),
            *(
                f"{person.split()[0].lower()}@example.com",
                label(chance).text.title().replace(" ", ""),
            ),
            *(
                "hello",
                f"See you at {number % 12}",
                f"Thanks, {person}!",
                f"192.168.0.{number % 99}",
            ),
        ]
    )


def _as_printed(marked: str, chance: random.Random) -> str:
    """With capitals, and with the slips of text that was taken from a web page."""
    if chance.random() < 0.95:
        marked = f"^{marked}"
    marked = re.sub(r"\^+(\(?(?:\[\w+=)?)(.)", lambda one: one[1] + one[2].upper(), marked)
    if chance.random() < 0.1:
        marked = re.sub(r"(?<=\w)'(?=\w)", chance.choice(" ’"), marked)
    return marked


def _parsed(marked: str) -> Instructed:
    text, done, waiting = "", 0, _NONE
    steps: list[list[tuple[int, int]]] = []
    kinds = []
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        span, text, done = (len(text), len(text) + len(mark[2])), text + mark[2], mark.end()
        if mark[1] == "p":
            waiting = span
        elif mark[1] in ("o", "a"):
            steps[-1][1 + (mark[1] == "a")] = span
        else:
            kinds.append(mark[1])
            steps.append([span, waiting, _NONE])
            waiting = _NONE
    found = tuple(
        (kind, verb, on, value) for kind, (verb, on, value) in zip(kinds, steps, strict=True)
    )
    return Instructed(text + marked[done:], found)


@cache
def _grammar() -> dict[str, tuple[list[str], list[int]]]:
    """Choices are parted by a bar or a new line. An underscore at either end stands for nothing."""
    rules = tomllib.loads(Path(__file__).with_name("instructions.toml").read_text("utf-8"))
    grammar = {}
    for name, text in rules.items():
        parts = [re.split(r"(?<=^\d)\*|(?<=^\d\d)\*", one) for one in re.split(r" \| |\n", text)]
        grammar[name] = (
            [part[-1].strip("_") for part in parts],
            [int(part[0]) if len(part) > 1 else 1 for part in parts],
        )
    return grammar
