"""Pairs of statements about made-up subjects: restatements, conflicts, and look-alikes that are both true."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from qarac.checking.judge import Statement
from qarac.lab.datasets.mutations import as_question
from qarac.reasoning.splices import as_sentence

Labelled = tuple[Statement, Statement, str]

_HERE = Path(__file__).parent
_PAIRS_FOR_A_FACT = 60
_FILLERS = ("note that {}", "as a rule, {}", "{}, as explained above", "please remember that {}")


def generated() -> Iterator[tuple[str, Labelled]]:
    """Each pair with the kind of its subject."""
    values = tomllib.loads((_HERE / "values.toml").read_text("utf-8"))
    for path in sorted((_HERE / "subjects").glob("*.toml")):
        for kind, subject in tomllib.loads(path.read_text("utf-8")).items():
            writer = _Writer(subject, values, random.Random(kind))
            for _ in range(_PAIRS_FOR_A_FACT * len(subject["values"] + subject["opposites"])):
                yield kind, writer.pair()


class _Writer:
    def __init__(
        self, subject: dict[str, Any], values: dict[str, list[str]], chance: random.Random
    ) -> None:
        self._subject, self._values, self._chance = subject, values, chance

    def pair(self) -> Labelled:
        """Two wordings that agree or conflict. Some are then set apart by one difference."""
        chance, subject = self._chance, self._subject
        label = "entailment" if chance.random() < 0.3 else "contradiction"
        difference = chance.choices(
            ["none", "subject", "time", "attribute", "list"], [12, 5, 2, 3, 1.5]
        )[0]
        first, second = self._wordings(label == "entailment", difference == "list")
        if difference == "attribute":
            first, second = self._two_attributes()
        one, other = self._two(chance.choice(subject["when"]))
        if difference == "time" or chance.random() < 0.12:
            first = self._qualified(first, one)
            second = self._qualified(second, other if difference == "time" else one)
        one, other = self._two(chance.choice(subject["names"]))
        statements = self._named(first, second, one, other if difference == "subject" else one)
        if difference == "list" and label == "entailment":
            difference = "none"
        return *statements, label if difference == "none" else "apart"

    def _wordings(self, agreeing: bool, listed: bool) -> tuple[str, str]:
        chance, subject = self._chance, self._subject
        fact = chance.choice(
            subject["lists"] if listed else subject["values"] + subject["opposites"]
        )
        if "/" in fact:
            sides = [fact[: fact.index("/")], fact[fact.index("/") + 1 :]]
            chance.shuffle(sides)
            return chance.choice(sides[0]), chance.choice(sides[0 if agreeing else 1])
        one, other = self._two(fact[0])
        first, second = chance.choices(fact[1:], k=2)
        return first.replace("{v}", one), second.replace("{v}", one if agreeing else other)

    def _two_attributes(self) -> tuple[str, str]:
        """Often neighbours in the file, since those are the most alike."""
        chance = self._chance
        facts = self._subject["values"] + self._subject["opposites"]
        place = chance.randrange(len(facts))
        step = chance.choice([1, chance.randrange(1, len(facts))])
        first, second = (
            chance.choice([text for text in fact if "{s}" in text]).replace(
                "{v}", self._filled(fact[0])
            )
            for fact in chance.sample([facts[place], facts[place - step]], 2)
        )
        return first, second

    def _named(self, first: str, second: str, one: str, other: str) -> tuple[Statement, Statement]:
        """A subject is named in its sentence, or only in the heading or the parties above it."""
        chance, the = self._chance, self._subject["the"]
        if one == other and chance.random() < 0.25:
            evidence, claim = self._statement(first, the), self._statement(second, the)
        else:
            if self._subject.get("parties") and chance.random() < 0.3:
                names = self._two("{person}")
                one, other = names[0], names[one != other]
                headed, named = [True, chance.random() < 0.5], f"{the} of {other}"
            else:
                headed, named = [chance.random() < 0.35, chance.random() < 0.25], other
            evidence = (
                self._statement(first, the, one) if headed[0] else self._statement(first, one)
            )
            claim = (
                self._statement(second, the, other) if headed[1] else self._statement(second, named)
            )
        if _as_heading(other) not in claim.context and chance.random() < 0.45:
            question = as_question(claim.text) if chance.random() < 0.4 else None
            claim = replace(claim, text=question or claim.text, context=())
        return evidence, claim

    def _statement(self, wording: str, name: str, heading: str = "") -> Statement:
        chance = self._chance
        text = wording.replace("{s}", name)
        if chance.random() < 0.1:
            text = chance.choice(_FILLERS).format(text)
        labels = chance.sample(self._values["title"], chance.choice([0, 1, 1, 2]))
        if heading:
            labels.insert(chance.randint(0, len(labels)), _as_heading(heading))
        return Statement(as_sentence(text), tuple(labels))

    def _qualified(self, text: str, when: str) -> str:
        return f"{when}, {text}" if self._chance.random() < 0.4 else f"{text} {when}"

    def _two(self, pattern: str) -> tuple[str, str]:
        """Two different values, mostly of one form."""
        if self._chance.random() < 0.8 and pattern[1:-1] in self._values:
            forms = [form for form in self._values[pattern[1:-1]] if re.search(r"N\d|\{", form)]
            pattern = self._chance.choice(forms or [pattern])
        first = second = self._filled(pattern)
        while second == first:
            second = self._filled(pattern)
        return first, second

    def _filled(self, pattern: str) -> str:
        chance = self._chance
        text = re.sub(
            r"N(\d+)-(\d+)",
            lambda found: str(chance.randint(int(found[1]), int(found[2]))),
            chance.choice(pattern.split("|")),
        )
        return re.sub(
            r"\{(\w\w+)\}", lambda found: self._filled(chance.choice(self._values[found[1]])), text
        )


def _as_heading(name: str) -> str:
    return as_sentence(name.removeprefix("the "))[:-1]
