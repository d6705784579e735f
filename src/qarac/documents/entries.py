"""Distinguishes a wrapped paragraph from lines that each stand alone, such as bullets or log entries."""

import re
from collections.abc import Sequence
from itertools import pairwise

BULLET = re.compile(r"\s*(?:[-*+–•◦▪‣●]|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z])[.)]|\d+\.\d+\.\d+\.)\s")

_LOG = re.compile(
    r"\W?(?:\d{4}[-/]\d\d[-/]\d\d|(?:\w{3} +\d\d? )?\d\d:\d\d:\d\d|\d{1,3}(?:\.\d{1,3}){3} "
    r"|(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b)"
)
_FIELD = re.compile(r"[\w.#/()'-]{1,40}(?: [\w.#/()'-]{1,20}){0,3}(?::\s|\s*=|：|\t)\s*\S")
_FINISHED = re.compile(r"[.!?。！？][\"'”’)\]]*(?:\[\d+\])?$")
_UNFINISHED = re.compile(
    r"(?:[,(]|[a-z]-|\b(?:a|an|the|and|or|of|to|in|on|at|by|for|from|with|than|that|is|are|was|were))$"
)
_MIN_WRAP_COLUMNS = 30
_MAX_WRAP_COLUMNS = 200


def finished(text: str) -> bool:
    """Return whether `text` ends as a sentence does."""
    return bool(_FINISHED.search(text[-10:]))


def unfinished(text: str) -> bool:
    """Return whether `text` ends with a comma, a hyphen or a word that no English sentence ends with."""
    return bool(_UNFINISHED.search(text[-10:]))


def entries(lines: Sequence[str], *, as_typed: bool = True) -> list[range]:
    """Group the non-blank lines of one paragraph into bullets, log entries, facts and prose.

    Args:
        as_typed: Whether the lines have their lengths from the file. If so, one that stops short
            of the margin was ended on purpose. Lines that have lost their markup can't show that.
    """
    bare = [line.strip() for line in lines]
    width = max(map(len, lines), default=0)
    lower_case = any(line[:1].islower() for line in bare[1:])
    is_unpunctuated = not any(finished(line) or unfinished(line) for line in bare)
    is_word_list = width < _MIN_WRAP_COLUMNS and not any(map(BULLET.match, bare))
    all_apart = is_unpunctuated and (is_word_list or not lower_case)

    def starts_entry(index: int) -> bool:
        above, line = bare[index - 1], bare[index]
        if _LOG.match(line) and (_LOG.match(bare[0]) or not unfinished(above)):
            return True
        if BULLET.match(line):
            return line[0] not in "0123456789" or not unfinished(above)
        if _FIELD.match(above) and _FIELD.match(line):
            return True
        if unfinished(above):
            return False
        if all_apart:
            return True
        if line[:1].islower():
            return False
        if _FIELD.match(line) and _FIELD.match(bare[0]):
            return True
        next_word = line.partition(" ")[0]
        had_room = len(lines[index - 1]) + len(next_word) < 0.8 * width
        return as_typed and (had_room or len(above) > _MAX_WRAP_COLUMNS)

    starts = [index for index in range(len(lines)) if index == 0 or starts_entry(index)]
    return [range(start, stop) for start, stop in pairwise([*starts, len(lines)])]
