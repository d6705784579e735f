"""Sentences from `instructions.toml`, with the spans of their steps."""

import random
import re
from functools import cache
from pathlib import Path

from qarac.lab.datasets.claims import facts
from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.howto.labels import label, word
from qarac.lab.datasets.rows import Instructed, Rows, split_of

_SENTENCES = 24_000
_MAX_CHARACTERS = 240
_PROSE_ONE_IN = 40  # One in this many statements of fact is added, as a sentence without a step.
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
    rng = random.Random(0)
    rows = [_parsed(_as_printed(_expanded("sentence", rng), rng)) for _ in range(_SENTENCES)]
    rows += [Instructed(pair[0].text, ()) for _, pair in list(facts.generated())[::_PROSE_ONE_IN]]
    return ((split_of(row.text, 40), row) for row in rows if len(row.text) <= _MAX_CHARACTERS)


def _expanded(rule: str, rng: random.Random) -> str:
    if rule in _LISTS:
        return word(_LISTS[rule], rng)
    if rule == "label":
        text = label(rng).text
        titled = re.sub(r"\b[a-z](?=\w{2})(?!nd\b|he\b|or\b)", lambda m: m[0].upper(), text)
        return rng.choices([text, titled, text.upper(), text.lower()], [24, 12, 1, 1])[0]
    if rule in ("value", "digits"):
        return _value(rng) if rule == "value" else str(rng.randrange(1000))
    choices, weights = _grammar()[rule]
    choice = rng.choices(choices, weights)[0]
    return re.sub(r"<(\w+)>", lambda match: _expanded(match[1], rng), choice)


def _value(rng: random.Random) -> str:
    thing, person, number = word("things", rng), word("people", rng), rng.randrange(10**9)
    values = [thing, thing, person, person, label(rng).text]
    values += [f"{word('qualities', rng)} {thing}", str(number), str(number % 500)]
    values += [f"{thing}{number % 9}", f"my_{thing}", f"{thing}.org"]
    values += [f"{person.split()[0].lower()}@example.com", label(rng).text.title().replace(" ", "")]
    values += [
        "hello",
        f"See you at {number % 12}",
        f"Thanks, {person}!",
        f"192.168.0.{number % 99}",
    ]
    return rng.choice(values)


def _as_printed(marked: str, rng: random.Random) -> str:
    """Add capitals, and the slips of text that was taken from a web page."""
    if rng.random() < 0.95:
        marked = f"^{marked}"
    marked = re.sub(r"\^+(\(?(?:\[\w+=)?)(.)", lambda m: m[1] + m[2].upper(), marked)
    if rng.random() < 0.1:
        marked = re.sub(r"(?<=\w)'(?=\w)", rng.choice(" ’"), marked)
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
    found = ((kind, verb, on, value) for kind, (verb, on, value) in zip(kinds, steps, strict=True))
    return Instructed(text + marked[done:], tuple(found))


@cache
def _grammar() -> dict[str, tuple[list[str], list[int]]]:
    """Read each rule's choices and weights. Bars and lines part them; an outer underscore is dropped."""
    grammar = {}
    for name, text in packaged("howto/instructions.toml").items():
        parts = [re.split(r"(?<=^\d)\*|(?<=^\d\d)\*", way) for way in re.split(r" \| |\n", text)]
        grammar[name] = (
            [part[-1].strip("_") for part in parts],
            [int(part[0]) if len(part) > 1 else 1 for part in parts],
        )
    return grammar
