"""Pairs of statements about made-up subjects: restatements, conflicts, and look-alikes that are both true."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from qarac.checking.judge import Statement
from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.mutations import as_question
from qarac.reasoning.splices import as_sentence

Labelled = tuple[Statement, Statement, str]

_PAIRS_FOR_A_FACT = 60
_FILLERS = ("note that {}", "as a rule, {}", "{}, as explained above", "please remember that {}")


def generated() -> Iterator[tuple[str, Labelled]]:
    """Generate labelled pairs, each with the kind of its subject."""
    for path in sorted(Path(__file__).with_name("subjects").glob("*.toml")):
        for kind, subject in packaged(f"claims/subjects/{path.name}").items():
            writer = _Writer(subject, random.Random(kind))
            for _ in range(_PAIRS_FOR_A_FACT * len(subject["values"] + subject["opposites"])):
                yield kind, writer.pair()


class _Writer:
    def __init__(self, subject: dict[str, Any], rng: random.Random) -> None:
        self._subject, self._rng = subject, rng
        self._values: dict[str, list[str]] = packaged("values.toml")

    def pair(self) -> Labelled:
        """Write two wordings that agree or conflict. Some are then set apart by one difference."""
        rng, subject = self._rng, self._subject
        label = "entailment" if rng.random() < 0.3 else "contradiction"
        differences = ["none", "subject", "time", "attribute", "list"]
        difference = rng.choices(differences, [12, 5, 2, 3, 1.5])[0]
        first, second = self._wordings(label == "entailment", difference == "list")
        if difference == "attribute":
            first, second = self._two_attributes()
        one, other = self._two(rng.choice(subject["when"]))
        if difference == "time" or rng.random() < 0.12:
            first = self._qualified(first, one)
            second = self._qualified(second, other if difference == "time" else one)
        one, other = self._two(rng.choice(subject["names"]))
        statements = self._named(first, second, one, other if difference == "subject" else one)
        if difference == "list" and label == "entailment":
            difference = "none"
        return *statements, label if difference == "none" else "apart"

    def _wordings(self, agreeing: bool, listed: bool) -> tuple[str, str]:
        rng, subject = self._rng, self._subject
        facts = subject["lists"] if listed else subject["values"] + subject["opposites"]
        fact = rng.choice(facts)
        if "/" in fact:
            sides = [fact[: fact.index("/")], fact[fact.index("/") + 1 :]]
            rng.shuffle(sides)
            return rng.choice(sides[0]), rng.choice(sides[0 if agreeing else 1])
        one, other = self._two(fact[0])
        first, second = rng.choices(fact[1:], k=2)
        return first.replace("{v}", one), second.replace("{v}", one if agreeing else other)

    def _two_attributes(self) -> tuple[str, str]:
        """Word two different facts, often neighbours in the file, since those are the most alike."""
        rng = self._rng
        facts = self._subject["values"] + self._subject["opposites"]
        place = rng.randrange(len(facts))
        step = rng.choice([1, rng.randrange(1, len(facts))])
        first, second = (
            rng.choice([text for text in fact if "{s}" in text]).replace(
                "{v}", self._filled(fact[0])
            )
            for fact in rng.sample([facts[place], facts[place - step]], 2)
        )
        return first, second

    def _named(self, first: str, second: str, one: str, other: str) -> tuple[Statement, Statement]:
        """Name each subject in its sentence, or only in the heading or the parties above it."""
        rng, the = self._rng, self._subject["the"]
        if one == other and rng.random() < 0.25:
            evidence, claim = self._statement(first, the), self._statement(second, the)
        else:
            if self._subject.get("parties") and rng.random() < 0.3:
                names = self._two("{person}")
                one, other = names[0], names[one != other]
                headed, named = [True, rng.random() < 0.5], f"{the} of {other}"
            else:
                headed, named = [rng.random() < 0.35, rng.random() < 0.25], other
            evidence = self._statement(first, *((the, one) if headed[0] else (one,)))
            claim = self._statement(second, *((the, other) if headed[1] else (named,)))
        if _as_heading(other) not in claim.context and rng.random() < 0.45:
            question = as_question(claim.text) if rng.random() < 0.4 else None
            claim = replace(claim, text=question or claim.text, context=())
        return evidence, claim

    def _statement(self, wording: str, name: str, heading: str = "") -> Statement:
        rng = self._rng
        text = wording.replace("{s}", name)
        if rng.random() < 0.1:
            text = rng.choice(_FILLERS).format(text)
        labels = rng.sample(self._values["title"], rng.choice([0, 1, 1, 2]))
        if heading:
            labels.insert(rng.randint(0, len(labels)), _as_heading(heading))
        return Statement(as_sentence(text), tuple(labels))

    def _qualified(self, text: str, when: str) -> str:
        return f"{when}, {text}" if self._rng.random() < 0.4 else f"{text} {when}"

    def _two(self, pattern: str) -> tuple[str, str]:
        """Fill a pattern with two different values, mostly of one form."""
        if self._rng.random() < 0.8 and pattern[1:-1] in self._values:
            forms = [form for form in self._values[pattern[1:-1]] if re.search(r"N\d|\{", form)]
            pattern = self._rng.choice(forms or [pattern])
        first = second = self._filled(pattern)
        while second == first:
            second = self._filled(pattern)
        return first, second

    def _filled(self, pattern: str) -> str:
        rng = self._rng
        form = rng.choice(pattern.split("|"))
        text = re.sub(r"N(\d+)-(\d+)", lambda n: str(rng.randint(int(n[1]), int(n[2]))), form)
        return re.sub(
            r"\{(\w\w+)\}", lambda found: self._filled(rng.choice(self._values[found[1]])), text
        )


def _as_heading(name: str) -> str:
    return as_sentence(name.removeprefix("the "))[:-1]
