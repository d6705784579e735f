"""A text as the pointer reads it: in windows of tokens, each of which has a share of the pronouns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from qarac.aliases import Span


@dataclass(frozen=True)
class Window:
    """Tokens between the start and end tokens. Every array has a row for each.

    Attributes:
        capitals: 1 where a token starts with a capital, which an uncased model wouldn't see.
        offsets: Each token's (start, end) in the text.
        edges: Whether a mention may start at each token, and whether one may end there.
        pronouns: The token of each pronoun that this window resolves.
    """

    ids: NDArray[np.int64]
    capitals: NDArray[np.int64]
    offsets: NDArray[np.int64]
    edges: NDArray[np.bool_]
    pronouns: dict[Span, int]

    def tokens(self, span: Span) -> Span | None:
        """Return the first and last token of a mention, if it could be pointed at in this window."""
        (first,) = np.nonzero(self.edges[:, 0] & (self.offsets[:, 0] == span[0]))
        (last,) = np.nonzero(self.edges[:, 1] & (self.offsets[:, 1] == span[1]))
        return (int(first[0]), int(last[0])) if first.size and last.size else None


def windows(tokenizer: Tokenizer, text: str, pronouns: Sequence[Span], size: int) -> list[Window]:
    """Split a text into windows of up to `size` tokens, each pronoun as late as the stride allows."""
    encoding = tokenizer.encode(text)
    ids, offsets = np.array(encoding.ids), np.array(encoding.offsets)
    capitals = np.array([text[slice(*span)][:1].isupper() for span in encoding.offsets], np.int64)
    words = np.array([-1 if word is None else word for word in encoding.word_ids])
    edges = np.stack([words != np.roll(words, 1), words != np.roll(words, -1)], axis=1)
    edges[words < 0] = False

    inner, room = len(ids) - 2, size - 2
    stride, following = room // 4, room // 8
    shares: dict[int, dict[Span, int]] = defaultdict(dict)
    for pronoun in pronouns:
        token = int(np.searchsorted(offsets[1:-1, 1], pronoun[0], side="right")) + 1
        skipped = -(-(token + following - room) // stride) * stride
        skipped = max(0, min(skipped, inner - room))
        shares[skipped][pronoun] = token - skipped

    def window(skipped: int) -> Window:
        rows = np.r_[0, 1 + skipped : 1 + min(skipped + room, inner), -1]
        return Window(ids[rows], capitals[rows], offsets[rows], edges[rows], shares[skipped])

    return [window(skipped) for skipped in shares]
