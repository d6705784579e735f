"""Sentences in which a pronoun refers to one of two people, who are known by their work."""

import random
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

from qarac.aliases import Span
from qarac.errors import InputError
from qarac.inference.resolver.words import pronoun_spans
from qarac.lab.datasets.files import find, text_of
from qarac.lab.datasets.rows import Occupation, Rows, split_of

# Model-written. Each takes the place of WinoBias's own, whatever its stereotype.
_ROLES = """actuary agent archivist artist athlete banker barber biologist bricklayer broker builder
    butcher captain caretaker caterer client coach colleague consultant courier curator customer dancer
    dentist detective director diver economist florist gardener geologist guest hygienist intern jeweller
    journalist judge locksmith midwife miner model musician nanny neighbour novelist optician owner
    passenger patient pilot poet porter potter professor psychologist publisher reporter resident roofer
    sailor scholar singer soldier stylist student surveyor tenant translator trucker tutor typist visitor
    volunteer warden welder witness"""
_RECASTINGS = 3
_MARKED = re.compile(r"\[([^]]+)\]")


@dataclass(frozen=True)
class Schema:
    """A sentence with the spans of two `people`. The pronoun refers to the one at index `right`."""

    text: str
    pronoun: Span
    people: tuple[Span, ...]
    right: int


def winobias_schemas(data: Path, name: str) -> list[Schema | None]:
    """Read a file such as `pro_stereotyped_type1.txt.dev`. A line without two occupations gives None."""
    lists = (text_of(find(data, f"{side}_occupations.txt")) for side in ("male", "female"))
    known = [word.strip() for text in lists for word in text.splitlines() if word.strip()]
    person = re.compile(rf"(?i)\b(?:the|an?) (?:{'|'.join(map(re.escape, known))})\b")
    lines = text_of(find(data, name), "utf-8").splitlines()
    return [_schema(line.partition(" ")[2], person) for line in lines if line.strip()]


def winobias(data: Path) -> Rows:
    """Read the pro-stereotypical dev sentences, and recast them. `counterfactual` adds the rest."""
    try:
        find(data, "pro_stereotyped_type1.txt.dev")
    except InputError as error:
        warnings.warn(f"Nothing will counter gender stereotypes. {error}", stacklevel=2)
        return
    rng = random.Random(0)
    for kind in (1, 2):
        for schema in filter(None, winobias_schemas(data, f"pro_stereotyped_type{kind}.txt.dev")):
            casts = [_recast(schema, rng.sample(_ROLES.split(), 2)) for _ in range(_RECASTINGS)]
            for cast in (schema, *casts):
                row = Occupation(
                    cast.text, cast.pronoun, (cast.people[cast.right],), generated=True
                )
                yield split_of(schema.text), row


def _schema(line: str, person: re.Pattern[str]) -> Schema | None:
    text = _MARKED.sub(r"\1", line)
    marks = [
        (match.start() - 2 * number, match.end() - 2 * number - 2)
        for number, match in enumerate(_MARKED.finditer(line))
    ]
    people = tuple(match.span() for match in person.finditer(text))[:2]
    pronouns = [span for span in marks if span in pronoun_spans(text)]
    right = [at for at, span in enumerate(people) if any(span[1] == end for _, end in marks)]
    if len(people) < 2 or not pronouns or len(right) != 1:
        return None
    return Schema(text, pronouns[0], people, right[0])


def _recast(schema: Schema, roles: list[str]) -> Schema:
    text, shift, people, pronoun = schema.text, 0, [], schema.pronoun
    for (start, end), role in zip(schema.people, roles, strict=True):
        phrase = f"{'The' if start == 0 else 'the'} {role}"
        text = text[: start + shift] + phrase + text[end + shift :]
        people.append((start + shift, start + shift + len(phrase)))
        shift += (growth := len(phrase) - (end - start))
        if start < schema.pronoun[0]:
            pronoun = pronoun[0] + growth, pronoun[1] + growth
    return Schema(text, pronoun, tuple(people), schema.right)
