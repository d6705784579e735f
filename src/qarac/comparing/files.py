"""Compares two files, or two folders, without an index."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath
from zlib import crc32

from qarac.aliases import Progress, StrPath
from qarac.comparing.changes import Changes, material_first
from qarac.comparing.comparison import Comparison, alone, compare_editions
from qarac.comparing.edition import Edition
from qarac.documents import read
from qarac.errors import InputError, UnreadableError
from qarac.indexing.passages import split
from qarac.indexing.survey import survey, with_digest
from qarac.store.records import File, Root

_ALIKE = 0.5  # The share of two files' pairs of words that makes them editions of one document.
_ALIKE_IF_NAMESAKES = 0.1
_SKETCH = 512  # How many pairs of words stand for a file.
_MAX_COMMON = 50  # A pair of words in more files than this is no help in finding one.

Pair = tuple[File | None, File | None]


@dataclass(frozen=True, slots=True)
class Review:
    """The comparison of each pair of files, and notices of what could not be read."""

    comparisons: Sequence[Comparison]
    notices: Sequence[str]

    @property
    def changes(self) -> Changes:
        found = (one.change for comparison in self.comparisons for one in comparison.revisions)
        return material_first(found, self.notices)


def compare(
    old: StrPath, new: StrPath, *, progress: Progress = lambda done, total: None
) -> Changes:
    """List what differs between two editions, with the material changes first. Layout is no change.

    Args:
        old, new: Two files, in any formats, or two folders. In folders, files are paired by their
            paths, and then by likeness.
        progress: Called with the number of files compared so far and the total.
    """
    return review(old, new, progress).changes


def review(old: StrPath, new: StrPath, progress: Progress = lambda done, total: None) -> Review:
    """Compare as `compare` does, and keep what a redline needs."""
    paths = [Path(os.path.realpath(Path(path).expanduser())) for path in (old, new)]
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder at {path}")
    if os.path.isdir(paths[0]) != os.path.isdir(paths[1]):
        raise InputError("Give two files or two folders, not one of each")
    reader = _Reader(is_strict=not os.path.isdir(paths[0]))
    sides = [
        [with_digest(file) for file in survey(Root(path), avoid=(other,))]
        for path, other in (paths, paths[::-1])
    ]
    pairs = _pairs(sides[0], sides[1], reader)
    comparisons = []
    for done, (ours, theirs) in enumerate(pairs):
        progress(done, len(pairs))
        is_same = ours and theirs and ours.digest and ours.digest == theirs.digest
        if is_same and not reader.is_strict:
            continue
        before, now = (file and reader.edition(file) for file in (ours, theirs))
        if before and now:
            comparisons.append(compare_editions(before, now))
        elif before and not theirs:
            comparisons.append(alone(before, "removed"))
        elif now and not ours:
            comparisons.append(alone(now, "added"))
    progress(len(pairs), len(pairs))
    return Review(comparisons, list(dict.fromkeys(reader.notices)))


class _Reader:
    """Reads files. One that can't be read is an error if `is_strict`, and otherwise a notice."""

    def __init__(self, *, is_strict: bool) -> None:
        self.is_strict = is_strict
        self.notices: list[str] = []

    def edition(self, file: File) -> Edition | None:
        try:
            if file.problem:
                raise UnreadableError(file.problem)
            document = read(file.path, file.suffix)
            edition = Edition(file, split(document))
        except UnreadableError as error:
            if self.is_strict:
                raise InputError(f"{file.path} can't be read: {error}") from error
            self.notices.append(f"Skipped {file.path}: {error}")
            return None
        self.notices += [f"In {file.path}: {omission}" for omission in document.omissions]
        return edition


def _pairs(old: Sequence[File], new: Sequence[File], reader: _Reader) -> list[Pair]:
    """Pair files by path, then by their bytes, then by likeness. The rest stand alone."""
    ours, theirs = dict.fromkeys(old), dict.fromkeys(new)
    pairs: list[Pair] = []

    def take(one: File, other: File) -> None:
        if one in ours and other in theirs:
            del ours[one], theirs[other]
            pairs.append((one, other))

    for field in ("relative", "digest"):
        waiting = defaultdict(list)
        for file in reversed(theirs):
            waiting[getattr(file, field)].append(file)
        for file in list(ours):
            if (key := getattr(file, field)) and waiting[key]:
                take(file, waiting[key].pop())
    if ours and theirs:
        for _, one, other in sorted(
            _likenesses(list(ours), list(theirs), reader), key=lambda row: -row[0]
        ):
            take(one, other)
    pairs += [(file, None) for file in ours] + [(None, file) for file in theirs]
    return sorted(pairs, key=lambda pair: next(file.relative for file in pair[::-1] if file))


def _likenesses(
    old: Sequence[File], new: Sequence[File], reader: _Reader
) -> Iterator[tuple[float, File, File]]:
    """Yield the files that are alike enough. Less is needed if only their suffixes differ."""
    sketches = {file: _sketch(reader.edition(file)) for file in (*old, *new)}
    holders, namesakes = defaultdict(list), defaultdict(list)
    for file in new:
        namesakes[_stem(file)].append(file)
        for value in sketches[file]:
            holders[value].append(file)
    for file in old:
        held = (holders.get(value, []) for value in sorted(sketches[file]))
        votes = Counter(other for some in held if len(some) <= _MAX_COMMON for other in some)
        for other in [*namesakes[_stem(file)], *(other for other, _ in votes.most_common(5))]:
            likeness = _dice(sketches[file], sketches[other])
            if _stem(file) == _stem(other):
                is_unread = not (sketches[file] and sketches[other])
                if is_unread or likeness >= _ALIKE_IF_NAMESAKES:
                    yield 1 + likeness, file, other
            elif likeness >= _ALIKE:
                yield likeness, file, other


def _stem(file: File) -> PurePosixPath:
    return PurePosixPath(file.relative).with_suffix("")


def _sketch(edition: Edition | None) -> set[int]:
    """Return the lowest hashes of a file's pairs of words, which are a fair sample of them."""
    keys = [token.key for token in edition.tokens if token.layout is None] if edition else []
    hashes = {crc32(" ".join(pair).encode()) for pair in pairwise(["", *keys])}
    return set(sorted(hashes)[:_SKETCH])


def _dice(one: set[int], other: set[int]) -> float:
    sample = sorted(one | other)[:_SKETCH]
    shared = sum(value in one and value in other for value in sample)
    return 2 * shared / (len(sample) + shared) if sample else 0
