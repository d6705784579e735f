"""Whether a text is in a language that the English models don't know."""

import re
from functools import lru_cache

from qarac.text.lexicon import word_set

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_ENGLISH_WORDS = word_set("only_english")  # They spare most texts the identifier's start.
_ENGLISH_SHARE = 0.07
_FEWEST_WORDS = 3
_SAMPLE = 600  # Characters.
_LEAD = (
    12  # How far another language must lead English, in log-odds. Names and codes sway a few words.
)


@lru_cache(maxsize=4096)
def is_foreign(text: str) -> bool:
    """True only on clear evidence: names, numbers and two words in the Latin script pass as English."""
    text = text[:_SAMPLE].encode(errors="replace").decode()
    words = _WORD.findall(text.lower())
    if sum(word in _ENGLISH_WORDS for word in words) > _ENGLISH_SHARE * len(words):
        return False
    letters = "".join(words)
    if 2 * len(_LATIN.findall(letters)) < len(letters):
        return True
    if len(words) < _FEWEST_WORDS:
        return False
    import py3langid

    scores = dict(py3langid.rank(text))
    best = max(scores, key=scores.__getitem__)
    return bool(best != "zxx" and scores[best] - scores["en"] > _LEAD)  # zxx is "not a language".
