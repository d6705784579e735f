"""Removes the line numbers in the margin of a pleading, a bill or a manuscript."""

from collections.abc import Sequence
from itertools import pairwise

from qarac.documents.pdf.lines import Word, lines_of
from qarac.documents.pdf.order import is_prose

_MIN_NUMBERS = {1: 5, 5: 3, 10: 3}  # By the step from one number to the next.
_STRAYS = 0.05  # The share of other words that may reach into the margin, as a footer's do.


def without_line_numbers(words: list[Word]) -> list[Word]:
    """Drop numbers that count up evenly beside running text. Those of a list or a table's rows stay."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 6]
    others = [word for word in words if not word.text.isdecimal()]
    if len(numbers) < min(_MIN_NUMBERS.values()) or not others:
        return words
    strays = int(_STRAYS * len(others))
    left = sorted(word.left for word in others)[strays]
    right = sorted(word.right for word in others)[-1 - strays]
    for margin in ([w for w in numbers if w.right < left], [w for w in numbers if w.left > right]):
        if counter := set(_counting(margin)):
            rest = [word for word in words if word not in counter]
            if _is_running_text(rest, counter):
                return rest
    return words


def _counting(numbers: Sequence[Word]) -> list[Word]:
    """Return the longest run of numbers, one under another, that count up as line numbers do."""
    downwards = sorted(numbers, key=lambda word: word.baseline)
    found: list[Word] = []
    for step, least in _MIN_NUMBERS.items():
        runs: dict[int, list[Word]] = {}
        for word in downwards:
            run = runs.get(int(word.text) - step)
            if run and abs(word.right - run[-1].right) < 1.5 * word.size:
                run.append(word)
                runs[int(word.text)] = runs.pop(int(word.text) - step)
            else:
                runs.setdefault(int(word.text), [word])
        found = max([found, *(run for run in runs.values() if len(run) >= least)], key=len)
    return found


def _is_running_text(words: Sequence[Word], counter: set[Word]) -> bool:
    """Return whether numbers fall in mid-sentence, beside lines that are not split into cells."""
    heights = {round(word.baseline) + error for word in counter for error in (-2, -1, 0, 1, 2)}
    lines = lines_of(words, 0)
    numbered = [line for line in lines if round(line.baseline) in heights] or lines
    whole = [line.text for line in numbered if len(line.cells) == 1]
    is_wrapped = sum(a[-1] not in ".;" and b[0].islower() for a, b in pairwise(whole))
    return len(whole) > 0.7 * len(numbered) and is_prose(whole) and is_wrapped >= len(whole) / 5
