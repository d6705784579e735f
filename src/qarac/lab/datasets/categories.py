"""Textbook syllogisms, and the fallacies that look like them, made from `categories.toml`."""

import random
from collections.abc import Iterator

from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.rows import Premises
from qarac.reasoning.splices import NOT, SINGULAR, as_sentence, linked

_ROUNDS = 4


def generated() -> Iterator[tuple[str, Premises]]:
    """Generate pairs of premises, each with the name of its category."""
    table = packaged("categories.toml")["categories"]
    rng = random.Random(0)
    for one, many, facts, *members in table * _ROUNDS:
        _, strangers, strange_facts, *_ = rng.choice([row for row in table if row[0] != one])
        for member in members:
            fact = rng.choice(facts)
            sibling = rng.choice([other for other in members if other != member])
            every = f"every {one.partition(' ')[2]} {linked(SINGULAR, fact)}"
            rule = rng.choice([f"all {many} {fact}", f"{many} {fact}", every])
            is_plural, quantifier = rng.random() < 0.6, rng.choice(["all ", "all ", ""])
            membership = _says(member, f"are {many}", is_plural, quantifier, f"is {one}")
            conclusion = _says(member, fact, is_plural, quantifier)
            fallacies = [
                (conclusion, _says(sibling, fact, is_plural, quantifier), ""),
                (rule, conclusion, ""),
                (f"some {many} {fact}", membership, ""),
                (f"all {strangers} {rng.choice(strange_facts)}", membership, ""),
            ]
            fellow = _says(sibling, f"are {many}", is_plural, quantifier, f"is {one}")
            rows = [(rule, membership, conclusion)] * 2
            rows += [(membership, fellow, ""), rng.choice(fallacies)]
            denied = rng.choice(strange_facts)
            if is_plural and "/" in member:
                denial = _says(member, denied, True, "no ")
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
