"""The tree that every structured format is parsed into. Values are text, just as the file has them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from qarac.documents.document import Kind
from qarac.documents.limits import check_depth
from qarac.errors import UnreadableError

_MAX_BYTES = 64 * 2**20


@dataclass(slots=True)
class Node:
    """A value, an object or a list. The items of a list have no key.

    Attributes:
        kind: What a node of running text is, such as a paragraph. It is None for data.
    """

    key: str
    line: int
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    kind: Kind | None = None

    def walk(self, depth: int = 0) -> Iterator["Node"]:
        check_depth(depth)
        yield self
        for child in self.children:
            yield from child.walk(depth + 1)


class Comment(NamedTuple):
    text: str
    line: int


def check_size(data: bytes) -> bytes:
    if len(data) > _MAX_BYTES:
        raise UnreadableError(f"too large: over {_MAX_BYTES // 2**20} MiB of structured data")
    return data


def line_finder(text: str) -> Callable[[int], int]:
    """Return a function from an offset in `text` to its line."""
    ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    return lambda offset: bisect_left(ends, offset + 1) + 1
