"""Recognises a quotation of text that was already read, however it has been wrapped or trimmed."""

import re
from collections import defaultdict

_WORD = re.compile(r"\w+")
_STRIDE_WORDS = 200
_MAX_CANDIDATES = 100


class Seen:
    """Texts as overlapping windows of words, with an inverted index that keeps each search short."""

    def __init__(self) -> None:
        self._windows: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, text: str) -> None:
        words = _WORD.findall(text.casefold())
        for start in range(0, len(words), _STRIDE_WORDS):
            window = words[start : start + 2 * _STRIDE_WORDS]
            phrase = _phrase(window)
            for word in set(window):
                self._windows[word].append(phrase)

    def __contains__(self, text: str) -> bool:
        words = _WORD.findall(text.casefold())
        starts = range(0, len(words), _STRIDE_WORDS)
        return all(self._has(words[start : start + _STRIDE_WORDS]) for start in starts)

    def _has(self, words: list[str]) -> bool:
        candidates = min((self._windows.get(word, []) for word in words), key=len)
        phrase = _phrase(words)
        return any(phrase in window for window in candidates[-_MAX_CANDIDATES:])


def _phrase(words: list[str]) -> str:
    return f" {' '.join(words)} "
