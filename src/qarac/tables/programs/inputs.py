"""Proposals as the arrays that the ranker takes, in training and after it."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from qarac.aliases import Span
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.marking import Marked, mark
from qarac.tables.cells.columns import Kind
from qarac.tables.programs.parts import Links, Part
from qarac.tables.programs.proposals import Proposal

TRAITS = 16_384
MAX_TOKENS = 384

_MAX_NAME_LENGTH = 48
_MAX_SAMPLE_LENGTH = 22
_PLACEHOLDERS = {Kind.NUMBER: "12", Kind.YEAR: "1990", Kind.DATE: "date", Kind.DURATION: "time"}


class Inputs(NamedTuple):
    """The ranker's inputs. `spans` indexes `pools`, `parts` indexes the parts, and 0 pads.

    Attributes:
        text: The question, and the table's title and columns with a sample cell of each.
        pools: (spans, tokens). Each row averages the tokens of a column or of some words.
        spans: (parts, 2). Each part's column and words.
        traits: (parts, most traits), hashed.
        parts: (proposals, most parts).
    """

    text: Marked
    pools: Floats
    spans: NDArray[np.int32]
    traits: NDArray[np.int32]
    parts: NDArray[np.int32]


def inputs(tokenizer: Tokenizer, links: Links, proposals: Sequence[Proposal]) -> Inputs:
    """Encode a question's proposals for the ranker. The tokenizer must truncate to `MAX_TOKENS`."""
    title = _short(links.title.replace("_", " "), 2 * _MAX_NAME_LENGTH)
    pieces = [f"{title}. " if title else "", *(_described(links, at) for at in links.columns)]
    ends = list(accumulate(map(len, pieces)))
    text = mark(tokenizer, (links.question.text, "".join(pieces)))
    sides = np.array([-1 if side is None else side for side in text.sides])
    starts = np.array([start for start, _ in text.offsets])

    def tokens(side: int, spans: Sequence[Span]) -> NDArray[np.bool_]:
        inside = np.zeros(len(starts), np.bool_)
        for start, end in spans:
            inside |= (sides == side) & (start <= starts) & (starts < end)
        return inside

    pools: dict[object, NDArray[np.bool_]] = {None: sides > 1}
    for place, column in enumerate(links.columns):
        pools[column] = tokens(1, [(ends[place], ends[place + 1])])
    numbers: dict[Part, int] = {Part(""): 0}
    parts = [[numbers.setdefault(part, len(numbers)) for part in row] for _, row, _ in proposals]
    for words in {part.words: None for part in numbers if part.words}:
        pools[words] = tokens(0, [links.question.words[at][2:] for at in words])
    rows = {key: row for row, key in enumerate(pools)}
    weights = np.array(list(pools.values()), np.float32)
    return Inputs(
        text,
        weights / weights.sum(axis=1, keepdims=True).clip(min=1),
        np.array([(rows[part.column], rows[part.words or None]) for part in numbers], np.int32),
        _padded([_hashed(part.role, part.traits) for part in numbers]),
        _padded(parts),
    )


def _described(links: Links, at: int) -> str:
    """Write a column's name with a sample cell, which is the value that the question names, if any."""
    column = links.frame.columns[at]
    mentions = (mention for mention in links.mentions if mention.column == at)
    named = max(mentions, key=lambda mention: mention.share, default=None)
    code = min(named.codes) if named else next(iter(column.values), 0)
    sample = column.texts[code] if named else _PLACEHOLDERS.get(column.kind, column.texts[code])
    name = _short(column.name.replace("_", " "), _MAX_NAME_LENGTH)
    sample = _short(sample, _MAX_SAMPLE_LENGTH)
    return f"{name}: {column.style.before}{sample}{column.style.after}; "


def _short(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0]


@lru_cache(maxsize=20_000)
def _hashed(role: str, traits: tuple[str, ...]) -> list[int]:
    family = role.partition(" ")[0]
    crossed = (f"{kind}/{trait}" for kind in dict.fromkeys((family, role)) for trait in traits)
    names = [role, f"{family}*", *traits, *crossed] if role else []
    return [1 + zlib.crc32(name.encode()) % (TRAITS - 1) for name in names]


def _padded(rows: Sequence[list[int]]) -> NDArray[np.int32]:
    width = max(map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int32)
