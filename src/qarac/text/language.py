"""Whether a text is in a language that the English models don't know."""

import re
from functools import lru_cache

from qarac.text.lexicon import word_set

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_ENGLISH_WORDS = word_set("only_english")  # They spare most texts the identifier's start.
_MIN_ENGLISH_SHARE = 0.07
_MIN_WORDS = 3
_SAMPLE_LENGTH = 600  # Characters.
_MIN_MARGIN = 12  # In log-odds, over English. Names and codes can sway a text of a few words.


@lru_cache(maxsize=4096)
def is_foreign(text: str) -> bool:
    """Whether a text is clearly foreign. Names, numbers and two Latin-script words pass as English."""
    text = text[:_SAMPLE_LENGTH].encode(errors="replace").decode()
    words = _WORD.findall(text.lower())
    if sum(word in _ENGLISH_WORDS for word in words) > _MIN_ENGLISH_SHARE * len(words):
        return False
    letters = "".join(words)
    if 2 * len(_LATIN.findall(letters)) < len(letters):
        return True
    if len(words) < _MIN_WORDS:
        return False
    import py3langid

    scores = dict(py3langid.rank(text))
    best = max(scores, key=scores.__getitem__)
    is_language = best != "zxx"  # The code for "no linguistic content".
    return is_language and bool(scores[best] - scores["en"] > _MIN_MARGIN)
