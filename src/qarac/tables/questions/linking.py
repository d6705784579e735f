"""Which of a question's words name a column, and which a value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from qarac.tables.cells.frame import Frame
from qarac.tables.questions.parsing import STOP, Question
from qarac.text.lexicon import LISTS
from qarac.text.words import terms

_MAX_MENTIONS = 14
_MIN_PREFIX_LENGTH = 3
_SYNONYMS = {
    term: frozenset(terms(group))
    for group in re.split(r"[|\n]", LISTS["table_synonyms"])
    for term in terms(group)
    if len(term) > 1
}
_NATIONALITY_ENDINGS = ("n", "an", "ian", "es", "ish", "i")


class Mention(NamedTuple):
    """Words that name some values of a column.

    Attributes:
        fit: "whole" cells, "part" of them, or a word of them that is "alike".
        share: How much of the shortest of those cells the words are.
    """

    words: range
    column: int
    codes: frozenset[int]
    fit: str
    share: float


class Heading(NamedTuple):
    """The words that name a column. `fit` is "whole", "part", "alike" or "none"."""

    words: frozenset[int]
    fit: str


def name_terms(name: str) -> list[str]:
    return terms(re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)", " ", name).replace("#", " number "))


def headings(question: Question, frame: Frame) -> list[Heading]:
    return [_heading(question, column.name) for column in frame.columns]


def _heading(question: Question, name: str) -> Heading:
    wanted = set(name_terms(re.sub(r"(?<=\w) ?\(.*\)", "", name)))
    content = set(name_terms(name)) - STOP or wanted
    same = {at: word.term for at, word in enumerate(question.words) if word.term in content}
    alike = {
        at
        for at, word in enumerate(question.words)
        if word.term not in STOP and any(_is_alike(word.term, term) for term in content)
    }
    if same:
        fit = "whole" if wanted - STOP <= set(same.values()) else "part"
        return Heading(frozenset({*same, *alike}), fit)
    return Heading(frozenset(alike), "alike" if alike else "none")


def _is_alike(word: str, term: str) -> bool:
    short, long = sorted((word, term), key=len)
    is_start = len(short) >= _MIN_PREFIX_LENGTH and long.startswith(short) and short.isalpha()
    return is_start or term in _SYNONYMS.get(word, ())


def mentions(question: Question, frame: Frame) -> list[Mention]:
    """Find the values that the question names, and return the most specific in the question's order."""
    found = [*_literal(question, frame), *_alike(question, frame)]
    kept = [mention for mention in found if not any(_hides(other, mention) for other in found)]
    kept.sort(key=lambda mention: (mention.fit != "whole", -len(mention.words), -mention.share))
    return sorted(kept[:_MAX_MENTIONS], key=lambda mention: mention.words.start)


def _hides(longer: Mention, shorter: Mention) -> bool:
    is_inside = set(shorter.words) < set(longer.words)
    if shorter.fit == "whole":
        return is_inside and longer.fit == "whole" and longer.column == shorter.column
    return is_inside and (longer.fit == "whole" or longer.column == shorter.column)


def _literal(question: Question, frame: Frame) -> Iterator[Mention]:
    runs: dict[tuple[range, int], dict[int, float]] = defaultdict(dict)
    asked = [word.term for word in question.words]
    for at, term in enumerate(asked):
        is_content = term not in STOP or _stands_out(question, at)
        for column, code, cell in frame.postings.get(term, ()) if is_content else ():
            words = _longest_run(asked, at, cell)
            share = len(words) / len(cell)
            if share == 1 or term not in STOP:
                runs[words if share == 1 else _trimmed(asked, words), column][code] = share
    for (words, column), shares in runs.items():
        whole = _as_typed(question, frame, column, [code for code in shares if shares[code] == 1])
        if whole:
            yield Mention(words, column, whole, "whole", 1)
        if others := [share for share in shares.values() if share < 1]:
            yield Mention(words, column, frozenset(shares), "part", max(others))


def _alike(question: Question, frame: Frame) -> Iterator[Mention]:
    """Find values by a synonym or a nationality: "won" for "W 21–14", and "Brazilian" for "Brazil"."""
    for at, word in enumerate(question.words):
        places = {word.term.removesuffix(ending) for ending in _NATIONALITY_ENDINGS}
        places = {stem + end for stem in places - {word.term} if len(stem) > 3 for end in ("", "i")}
        shares: dict[int, dict[int, float]] = defaultdict(dict)
        for term in sorted({*_SYNONYMS.get(word.term, ()), *places} - {word.term}):
            for column, code, cell in frame.postings.get(term, ()) if word.term not in STOP else ():
                if len(term) > 1 or (cell[0] == term and not "".join(cell[1:2]).isalpha()):
                    shares[column][code] = 1 / len(cell)
        for column, found in shares.items():
            yield Mention(range(at, at + 1), column, frozenset(found), "alike", max(found.values()))


def _stands_out(question: Question, at: int) -> bool:
    """Whether a function word is meant as a value, as in "the IT team" or "grade a"."""
    word = question.words[at]
    is_last = at == len(question.words) - 1 and word.term in ("a", "it", "no")
    return is_last or (at > 0 and word.text[0].isupper())


def _longest_run(asked: list[str], at: int, cell: list[str]) -> range:
    longest = range(0)
    for place, term in enumerate(cell):
        if term == asked[at]:
            back = forth = 0
            while back < min(at, place) and asked[at - back - 1] == cell[place - back - 1]:
                back += 1
            room = min(len(asked) - at, len(cell) - place)
            while forth < room and asked[at + forth] == cell[place + forth]:
                forth += 1
            longest = max(longest, range(at - back, at + forth), key=len)
    return longest


def _trimmed(asked: list[str], words: range) -> range:
    content = [at for at in words if asked[at] not in STOP]
    return range(content[0], content[-1] + 1)


def _as_typed(question: Question, frame: Frame, column: int, codes: list[int]) -> frozenset[int]:
    """Choose among values with the same terms, such as "C" and "C++": the longest that the question has."""
    texts = {code: frame.columns[column].texts[code].casefold() for code in codes}
    if not any(text.endswith(("#", "+", "-")) for text in texts.values()):
        return frozenset(codes)
    typed = [code for code in codes if texts[code] in question.text.casefold()]
    return frozenset([max(typed, key=lambda code: len(texts[code]))] if typed else codes)
