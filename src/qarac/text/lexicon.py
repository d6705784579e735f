"""The word lists of `lexicon.toml`."""

import tomllib
from pathlib import Path

LISTS: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def word_set(*names: str) -> frozenset[str]:
    """Return the words of the named lists."""
    return frozenset(word for name in names for word in LISTS[name].split())


def any_of(words: frozenset[str]) -> str:
    """Return a regular expression that matches one of the words, trying the longest first."""
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


def _graded(name: str, ending: str) -> frozenset[str]:
    """Return each adjective of a list with "er" or "est", in every way that English might spell it."""
    return frozenset(
        stem + ending
        for word in word_set(name)
        for stem in (word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i")
    )


_CLASSES = "determiners", "auxiliaries", "prepositions", "conjunctions", "pronouns"
FUNCTION_WORDS = word_set(*_CLASSES, "other_function_words")
ARTICLES = word_set("articles")
STOP_WORDS = FUNCTION_WORDS - word_set("significant")
DETERMINERS, AUXILIARIES, PREPOSITIONS, CONJUNCTIONS, PRONOUNS = (
    any_of(word_set(name)) for name in _CLASSES
)
"""Regular expressions for the classes of function words. The pronouns are third-person ones."""

_ADJECTIVES = "adjectives_up", "adjectives_down", "adjectives_other"
COMPARATIVES, SUPERLATIVES = (
    frozenset(irregular.split()).union(*(_graded(name, ending) for name in _ADJECTIVES))
    for ending, irregular in (
        ("er", "better worse more less"),
        ("est", "best worst most least eldest farthest furthest"),
    )
)
UPWARD, DOWNWARD = (
    word_set(f"words_{way}").union(*(_graded(f"adjectives_{way}", end) for end in ("er", "est")))
    for way in ("up", "down")
)
"""Words that ask for the greater of some values, and words that ask for the lesser."""
