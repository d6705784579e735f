"""Textbook syllogisms, and the fallacies that look like them, made from `categories.toml`."""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path

from qarac.lab.datasets.rows import Premises
from qarac.reasoning.splices import NOT, SINGULAR, as_sentence, linked

_ROUNDS = 4


def generated() -> Iterator[tuple[str, Premises]]:
    """Each row with its category."""
    table = tomllib.loads(Path(__file__).with_name("categories.toml").read_text())["categories"]
    chance = random.Random(0)
    for one, many, facts, *members in table * _ROUNDS:
        _, strangers, strange_facts, *_ = chance.choice([row for row in table if row[0] != one])
        for member in members:
            fact = chance.choice(facts)
            sibling = chance.choice([other for other in members if other != member])
            rule = chance.choice(
                [
                    f"all {many} {fact}",
                    f"{many} {fact}",
                    f"every {one.partition(' ')[2]} {linked(SINGULAR, fact)}",
                ]
            )
            is_plural, quantifier = chance.random() < 0.6, chance.choice(["all ", "all ", ""])
            membership = _says(member, f"are {many}", is_plural, quantifier, f"is {one}")
            conclusion = _says(member, fact, is_plural, quantifier)
            rows = [
                (rule, membership, conclusion),
                (rule, membership, conclusion),
                (membership, _says(sibling, f"are {many}", is_plural, quantifier, f"is {one}"), ""),
                chance.choice(
                    [
                        (conclusion, _says(sibling, fact, is_plural, quantifier), ""),
                        (rule, conclusion, ""),
                        (f"some {many} {fact}", membership, ""),
                        (f"all {strangers} {chance.choice(strange_facts)}", membership, ""),
                    ]
                ),
            ]
            denied = chance.choice(strange_facts)
            if is_plural and "/" in member:
                rows.append((f"no {many} {denied}", membership, _says(member, denied, True, "no ")))
            else:
                denial = _says(member, denied, False, "", linked(NOT, denied))
                rows.append((f"no {many} {denied}", membership, denial))
            for first, second, result in rows:
                texts = as_sentence(first), as_sentence(second), result and as_sentence(result)
                yield many, Premises(*texts, "syllogisms")


def _says(member: str, fact: str, is_plural: bool, quantifier: str, of_one: str = "") -> str:
    one, _, many = member.partition("/")
    if many and is_plural:
        return f"{quantifier}{many} {fact}"
    return f"{one} {of_one or linked(SINGULAR, fact)}"
