"""The same inferences about other things, so that a decoder learns their form and not their words."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from qarac.lab.datasets.rows import Inference
from qarac.text.lexicon import STOP_WORDS
from qarac.text.words import stem

_COPIES = 2
_SHARE = 0.5  # Of a row's content words, which are replaced.
_WORD = re.compile(r"[^\W\d_]+")
_ENDING = re.compile(r"(s|ed|ing|ly|al|ion)?$")


def recast(rows: Sequence[Inference]) -> Iterator[Inference]:
    """Replace words throughout a row by others that have stood in a like place, with a like ending."""
    alike = defaultdict(list)
    for row in rows:
        for word, slot in _slots(row).items():
            alike[slot].append(word)
    rng = random.Random(0)
    for row in list(rows) * _COPIES:
        chosen = (pair for pair in _slots(row).items() if rng.random() < _SHARE)
        new = {word: rng.choice(alike[slot]) for word, slot in chosen}
        yield Inference(*(_replaced(text, new) for text in astuple(row)))


def _slots(row: Inference) -> dict[str, tuple[str, str]]:
    """Return the stop word before each content word and its ending, if the row has one form of it."""
    said = _WORD.findall(" ".join(astuple(row)).lower())
    forms = defaultdict(set)
    for word in said:
        forms[stem(word)].add(word)
    return {
        word: (before * (before in STOP_WORDS), word[next(_ENDING.finditer(word)).start() :])
        for before, word in zip(["", *said], said, strict=False)
        if word not in STOP_WORDS and len(word) > 2 and len(forms[stem(word)]) == 1
    }


def _replaced(text: str, new: dict[str, str]) -> str:
    return _WORD.sub(lambda word: new.get(word[0].lower(), word[0]), text)
