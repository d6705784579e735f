"""Undoes line-end hyphenation, using the document itself as the dictionary."""

import re
from collections.abc import Iterable, Mapping, Sequence

from qarac.documents.builder import Piece
from qarac.documents.document import Place
from qarac.documents.pdf.lines import Line

_WORD = re.compile(r"\w+(?:-\w+)*")
_HYPHENS = "-", "\xad", "‐"
_BROKEN = re.compile(rf"(\w+)[{''.join(_HYPHENS)}]$")


class Joiner:
    """Joins "disabil-" to "ity" without the hyphen, and "self-" to "locking" with it."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        after_break = False
        for line in lines:
            text = line.text
            words, broken = _WORD.findall(text.lower()), bool(_BROKEN.search(text[-2:]))
            self._words.update(words[after_break : len(words) - broken])
            after_break = broken

    def pieces(self, lines: Sequence[Line], places: Mapping[int, Place]) -> list[Piece]:
        """Return the lines, moving the rest of each broken word up from the line below."""
        pieces: list[Piece] = []
        for line in lines:
            text = line.text
            if pieces and (mended := self._mend(pieces[-1].text, text)):
                whole, text = mended
                pieces[-1] = Piece(whole, pieces[-1].place)
            if text:
                pieces.append(Piece(text, places[line.page]))
        return pieces

    def _mend(self, above: str, below: str) -> tuple[str, str] | None:
        if not above.endswith(_HYPHENS):
            return None
        head, _, rest = below.partition(" ")
        broken, ending = _BROKEN.search(above[-40:]), _WORD.match(head)
        if broken is None or ending is None or head in ("and", "or"):
            return None
        is_compound = self._is_compound(broken[1], ending[0])
        return above[:-1] + "-" * is_compound + head, rest

    def _is_compound(self, left: str, right: str) -> bool:
        if (left + right).lower() in self._words and right[0].isalpha():
            return False
        if not (left[-1].isalpha() and (right[0].islower() or (left + right).isupper())):
            return True
        left, right = left.lower(), right.lower()
        both_words = min(len(left), len(right)) > 3 and {left, right} <= self._words
        return both_words or f"{left}-{right}" in self._words
