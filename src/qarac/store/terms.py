"""Text as keyword search sees it. Stores index these terms, so that all of them match alike.

The terms are part of the stored format: changing them needs a migration.
"""

import re
import threading
import unicodedata

import apsw

Phrase = tuple[str, ...]
"""Terms that must stand next to each other."""

# Scripts written without spaces (Thai, Lao, Myanmar, Khmer, kana, Han), and Hangul, whose particles
# join the word before. Each character is a term, and a query looks for neighbouring pairs.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f]"
)
_TOKENIZER = ["unicode61", "remove_diacritics", "2", "categories", "L* N* Co Mc Mn"]
_local = threading.local()


def terms(text: str) -> list[str]:
    """The text's words in order: lower-cased, without accents, and stemmed."""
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
