"""The ways to fit a pack to a budget, from the most faithful to the smallest."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from qarac.errors import InputError

_SIZE = re.compile(r"(\d+(?:\.\d*)?|\.\d+) ?(?:([kmgt])(i)?)?b?")


class Fit(NamedTuple):
    """One level of compression.

    Attributes:
        bits, vector_bits: About how many bits each weight takes, and each number of a passage's vector.
        vocabulary: The share of each vocabulary that is kept, besides the words of the documents.
        can_check: It has the verifier, the pronoun resolver, the splicer and the model of steps.
        small_reader: It has the distilled reader, which shares the encoder's base.
    """

    bits: float
    vocabulary: float
    vector_bits: float
    can_check: bool = False
    small_reader: bool = False


FITS = (
    Fit(8, 1, 8, can_check=True),
    Fit(7, 0.6, 7, can_check=True),
    Fit(6.5, 0.4, 6, can_check=True),
    Fit(6, 0.4, 6, can_check=True),
    Fit(5.25, 0.3, 5, can_check=True),
    Fit(8, 1, 6),
    Fit(7, 0.4, 5),
    Fit(6, 0.3, 5),
    Fit(5.25, 0.3, 4),
    Fit(4.6, 0.2, 4),
    Fit(8, 1, 4, small_reader=True),
    Fit(6, 0.5, 4, small_reader=True),
    Fit(5, 0.3, 3, small_reader=True),
    Fit(4.5, 0.2, 3, small_reader=True),
    Fit(4, 0.15, 2.5, small_reader=True),
)


def parse_size(size: int | str) -> int:
    """Return the number of bytes in a size such as "150MB", "0.5 GB" or "140MiB"."""
    if not (match := _SIZE.fullmatch(str(size).strip().lower())):
        raise InputError(f"A budget looks like 150MB or 1.5GB, not {size!r}")
    number, prefix, binary = match.groups()
    return int(Fraction(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " "))


def as_budget(size: int) -> str:
    """Write a size in megabytes, rounded up so that it is enough as a budget."""
    return f"{math.ceil(size / 1e5) / 10}MB"
