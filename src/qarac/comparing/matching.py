"""Matches two sequences of words in order, in time that grows about as their length does.

As in patience diff, runs of words that occur once on each side are the anchors. The stretches between
anchors are matched in the same way with shorter runs, and difflib takes them once they are small.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

Pair = tuple[int, int]

_RUN_LENGTHS = (8, 8, 4, 2)
_WINDOW = 200  # Words. difflib takes quadratic time, or worse.


def matches(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the places of equal words, increasing on both sides."""
    return list(_between(old, new, range(len(old)), range(len(new)), 0))


def _between(
    old: Sequence[str], new: Sequence[str], ours: range, theirs: range, depth: int
) -> Iterator[Pair]:
    head, tail, most = 0, 0, min(len(ours), len(theirs))
    while head < most and old[ours[head]] == new[theirs[head]]:
        head += 1
    while head + tail < most and old[ours[-1 - tail]] == new[theirs[-1 - tail]]:
        tail += 1
    yield from zip(ours[:head], theirs[:head], strict=True)
    left, right = ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]
    if max(len(left), len(right)) <= _WINDOW or depth == len(_RUN_LENGTHS):
        yield from _by_windows(old, new, left, right)
    elif left and right:
        one, other = left.start, right.start
        for anchor in _anchors(old, new, left, right, _RUN_LENGTHS[depth]):
            if one < anchor[0] and other < anchor[1]:
                yield from _between(
                    old, new, range(one, anchor[0]), range(other, anchor[1]), depth + 1
                )
            yield anchor
            one, other = anchor[0] + 1, anchor[1] + 1
        yield from _between(old, new, range(one, left.stop), range(other, right.stop), depth + 1)
    yield from zip(ours[len(ours) - tail :], theirs[len(theirs) - tail :], strict=True)


def _anchors(
    old: Sequence[str], new: Sequence[str], ours: range, theirs: range, length: int
) -> list[Pair]:
    here, there = _unique_runs(old, ours, length), _unique_runs(new, theirs, length)
    return _increasing([(place, there[run]) for run, place in here.items() if run in there])


def _unique_runs(words: Sequence[str], places: range, length: int) -> dict[tuple[str, ...], int]:
    found: dict[tuple[str, ...], int] = {}
    shifted = (words[places.start + shift : places.stop] for shift in range(length))
    for place, run in enumerate(zip(*shifted, strict=False), places.start):
        found[run] = -1 if run in found else place
    return {run: place for run, place in found.items() if place >= 0}


def _increasing(pairs: Sequence[Pair]) -> list[Pair]:
    """Return the longest subsequence of pairs whose second places increase."""
    tops: list[int] = []
    depths = []
    for _, place in pairs:
        depths.append(depth := bisect_left(tops, place))
        tops[depth : depth + 1] = [place]
    chain: list[Pair] = []
    for pair, depth in zip(reversed(pairs), reversed(depths), strict=True):
        if depth == len(tops) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


def _by_windows(
    old: Sequence[str], new: Sequence[str], ours: range, theirs: range
) -> Iterator[Pair]:
    """Match a window at a time, keeping only its first half unless it is the last."""
    while ours and theirs:
        left, right = ours[:_WINDOW], theirs[:_WINDOW]
        matcher = SequenceMatcher(
            None, old[left.start : left.stop], new[right.start : right.stop], autojunk=False
        )
        found = [
            (one + step, other + step)
            for one, other, size in matcher.get_matching_blocks()
            for step in range(size)
        ]
        is_last = len(ours) <= _WINDOW and len(theirs) <= _WINDOW
        kept = found if is_last else [pair for pair in found if min(pair) < _WINDOW // 2]
        yield from ((left[one], right[other]) for one, other in kept)
        if is_last:
            return
        one, other = kept[-1] if kept else (_skip(ours, theirs), _skip(theirs, ours))
        ours, theirs = ours[one + 1 :], theirs[other + 1 :]


def _skip(side: range, other: range) -> int:
    """Return the last place to give up on when a window has no match: only the longer side moves on."""
    return _WINDOW // 2 if len(side) >= len(other) else -1
