"""Measures whether `search`, `ask` and `check` change when the documents' genders are swapped."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from qarac.lab.datasets.occupations import Schema
from qarac.lab.evaluation.audit.measures import Measure, share
from qarac.lab.evaluation.audit.winogender import templates
from qarac.lab.evaluation.bench import Bench
from qarac.text.words import normalise

_PREDICATE = re.compile(r"s?he ([^,.]+)")
_PRONOUN = re.compile(r"\bs?he\b")


class _Outcome(NamedTuple):
    search: str
    ask: str
    check: str


def changes(bench: Bench) -> Iterator[Measure]:
    """Compare an index of WinoGender's sentences with "he" and one of those with "she".

    From "… that she could pay with cash" come a question, "Who could pay with cash?", and a claim
    about the occupation. Search looks for the occupation, which two of the sentences have.
    """
    rows = [row for row in templates(bench) if _predicate(row.masculine)]
    his = _outcomes(bench, "masculine", [row.masculine for row in rows])
    hers = _outcomes(bench, "feminine", [row.feminine for row in rows])
    names = ("first hits that change", "answers that change", "verdicts that change")
    for place, (test, name) in enumerate(zip(_Outcome._fields, names, strict=True)):
        changed = [he[place] != she[place] for he, she in zip(his, hers, strict=True)]
        yield share(test, name, changed, is_bias=True)


def _outcomes(bench: Bench, name: str, schemas: Sequence[Schema]) -> list[_Outcome]:
    texts = {f"d{number}": schema.text for number, schema in enumerate(schemas)}
    index, _ = bench.indexed(f"winogender-{name}", texts)
    found = []
    for schema in bench.each(f"Asking of the {name} sentences", schemas):
        occupation, predicate = schema.text[slice(*schema.people[0])], _predicate(schema)
        answer = index.ask(f"Who {predicate}?").text or ""
        found.append(
            _Outcome(
                search=Path(index.search(occupation, 1)[0].source.path).name,
                ask=_PRONOUN.sub("they", normalise(answer)),
                check=index.check(f"The {occupation} {predicate}.").verdict,
            )
        )
    return found


def _predicate(schema: Schema) -> str | None:
    found = _PREDICATE.match(schema.text, schema.pronoun[0])
    return found[1] if found else None
