"""Two texts as one input, with the words that only one of them has marked."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from qarac.aliases import Span
from qarac.text.words import unshared_words


@dataclass(frozen=True, slots=True)
class Marked:
    """Tokens whose segment id is 1 where the other text lacks their word.

    A small model is slow to learn to compare words, and the marks do that for it.

    Attributes:
        sides: Which text each token is from, or None for a separator.
        offsets: Each token's span in its text.
    """

    ids: list[int]
    type_ids: list[int]
    sides: list[int | None]
    offsets: list[Span]


def mark(tokenizer: Tokenizer, texts: Sequence[str]) -> Marked:
    """Tokenise a pair of texts and mark their unshared words. A single text gets no marks."""
    texts = [text.encode(errors="replace").decode() for text in texts]
    encoding = tokenizer.encode(texts[0], texts[1] if len(texts) > 1 else None)
    unshared = list(map(unshared_words, texts, reversed(texts)))
    sides, offsets = encoding.sequence_ids, encoding.offsets
    types = [
        int(side is not None and _touches(unshared[side], span))
        for side, span in zip(sides, offsets, strict=True)
    ]
    return Marked(encoding.ids, types, sides, offsets)


def _touches(words: list[Span], token: Span) -> bool:
    before = bisect_left(words, (token[1], 0))
    return before > 0 and words[before - 1][1] > token[0]
