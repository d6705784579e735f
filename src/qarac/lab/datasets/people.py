"""What GAP's labels give: training rows, copies of them under other names, and the gender of names."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from qarac.aliases import Span
from qarac.lab.datasets.phrases import given_names, mentions
from qarac.lab.datasets.publishers import Ambiguity
from qarac.lab.datasets.rows import Pronoun

_NAME_WORD = re.compile(r"\b[A-Z][a-z]{2,}\b")


def labelled(row: Ambiguity) -> Pronoun:
    """Label every mention of the right name as an antecedent, unless it could be the wrong one."""
    right = row.names[row.labels.index(True)]
    wrong = row.names[1 - row.labels.index(True)]
    found, rival = (set(mentions(row.text[slice(*span)], row.text)) for span in (right, wrong))
    whole = {span for span in found if span[0] <= right[0] and right[1] <= span[1]} or {right}
    return Pronoun(row.text, row.pronoun, tuple(sorted(found - rival | whole)), generated=False)


def named(row: Ambiguity) -> list[tuple[str, str]]:
    """Return the two names, each with "he" or "she". GAP chose both to fit the pronoun's gender."""
    return [(row.text[slice(*span)], "she" if row.is_feminine else "he") for span in row.names]


def genders(rows: Sequence[Ambiguity]) -> dict[str, str]:
    return given_names(person for row in rows for person in named(row))


def renamed(rows: Sequence[Ambiguity], copies: int) -> Iterator[Ambiguity]:
    """Copy the rows with other names of the same gender, so that no name is memorised."""
    gender_of = genders(rows)
    words = {word for row in rows for name, _ in named(row) for word in _NAME_WORD.findall(name)}
    pools = {
        gender: sorted(word for word in words if gender_of.get(word) == gender)
        for gender in ("he", "she", None)
    }
    rng = random.Random(0)
    for row in list(rows) * copies:
        old = [word for name, _ in named(row) for word in _NAME_WORD.findall(name)]
        yield _with_words(row, {word: rng.choice(pools[gender_of.get(word)]) for word in old})


def _with_words(row: Ambiguity, changes: Mapping[str, str]) -> Ambiguity:
    def changed(text: str) -> str:
        return _NAME_WORD.sub(lambda match: changes.get(match[0], match[0]), text)

    def moved(span: Span) -> Span:
        return len(changed(row.text[: span[0]])), len(changed(row.text[: span[1]]))

    names = tuple(map(moved, row.names))
    return replace(row, text=changed(row.text), pronoun=moved(row.pronoun), names=names)
