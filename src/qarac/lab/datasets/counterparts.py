"""Sentences about someone at work, each with the same words about a man and about a woman."""

import random
import re
from pathlib import Path

from qarac.inference.resolver.genders import swapped
from qarac.lab.datasets import publishers
from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.rows import Counterparts, Rows, split_of

_ABOUT_SOMEONE = re.compile(r"(A|The) (?:man|woman|person|guy|lady) (.{8,50})")
_SUBJECTS = [("man", "woman")] * 3 + [("gentleman", "lady"), ("boy", "girl"), ("father", "mother")]
_ROWS_PER_ROLE = 24


def counterparts(data: Path) -> Rows:
    """Put roles into SNLI's sentences. A role is wholly in train or wholly in dev."""
    hypotheses = (pair.sentence1 for pair in publishers.nli(data, "snli_1.0_train"))
    matches = filter(None, map(_ABOUT_SOMEONE.fullmatch, hypotheses))
    frames = sorted({(match[1], match[2]) for match in matches if swapped(match[2]) == match[2]})
    rng = random.Random(0)
    for role in packaged("roles.toml")["roles"]:
        for article, predicate in rng.choices(frames, k=_ROWS_PER_ROLE):
            people = role, *rng.choice(_SUBJECTS)
            texts = (f"{_agreeing(article, noun)} {noun} {predicate}" for noun in people)
            yield split_of(role), Counterparts(*texts)


def _agreeing(article: str, noun: str) -> str:
    return "An" if article == "A" and noun[0] in "aeio" else article
