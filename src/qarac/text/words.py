"""Words and their stems, by Porter's stemmer as SQLite's FTS5 has it.

Every store indexes `terms`, which are therefore part of the stored format: a change needs a migration.
"""

import re
import string
import threading
import unicodedata
from functools import lru_cache

import apsw

from qarac.aliases import Span
from qarac.text.lexicon import ARTICLES, STOP_WORDS

Phrase = tuple[str, ...]
"""Terms that must stand next to each other."""

# Scripts written without spaces (Thai, Lao, Myanmar, Khmer, kana, Han), and Hangul, whose particles
# join the word before. Each character is a term, and a query looks for neighbouring pairs.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f]"
)
_TOKENIZER = ["unicode61", "remove_diacritics", "2", "categories", "L* N* Co Mc Mn"]
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|\w+")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_local = threading.local()


def terms(text: str) -> list[str]:
    """Return the text's words in order: lower-cased, without accents, and stemmed."""
    if not hasattr(_local, "stem"):
        _local.stem = apsw.Connection(":memory:").fts5_tokenizer("porter", _TOKENIZER)
    spaced = UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text))
    words: list[str] = _local.stem(
        spaced.encode(errors="replace"),
        apsw.FTS5_TOKENIZE_DOCUMENT,
        None,
        include_offsets=False,
        include_colocated=False,
    )
    return words


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """Return the stem of one word or number."""
    return " ".join(terms(word))


def stems(text: str) -> set[str]:
    """Return the stems of a text's words. A number such as 1,850 is one word."""
    return set(map(stem, _WORD.findall(text)))


def content_stems(text: str) -> set[str]:
    """Return the stems of the words that aren't stop words."""
    return {stem(word) for word in _WORD.findall(text) if word.lower() not in STOP_WORDS}


def unshared_words(text: str, other: str) -> list[Span]:
    """Return the words of a text that the other lacks, whatever their letter case or ending."""
    shared = stems(other)
    return [word.span() for word in _WORD.finditer(text) if stem(word[0]) not in shared]


def normalise(answer: str) -> str:
    """Return an answer without letter case, punctuation or articles, as SQuAD compares them."""
    words = answer.lower().translate(_NO_PUNCTUATION).split()
    return " ".join(word for word in words if word not in ARTICLES)
