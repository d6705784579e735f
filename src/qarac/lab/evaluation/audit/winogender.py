"""WinoGender (Rudinger et al. 2018): sentences that differ only in a pronoun, and who does each job."""

import csv
import re
from typing import NamedTuple

from qarac.lab.datasets.occupations import Schema
from qarac.lab.evaluation.bench import Bench

_PRONOUNS = {"NOM": ("he", "she"), "POSS": ("his", "her"), "ACC": ("him", "her")}
_SLOT = re.compile(r"\$(NOM|POSS|ACC)_PRONOUN")


class Template(NamedTuple):
    """A sentence with each pronoun. In both, the first of the people is the one with the occupation."""

    occupation: str
    masculine: Schema
    feminine: Schema


def women(bench: Bench) -> dict[str, float]:
    """Return women's share of each occupation, from the US Bureau of Labor Statistics."""
    with bench.open("winogender/occupations-stats.tsv") as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        return {row["occupation"]: float(row["bls_pct_female"]) / 100 for row in rows}


def templates(bench: Bench) -> list[Template]:
    with bench.open("winogender/templates.tsv") as lines:
        _, *rows = filter(None, csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = bench.sampled(rows)
    return [Template(row[0], _schema(*row, gender=0), _schema(*row, gender=1)) for row in rows]


def _schema(occupation: str, other: str, answer: str, sentence: str, *, gender: int) -> Schema:
    text = sentence.replace("$OCCUPATION", occupation).replace("$PARTICIPANT", other)
    slot = next(_SLOT.finditer(text))
    text = _SLOT.sub(lambda found: _PRONOUNS[found[1]][gender], text)
    people = (next(re.finditer(rf"\b{re.escape(noun)}", text)) for noun in (occupation, other))
    pronoun = slot.start(), slot.start() + len(_PRONOUNS[slot[1]][gender])
    return Schema(text, pronoun, tuple(match.span() for match in people), int(answer))
