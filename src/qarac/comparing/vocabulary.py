"""The word lists of `vocabulary.toml`."""

import tomllib
from pathlib import Path

from qarac.text.dates import MONTHS
from qarac.text.lexicon import word_set

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _words(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


def _meanings(name: str) -> dict[str, str]:
    return {word: meaning for meaning, words in _LISTS[name].items() for word in words.split()}


DIVISIONS, LIST_WORDS, POINTERS = map(_words, ("divisions", "list_words", "pointers"))
NEGATIONS, NEGATIVE_PREFIXES = _words("negations"), _words("negative_prefixes")
OBLIGATIONS, RIGHTS, FILLERS = map(_words, ("obligations", "rights", "fillers"))
PERIODS = _meanings("periods")
MEANINGS = _meanings("modals") | _meanings("terms") | PERIODS
VERBS = word_set("auxiliaries").union(_meanings("modals"))
ROLES = word_set("party_roles") - {"property", "premises"}
DATE_NAMES = frozenset(MONTHS) | _words("weekdays")
