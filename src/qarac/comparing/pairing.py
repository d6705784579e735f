"""Pairs the words of two editions, and finds the gaps in which they differ."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from qarac.comparing.edition import Edition
from qarac.comparing.matching import matches
from qarac.comparing.numbering import name_of, parts_of
from qarac.comparing.vocabulary import NEGATIONS

_MAX_SLIDE = 60  # Tokens.
_SCRAP_TOKENS = range(5, 80)
_MAX_LABELS = 200  # How many labels of one name a reference is tried against.


class Gap(NamedTuple):
    """The rows that differ at one place. Either side may have none.

    Attributes:
        after: The new edition's row that the gap follows, if any.
    """

    old: list[int]
    new: list[int]
    after: int | None


class Pairing:
    """Which word of the old edition each word of the new one is, with `forward` and `backward` by row."""

    def __init__(self, old: Edition, new: Edition) -> None:
        self.old, self.new = old, new
        old.adopt(new.running)
        new.adopt(old.running)
        self._running = " \n ".join(
            " ".join(piece) for piece in [(), *old.running, *new.running, ()]
        )
        self.forward: dict[int, int] = {}
        self.backward: dict[int, int] = {}
        counts = Counter(old.keys) + Counter(new.keys)
        total = len(old.keys) + len(new.keys)
        self._rarity = {key: math.log(1 + total / count) for key, count in counts.items()}
        self._follows = cache(self._follows_renumbering)

    def weight(self, edition: Edition, rows: Iterable[int]) -> float:
        """Return how much some words say: more for rare ones, and nothing for punctuation."""
        return sum(self._rarity[edition.keys[row]] for row in rows if edition.tokens[row].is_word)

    def match(self, old: Sequence[int], new: Sequence[int]) -> None:
        """Pair some words, in order."""
        keys = [self.old.keys[row] for row in old], [self.new.keys[row] for row in new]
        pairs = _slid(matches(*keys), self.old, old, self.new, new)
        pairs = _slid([pair[::-1] for pair in pairs], self.new, new, self.old, old)
        for theirs, ours in pairs:
            self.forward[old[ours]], self.backward[new[theirs]] = new[theirs], old[ours]

    def unpair(self, old: Iterable[int]) -> None:
        for row in old:
            if row in self.forward:
                del self.backward[self.forward.pop(row)]

    def stretches(
        self, old: Sequence[int], new: Sequence[int], *, strictly: bool = False
    ) -> Iterator[Gap]:
        """Yield the unpaired rows between each two pairs, among rows that are paired in order.

        Args:
            strictly: Count two words as unpaired if they differ after all.
        """
        places = {row: place for place, row in enumerate(new)}
        ours, start, after = [], 0, None
        for row in old:
            place = places.get(self.forward.get(row, -1))
            if place is None or (strictly and self.differs(row, new[place])):
                ours.append(row)
                continue
            if ours or start < place:
                yield Gap(ours, list(new[start:place]), after)
            ours, start, after = [], place + 1, new[place]
        if ours or start < len(new):
            yield Gap(ours, list(new[start:]), after)

    def excuse(self, old: Sequence[int], new: Sequence[int]) -> None:
        """Mark as layout the unpaired words that the other side has as layout, or spaces otherwise."""
        for gap in self.stretches(old, new):
            _share_layout(self.old, gap.old, self.new, gap.new)
            _share_layout(self.new, gap.new, self.old, gap.old)
            self._excuse_scrap(self.old, gap.old)
            self._excuse_scrap(self.new, gap.new)
            _share_label(self.old, gap.old, self.new, gap.new)
            _share_label(self.new, gap.new, self.old, gap.old)
            words = self.old.words(gap.old), self.new.words(gap.new)
            if _spelling(self.old, words[0]) == _spelling(self.new, words[1]):
                self.old.mark_as_layout(words[0])
                self.new.mark_as_layout(words[1])

    def differs(self, old: int, new: int) -> bool:
        """Return whether paired words differ after all, in their capitals or in what they refer to."""
        ours, theirs = self.old.tokens[old], self.new.tokens[new]
        if ours.is_reference:
            return ours.key != theirs.key and not self._follows(ours.key, theirs.key)
        if self.old.text[ours.start] == self.new.text[theirs.start]:
            return False
        words = self.old.written(old), self.new.written(new)
        is_style = any(map(str.isupper, words)) or words[0][0].isupper() == words[1][0].isupper()
        return not (is_style or self.old.starts_sentence(old) or self.new.starts_sentence(new))

    def _excuse_scrap(self, edition: Edition, rows: list[int]) -> None:
        """Mark words as layout if they are the rest of a header or footer that was broken in two."""
        words = edition.words(rows)
        if len(words) not in _SCRAP_TOKENS:
            return
        inner = (
            row for row in edition.numbering.rows.intersection(rows) if words[0] < row < words[-1]
        )
        scrap = " ".join(edition.tokens[row].key for row in sorted([*words, *inner]))
        if f" {scrap} " in self._running:
            edition.mark_as_layout(words)

    def _follows_renumbering(self, old: str, new: str) -> bool:
        """Return whether two references lead to the same words, or to the same part of one clause."""
        ours, theirs = parts_of(old), parts_of(new)
        while ours and theirs:
            here = _openings(self.old, ours, self.forward)
            there = _openings(self.new, theirs, self.backward)
            if any(self.forward[row] in there for row in here):
                return True
            if ours.pop() != theirs.pop():
                break
        return False


def _openings(edition: Edition, parts: Sequence[str], paired: dict[int, int]) -> set[int]:
    """Return the first paired row of each clause that a reference may mean."""
    labels = edition.numbering.labels(parts)[:_MAX_LABELS]
    clauses = (range(row + 1, row + 1 + _MAX_SLIDE) for row in labels)
    firsts = (next((row for row in rows if row in paired), None) for rows in clauses)
    return {row for row in firsts if row is not None}


def _share_layout(source: Edition, given: list[int], target: Edition, rows: list[int]) -> None:
    """Find each piece of one side's layout among the other's words, and mark it there too."""
    if not target.words(rows) or len(given) * len(rows) > _MAX_SLIDE**3:
        return
    keys = ["" if row in target.numbering.rows else target.tokens[row].key for row in rows]
    pieces = [
        [source.tokens[row].key for row in group]
        for layout, group in groupby(given, lambda row: source.tokens[row].layout)
        if layout is not None
    ]
    for piece in sorted(pieces, key=len, reverse=True):
        spots = (slice(at, at + len(piece)) for at in range(len(keys)))
        if found := [spot for spot in spots if keys[spot] == piece]:
            *_, best = min((len(target.words(rows[spot])), spot.start, spot) for spot in found)
            keys[best] = [""] * len(piece)
            target.mark_as_layout(target.words(rows[best]))


def _share_label(source: Edition, given: list[int], target: Edition, rows: list[int]) -> None:
    """Take a number for a label if it stands just where the other side has one."""
    words = target.words(rows)
    has_label = not source.numbering.sure.isdisjoint(given) and not source.words(given)
    lacks_label = words and target.numbering.rows.isdisjoint(rows)
    if has_label and lacks_label and (name := name_of([target.tokens[row].key for row in words])):
        target.numbering.add(name, words)
        target.mark_as_layout(words)


def _spelling(edition: Edition, rows: Sequence[int]) -> str:
    """Join words without their spaces, except where a space makes another number or a negation."""
    spelling = ""
    for token in (edition.tokens[row] for row in rows):
        is_negation = token.key in NEGATIONS and not edition.text.startswith("-", token.end)
        is_number = spelling[-1:].isdigit() and not token.key[0].isalpha()
        spelling += " " * (is_negation or is_number) + token.key
    return spelling


def _slid(
    pairs: list[tuple[int, int]],
    edition: Edition,
    rows: Sequence[int],
    other: Edition,
    other_rows: Sequence[int],
) -> list[tuple[int, int]]:
    """Shift each run of words that only one side has to its likeliest place, where it could be in several.

    With "The tenant pays." put before "The tenant cleans.", the run could be "pays. The tenant".
    """

    def fit(first: int, size: int, opposite: int) -> int:
        """Score a run's place by its sentences' edges, and by the other side having it as layout."""
        token = edition.tokens[rows[first]]
        previous = other_rows[opposite - 1] if opposite else -1
        skipped = range(previous + 1, other_rows[opposite] if opposite < len(other_rows) else 0)
        edges = (at for at in (first, first + size) if at < len(rows))
        is_layout = any(other.tokens[row].key == token.key for row in skipped[:_MAX_SLIDE])
        return 5 * is_layout + sum(
            edition.starts_sentence(rows[at]) + (edition.keys[rows[at - 1]] in ".;") for at in edges
        )

    ends = [(-1, -1), *pairs, (len(rows), len(other_rows))]
    for at in range(1, len(ends)):
        (before, opposite), (after, next_opposite) = ends[at - 1], ends[at]
        first, size = before + 1, after - before - 1
        if not size or next_opposite != opposite + 1:
            continue
        shifts = [0]
        for step in (-1, 1):
            for count in range(_MAX_SLIDE):
                place = at + count if step > 0 else at - 1 - count
                start = (after, next_opposite) if step > 0 else (before, opposite)
                row = start[0] + step * count
                if not 0 < place < len(ends) - 1 or ends[place] != (row, start[1] + step * count):
                    break
                if edition.keys[rows[row]] != edition.keys[rows[row - step * size]]:
                    break
                shifts.append(step * (count + 1))
        best = max(shifts, key=lambda shift: fit(first + shift, size, next_opposite + shift))
        for place in range(at, at + best) if best > 0 else range(at + best, at):
            ends[place] = ends[place][0] + (-size if best > 0 else size), ends[place][1]
    return ends[1:-1]
