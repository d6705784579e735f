"""The cells that a question may mean, and how its words match their lines, as arrays for the scorer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

import numpy as np

from qarac.inference.runtime.checkpoint import Floats
from qarac.tables.crosstabs.crosstab import Crosstab, Line
from qarac.tables.crosstabs.operations import OPERATIONS, Cells
from qarac.text.dates import dates
from qarac.text.lexicon import STOP_WORDS
from qarac.text.words import stem

Embed = Callable[[Sequence[str]], Floats]
"""Returns a unit vector for each word."""

SLOTS = 4  # A line is a candidate's fixed one, its first, its last or one between.
WORD_TRAITS, MATCH_TRAITS, LINE_TRAITS, CELL_TRAITS = 9, 9, 15, 14

_MAX_WORDS = 48
_MAX_SINGLE, _MAX_FIXED, _MAX_PAIRED, _MAX_GROUPS = 20, 5, 7, 12  # Lines of each axis.
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|[%$£€]")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_FOOTNOTE = re.compile(r"(?<=\S) ?\(\d\)|['’]s\b")


class Inputs(NamedTuple):
    """The scorer's inputs, as numpy arrays or as tensors. Lines are the rows, and then the columns.

    Attributes:
        words, word_traits: The question's vectors (words, size), and what the table has of each word.
        matches: (lines, words, traits). How each line's name matches each word.
        names, unasked: (lines, size). The mean vector of a line's words, and of those not in the question.
        members: (candidates, `SLOTS` × lines). The weight of each line in each slot.
        allowed: (candidates, operations).
    """

    words: Any
    word_traits: Any
    matches: Any
    names: Any
    unasked: Any
    line_traits: Any
    members: Any
    cell_traits: Any
    allowed: Any


def inputs(embed: Embed, question: str, title: str, grid: Crosstab) -> tuple[Inputs, list[Cells]]:
    typed = _WORD.findall(_FOOTNOTE.sub("", question))[:_MAX_WORDS]
    asked = _Text(embed, question)
    axes = [_Axis(embed, asked, grid, is_across) for is_across in (False, True)]
    found = list(dict.fromkeys(_candidates(*axes)))
    offsets, count = (0, len(grid.rows)), len(grid.rows) + len(grid.columns)
    members = np.zeros((len(found), SLOTS, count), np.float16)
    candidates, cell_traits = [], []
    for number, (is_across, fixed, chosen) in enumerate(found):
        axis, other = axes[is_across], axes[not is_across]
        slots = [0] if len(chosen) == 1 else [1, *[3] * (len(chosen) - 2), 2]
        members[number, 0, offsets[not is_across] + fixed] = 1
        for slot, line in zip(slots, chosen, strict=True):
            members[number, slot, offsets[is_across] + line] = 1 / slots.count(slot)
        lines = tuple(axis.lines[at] for at in chosen)
        candidates.append(Cells(grid, other.lines[fixed], lines, is_across))
        cell_traits.append(axis.traits_of(chosen, candidates[-1]))
    word_traits: list[Any] = [
        *asked.matched_by(_Text(embed, f"{title} {grid.table.headers[:1]}"))[:2],
        *(axis.matches[:, :, [1, 4]].max(axis=(0, 2)) for axis in axes),
        *(axis.matches[:, :, [0, 3]].max(axis=(0, 2)) for axis in axes),
        asked.is_content,
        [bool(_YEAR.fullmatch(word)) for word in typed],
        [at > 0 and word[0].isupper() for at, word in enumerate(typed)],
    ]
    arrays = (
        embed([re.sub(r"\d", "1", word) for word in asked.words]),
        np.transpose(word_traits),
        *(np.concatenate(pair) for pair in zip(*(axis.arrays for axis in axes), strict=True)),
        members.reshape(len(found), SLOTS * count),
        np.reshape(cell_traits, (-1, CELL_TRAITS)),
        np.reshape(
            [list(map(one.allows, OPERATIONS)) for one in candidates], (-1, len(OPERATIONS))
        ),
    )
    return Inputs._make(array.astype(np.float16) for array in arrays), candidates


class _Text:
    def __init__(self, embed: Embed, text: str) -> None:
        self.words = _WORD.findall(_FOOTNOTE.sub("", text).lower())[:_MAX_WORDS] or ["the"]
        self.stems = np.array([stem(word) for word in self.words])
        self.vectors = embed(self.words)
        self.is_content = np.array([word not in STOP_WORDS for word in self.words])
        self._is_number = np.array([word[0].isdigit() for word in self.words])

    def matched_by(self, other: "_Text") -> Floats:
        """For each word: whether the other text has it, has one like it, and has it in a phrase."""
        same = self.stems[:, None] == other.stems
        is_vague = ~self._is_number[:, None] & ~other._is_number & other.is_content
        alike = np.where(same, 1, self.vectors @ other.vectors.T * is_vague).max(axis=1)
        pairs = (same[1:, 1:] & same[:-1, :-1]).any(axis=1)
        in_phrase = np.append(pairs, False) | np.append(False, pairs)
        return np.array([same.any(axis=1), alike.clip(min=0) ** 2, in_phrase], np.float32)

    def mean(self, values: Floats) -> Any:
        """Average a value, or a vector, over the content words."""
        return self.is_content @ values / max(1, self.is_content.sum())


class _Axis:
    """The rows or the columns, matched against a question. `best` has the likeliest first."""

    def __init__(self, embed: Embed, asked: _Text, grid: Crosstab, is_across: bool) -> None:
        self.grid, self.is_across = grid, is_across
        self.lines = lines = grid.columns if is_across else grid.rows
        labels = [_Text(embed, line.label) for line in lines]
        contexts = [_Text(embed, " ".join(line.context)) for line in lines]
        self._stems = [{*a.stems, *b.stems} for a, b in zip(labels, contexts, strict=True)]
        own, around = (np.stack(list(map(asked.matched_by, one))) for one in (labels, contexts))
        back = [label.matched_by(asked) for label in labels]
        held = np.array([label.mean(one.T) for label, one in zip(labels, back, strict=True)])
        alike = np.maximum(own[:, 1], around[:, 1])
        spread = np.maximum(own[:, 0], around[:, 0]).mean(axis=0) + 0 * alike
        more = np.stack([alike - alike.max(axis=0), spread, own[:, 1] * held[:, 1:2]], axis=1)
        self.matches = np.concatenate([own, around, more], axis=1).transpose(0, 2, 1)
        gain = ((own[:, 1] + alike) / 2 * (1 - spread)) ** 2 @ asked.is_content + held[:, 1]
        self._times = [_time(line) for line in lines]
        latest, earliest = max(self._times), min(filter(None, self._times), default=0)
        usual = [
            line.is_total + (0 < time == latest)
            for line, time in zip(lines, self._times, strict=True)
        ]
        self.best: list[int] = np.argsort(-gain - 0.3 * np.array(usual), kind="stable").tolist()
        traits = [
            (
                *held[at],
                (1 - back[at][1]) @ labels[at].is_content / 4,
                context.mean(context.matched_by(asked)[1]) if line.context else 0,
                bool(line.context),
                (gain[at] - gain.max()) / 2,
                line.is_total,
                at == 0,
                at == len(lines) - 1,
                is_across,
                0 < self._times[at] == latest,
                0 < self._times[at] == earliest,
                self._times[at] > 0,
                np.log(len(lines)) / 3,
            )
            for at, (line, context) in enumerate(zip(lines, contexts, strict=True))
        ]
        names = [label.mean(label.vectors) for label in labels]
        unasked = [
            label.mean(label.vectors * (1 - one[0, :, None]))
            for label, one in zip(labels, back, strict=True)
        ]
        self.arrays = self.matches, np.array(names), np.array(unasked), np.array(traits)

    def groups(self) -> Iterator[tuple[int, ...]]:
        """Yield the lines that belong together: by their section, by a word, or by being named."""
        families: dict[object, list[int]] = defaultdict(list)
        for at, line in enumerate(self.lines):
            keys = [None, line.context, (re.sub(r"\d", "", line.label),), bool(self._times[at])]
            for key in [*keys, *sorted(self._stems[at])] * (not line.is_total):
                families[key].append(at)
        found = dict.fromkeys(tuple(one) for one in families.values() if len(one) > 1)
        place = {line: at for at, line in enumerate(self.best)}
        yield from sorted(found, key=lambda one: min(map(place.__getitem__, one)))[:_MAX_GROUPS]
        yield from combinations(sorted(self.best[:4]), 3)
        if named := sorted(at for at in self.best[:2] if len(self.best) > 2):
            yield tuple(range(named[0], named[-1] + 1))

    def traits_of(self, chosen: Sequence[int], cells: Cells) -> list[float]:
        (first, last), numbers = (self._times[chosen[at]] for at in (0, -1)), cells.numbers
        percents = ["%" in self.grid.text(*place) for place in cells.places]
        is_several = len(chosen) > 1
        return [
            *(len(chosen) == size for size in (1, 2, 3)),
            is_several and len(chosen) == len(self.lines),
            np.sign(chosen[-1] - chosen[0]),
            abs(chosen[-1] - chosen[0]) == len(chosen) - 1 > 0,
            np.sign(last - first) if first and last else 0,
            is_several and len({line.context for line in cells.lines}) == 1,
            is_several and len({re.sub(r"\d", "", line.label) for line in cells.lines}) == 1,
            all(percents),
            any(percents) != all(percents),
            float(numbers[-1].compare(numbers[0])),
            min(numbers) < 0,
            max(numbers) <= 100,
        ]


def _candidates(rows: _Axis, columns: _Axis) -> Iterator[tuple[bool, int, tuple[int, ...]]]:
    """Yield whether each runs across, its fixed line and its other lines. Every cell has a figure."""
    for axis, other in ((columns, rows), (rows, columns)):
        several = [*permutations(axis.best[:_MAX_PAIRED], 2), *axis.groups()]
        found = [*product(other.best[:_MAX_FIXED], several)]
        if axis is columns:
            found += product(rows.best[:_MAX_SINGLE], zip(columns.best[:_MAX_SINGLE]))
        for fixed, chosen in found:
            lines = tuple(axis.lines[at] for at in chosen)
            places = Cells(axis.grid, other.lines[fixed], lines, axis.is_across).places
            kept = [at for at, one in zip(chosen, places, strict=True) if one in axis.grid.figures]
            if len(kept) >= min(2, len(chosen)):
                yield axis.is_across, fixed, tuple(kept)


def _time(line: Line) -> float:
    """Return the date or the year that a line is of, as a number that sorts, or 0."""
    keys = [day.read(False).key for _, day in dates(line.path) if day.year]
    return max(keys or [10_000 * int(year) for year in _YEAR.findall(line.path)], default=0)
