"""Writes raised text as an exponent (10^6) or a footnote's mark ([1]), so that it joins no number."""

import re
from collections.abc import Sequence
from itertools import pairwise

from qarac.documents.pdf.lines import Word

RAISED_EMS = 0.2
_MAX_RAISED_EMS = 0.7
_ATTACHED_EMS = 0.35
_TOUCHING_EMS = 0.12
_MAX_MARK_CHARS = 12

_MARK = re.compile(r"\(?(\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z])\)?")
_DENOMINATOR = re.compile(r"⁄|/\d")
_ORDINAL_ENDING = re.compile(r"(?i)st|nd|rd|th|[eè]re?|ème")
_CERTAIN_BASE = re.compile(r"(?:^|[^\w.,])10$|(?<![^\W\d])(?:[kcdmµ]?m|ft|/s)$")
_POSSIBLE_BASE = re.compile(r"(?<![\w.,$€£])(?:\d{1,3}|\d*[^\W\d]{1,2})[)\]]*$")


def with_superscripts(words: Sequence[Word]) -> list[Word]:
    """Attach each raised word of a page to the word before it, and bracket each footnote's own mark."""
    words = _with_fractions(words)
    openers = _footnote_marks(words)
    notes = set(openers.values())
    done: list[Word] = []
    index = 0
    while index < len(words):
        word, stop = words[index], _end_of_superscript(words, index)
        if index in openers:
            word = word._replace(text=f"[{openers[index]}]")
        elif stop > index + 1:
            raised = _raised_text(words[index + 1 : stop])
            word = word._replace(
                text=_attached(word.text, raised, notes), right=words[stop - 1].right
            )
        if done and _resumes(done[-1], words[index - 1], word):
            done[-1] = done[-1]._replace(text=done[-1].text + word.text, right=word.right)
        else:
            done.append(word)
        index = stop
    return done


def _with_fractions(words: Sequence[Word]) -> list[Word]:
    """Join each raised numerator to the rest of its fraction, which stays apart from a whole number."""
    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else word
        is_numerator = last.text.isdecimal() and last.baseline < word.baseline
        if is_numerator and _DENOMINATOR.match(word.text) and _gap(last, word) < _ATTACHED_EMS:
            word = word._replace(text=last.text + word.text, left=joined.pop().left)
        joined.append(word)
    return joined


def _is_raised(word: Word, base: Word) -> bool:
    rise = (base.baseline - word.baseline) / base.size
    return (
        RAISED_EMS < rise < _MAX_RAISED_EMS
        and word.size <= base.size
        and word.turn == base.turn
        and len(word.text) <= _MAX_MARK_CHARS
    )


def _gap(first: Word, second: Word) -> float:
    return abs(second.left - first.right) / max(first.size, second.size)


def _end_of_superscript(words: Sequence[Word], base: int) -> int:
    stop = base + 1
    while stop < len(words) and _is_raised(words[stop], words[base]):
        is_small = words[stop].size < 0.9 * words[base].size
        gap = abs(words[stop].left - words[stop - 1].right) / words[base].size
        if gap > (_ATTACHED_EMS if is_small else _TOUCHING_EMS):
            break
        stop += 1
    return stop


def _raised_text(words: Sequence[Word]) -> str:
    """Join raised words. Two numbers are two marks, and must not become one number."""
    return words[0].text + "".join(
        "," * (last.text[-1].isdigit() and word.text[0].isdigit() and _gap(last, word) > 0.15)
        + word.text
        for last, word in pairwise(words)
    )


def _footnote_marks(words: Sequence[Word]) -> dict[int, str]:
    """Return, by index, the small raised marks with which a line begins."""
    return {
        index: mark[1]
        for index, (word, after) in enumerate(pairwise(words))
        if word.size < 0.9 * after.size
        and _is_raised(word, after)
        and 0 < after.left - word.left < 4 * after.size
        and (index == 0 or abs(words[index - 1].baseline - after.baseline) > 0.9 * after.size)
        and (mark := _MARK.fullmatch(word.text))
    }


def _attached(base: str, raised: str, notes: set[str]) -> str:
    """Write a superscript after its base. It is a mark if the page has that note or the base is no term."""
    body = raised.rstrip(".,;:")
    punctuation = raised[len(body) :]
    is_word = body.isalpha() and (_ORDINAL_ENDING.fullmatch(body) or body.isupper())
    if not any(map(str.isalnum, body)) or is_word or body.startswith("["):
        return base + raised
    if mark := _MARK.fullmatch(body):
        is_bare = body.isalnum()
        is_power = _CERTAIN_BASE.search(base) or (_POSSIBLE_BASE.search(base) and body not in notes)
        if not (is_bare and is_power):
            return f"{base}[{mark[1]}]{punctuation}"
    return f"{base}^{raised}"


def _resumes(whole: Word, last_piece: Word, word: Word) -> bool:
    """Return whether a word goes on after its superscript, as the comma does in "10^6,"."""
    return (
        _is_raised(last_piece, word)
        and abs(whole.baseline - word.baseline) < RAISED_EMS * word.size
        and _gap(whole, word) < _TOUCHING_EMS
        and not word.text[0].isalnum()
    )
