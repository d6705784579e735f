"""Finds the numbers of clauses and list items, and the cross-references to them."""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from qarac.comparing.tokens import Token
from qarac.comparing.vocabulary import DATE_NAMES, DIVISIONS, LIST_WORDS, POINTERS
from qarac.documents.formats.notation import roman
from qarac.text.lexicon import FUNCTION_WORDS
from qarac.text.numbers import numbers

_ROMAN = {roman(number).lower(): number for number in range(1, 60)}
_NAME = rf"(?:[a-z]|{'|'.join(_ROMAN)}|\d{{1,3}})"
_BRACKETED = re.compile(rf"\((?:{_NAME}|([a-z])\1)\)")
_DOTTED = re.compile(r"\d{1,3}(?:\.\d{1,2})+")
_NUMBERING = re.compile(rf"(?=.)(?:{_NAME}(?:\.\d{{1,3}})*[a-z]?)?(?:\(\w{{1,4}}\))*")
_PLAIN = re.compile(_NAME)
_PART = re.compile(r"\d+|[^\W\d]+")
_TITLE = re.compile(r"\s*[-–—]*\s*(?:[\"“'‘`(\[*]|[^\W\d_a-z])")
_NUMBERED_WORD = re.compile(r"\b([A-Z][a-z]+) (?:[A-Z]|\d\d?)[ ,'’]")
_BLANK_LINE = re.compile(r"[^\S\n]*\n[^\S\n]*\n\s*")
_NEIGHBOURS = 12


class Label(NamedTuple):
    """A clause's number, such as "4.2" or "b", and its tokens. Unless it `is_sure`, it may be a value."""

    name: str
    first: int
    stop: int
    is_sure: bool = True


class Numbering:
    """A text's labels. Making it marks their tokens as layout, and marks the references too.

    Attributes:
        rows: The tokens of all the labels.
        sure: Those of the labels that could be nothing else.
    """

    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self._text = text
        rows = [row for row, token in enumerate(tokens) if token.layout is None]
        self._tokens = [tokens[row] for row in rows]
        self._named: dict[str, list[int]] = defaultdict(list)
        self.rows: set[int] = set()
        self.sure: set[int] = set()
        for name, first, stop, is_sure in _confirmed(list(self._candidates())):
            self.add(name, rows[first:stop])
            self.sure.update(rows[first:stop] * is_sure)
            for token in self._tokens[first:stop]:
                token.layout, token.is_reference = self._tokens[first].start, False

    def add(self, name: str, rows: Sequence[int]) -> None:
        insort(self._named[name], rows[-1])
        self.rows.update(rows)

    def labels(self, parts: Sequence[str]) -> list[int]:
        """Return the last token of each label that a reference such as 4, 2, a may mean."""
        for size in range(len(parts), 0, -1):
            if rows := self._named.get(".".join(parts[:size])):
                for part in parts[size:]:
                    inner = self._named.get(part, [])
                    after = (bisect_right(inner, row) for row in rows)
                    rows = [inner[at] for at in after if at < len(inner)]
                return rows
        return []

    def _candidates(self) -> Iterator[Label]:
        """Yield what may be labels, and mark the references on the way."""
        labelled = 0
        for row, token in enumerate(self._tokens):
            if token.key in "+>" and self._is_bullet(row):
                yield Label(token.key, row, row + 1)
            if not _NUMBERING.fullmatch(token.key):
                continue
            name = ".".join(parts_of(token.key))
            is_closed = self._key(row + 1) in (".", ")") and not self._gap(row + 1)
            label = Label(name, row, row + 1 + (is_closed and token.key[-1] != ")"))
            if self._key(row - 1) in DIVISIONS and not _BLANK_LINE.fullmatch(self._gap(row)):
                token.is_reference = token.key != "a" or self._written(row) == "A"
                is_apart = self._starts_paragraph(row - 1) or not self._written(row - 2).islower()
                is_titled = self._has_title(label.stop) or "\n" in self._gap(label.stop)
                if is_apart and is_titled and self._opens(row - 1):
                    yield label._replace(first=row - 1)
            elif self._continues_reference(row) or self._points(row):
                token.is_reference = True
            elif (is_sure := self._certainty(label, is_closed, row == labelled)) is not None:
                labelled = label.stop
                yield label._replace(is_sure=is_sure)

    def _certainty(self, label: Label, is_closed: bool, is_after_label: bool) -> bool | None:
        """Return True for a label, False for what is one only if it is in sequence, and else None."""
        row, key = label.first, self._key(label.first)
        if _BRACKETED.fullmatch(key):
            if not key[1].isdigit():
                return True
            if any(numbers(self._written(row - 1))) and not is_after_label:
                return None  # As in "thirty (30) days".
            return self._starts_paragraph(row) and self._has_title(label.stop) and len(key) == 3
        is_dotted = bool(_DOTTED.fullmatch(key.partition("(")[0]))
        if not (is_dotted or _PLAIN.fullmatch(key)) or not (is_after_label or self._opens(row)):
            return None
        after = self._gap(label.stop)
        is_last = after.count("\n") > 1 or label.stop == len(self._tokens)
        if (is_last or not after) and not self._has_title(label.stop):
            return None
        if is_last and not self._starts_paragraph(row):
            return None
        is_inline_value = "\n" not in self._gap(row) and parts_of(key)[-1] not in ("1", "a", "i")
        if self._key(row - 1) == ":" and (is_inline_value or (is_last and not is_closed)):
            return None
        has_title = self._has_title(label.stop) and "\n" not in self._gap(label.stop)
        if self._starts_paragraph(row) and has_title and (is_closed or is_dotted):
            return True
        if self._key(row + 1) == "." and not is_dotted and self._ends_phrase(row):
            return None
        is_heading = self._starts_paragraph(row) and has_title and key.isdigit()
        return False if is_closed or is_dotted or is_heading else None

    def _continues_reference(self, row: int) -> bool:
        """Return whether a number follows another reference in a list, as in "Sections 3, 4 and 6"."""
        before = row - 1
        while row - before < 4 and self._key(before) in LIST_WORDS:
            before -= 1
        if before < 0 or not self._tokens[before].is_reference or self._starts_paragraph(row):
            return False
        ours, theirs = self._key(row), self._key(before)
        if ours[0] == "(":
            return before == row - 1 or theirs[-1] == ")"
        return ours[0].isdigit() == theirs[0].isdigit() and self._written(row) != "a"

    def _ends_phrase(self, row: int) -> bool:
        """Return whether a number belongs to the word before it, as in "Party A." and "June 3."."""
        before = self._written(row - 1)
        if not before.istitle() or self._starts_paragraph(row):
            return False
        return (
            self._gap(row) == " " or before.lower() in DATE_NAMES or before in self._numbered_words
        )

    @cached_property
    def _numbered_words(self) -> set[str]:
        return set(_NUMBERED_WORD.findall(self._text))

    def _is_bullet(self, row: int) -> bool:
        return "\n" in self._gap(row) and self._gap(row + 1) == " " and self._key(row + 1).isalpha()

    def _points(self, row: int) -> bool:
        """Return whether a number is a reference such as "(b) above"."""
        is_clause = self._key(row)[0] == "(" or _DOTTED.match(self._key(row))
        return (
            bool(is_clause) and self._key(row + 1) in POINTERS and not self._starts_paragraph(row)
        )

    def _opens(self, row: int) -> bool:
        """Return whether a clause could start here, however the lines are wrapped."""
        before, gap = self._written(row - 1), self._gap(row)
        if gap.count("\n") > 1:
            return True
        if before.lower() in FUNCTION_WORDS:
            return self._key(row - 2) in (";", ",") and (before in ("and", "or") or "\n" in gap)
        if not before or before[-1] in ".:;!?)]":
            return bool(gap)
        return before[0].isupper() or "\n" in gap or "  " in gap

    def _starts_paragraph(self, row: int) -> bool:
        gap, before = self._gap(row), self._key(row - 1)
        is_unfinished = before in FUNCTION_WORDS and self._key(row - 2) != ";"
        is_in_mid_sentence = is_unfinished and any(map(str.isalnum, gap))
        return gap.count("\n") > (before not in ".:;") and not is_in_mid_sentence

    def _has_title(self, row: int) -> bool:
        row += self._key(row) == ":"
        return bool(_TITLE.match(self._text, self._tokens[row - 1].end))

    def _key(self, row: int) -> str:
        return self._tokens[row].key if 0 <= row < len(self._tokens) else ""

    def _written(self, row: int) -> str:
        token = self._tokens[row] if 0 <= row < len(self._tokens) else None
        return self._text[token.start : token.end] if token else ""

    def _gap(self, row: int) -> str:
        """Return what lies between a token and the one before it."""
        if not 0 < row < len(self._tokens):
            return "\n"
        return self._text[self._tokens[row - 1].end : self._tokens[row].start]


def name_of(keys: Sequence[str]) -> str | None:
    """Return the name of the label that some tokens would be, if they are shaped like one."""
    number, *rest = keys[keys[0] in DIVISIONS :] or [""]
    is_label = _NUMBERING.fullmatch(number) and rest in ([], ["."], [")"])
    is_word = len(keys) == 1 and number.isalpha()
    return ".".join(parts_of(number)) if is_label and not is_word else None


def parts_of(key: str) -> list[str]:
    """Split a reference such as 4.2(a) into 4, 2 and a."""
    return _PART.findall(key)


def _confirmed(candidates: Sequence[Label]) -> Iterator[Label]:
    """Yield the labels that are sure, and the others that fit into a sequence.

    In "by June 3. The", between clauses 3 and 4, the day doesn't fit, because its place is taken.
    """
    places = [_places(label.name) for label in candidates]
    for row, label in enumerate(candidates):
        near = range(max(0, row - _NEIGHBOURS), min(row + _NEIGHBOURS + 1, len(candidates)))
        if label.is_sure:
            yield label
            continue
        is_taken = any(candidates[at].is_sure and candidates[at].name == label.name for at in near)
        for at in near:
            is_no_shallower = candidates[at].name.count(".") >= label.name.count(".")
            fits = (
                _is_next(places[at], places[row])
                if at < row
                else is_no_shallower and _is_next(places[row], places[at])
            )
            if fits and not (is_taken and candidates[at].is_sure):
                yield label
                break


def _places(name: str) -> list[tuple[int, ...]]:
    """Return a label's kind and its count at each level. "i" is both a letter and a Roman numeral."""
    if counts := [int(part) for part in name.split(".") if part.isdecimal()]:
        return [(0, *counts)]
    letter: list[tuple[int, ...]] = [(1, ord(name))] if len(name) == 1 else []
    return letter + ([(2, _ROMAN[name])] if name in _ROMAN else [])


def _is_next(earlier: Sequence[tuple[int, ...]], later: Sequence[tuple[int, ...]]) -> bool:
    """Return whether one label may come straight after another, as 2.3, 3, 3.1 and 2.2.1 do after 2.2."""
    return any(not set(_successors(place)).isdisjoint(later) for place in earlier)


def _successors(place: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    yield *place, 1
    for level in range(1, len(place)):
        yield *place[:level], place[level] + 1
        yield *place[:level], place[level] + 1, 1
