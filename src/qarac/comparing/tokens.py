"""Cuts text into the words and signs that are compared. Spaces, quotes, dashes and bullets are none."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from qarac.text.words import UNSPACED

_INVISIBLE = "\xad\u200b\u2060\ufeff"
_HYPHENS = "\\-‐‑\xad"
_LETTER = rf"[^\W\d_{UNSPACED.pattern[1:-1]}]"
_TOKEN = re.compile(
    rf"""(?P<rule>[…=~]{{3,}}+|\.(?:\s{{0,9}}\.){{2,}}+)
    |\([^\W_]{{1,4}}\)
    |(?:{_LETTER}|\d)
      (?:{_LETTER}|\d|[\u0300-\u036f\u0900-\u0963]
        |(?<=\d)(?:[.:](?=\d)|,(?=\d{{1,3}}(?!\d)))
        |(?<={_LETTER})(?:['’]|[{_HYPHENS}](?:[ \t]*\n)?[ \t]*|[{_INVISIBLE}])(?={_LETTER})
      )*+
      (?:\([^\W_]{{1,4}}\))*+
    |(?<![^\s(])[-−–](?=[$£€¥]?\d)
    |[^\s"'`‘’‚“”„«»‹›´{_HYPHENS}‒–—―•◦▪■‣●○·*_|\#\ue000-\uf8ff{_INVISIBLE}\x00-\x1f]""",
    re.VERBOSE,
)
_UNSPELLED = re.compile(rf"[\s{_HYPHENS}{_INVISIBLE}]")
_BROKEN = re.compile(rf"[{_HYPHENS}]\s+|[{_INVISIBLE}]")


@dataclass(slots=True)
class Token:
    """A word, a number or a sign.

    Attributes:
        key: What it is compared by, which has no hyphens and no capitals.
        layout: The offset at which its clause number, header or page number begins, if it is in one.
        is_reference: It is the number in a cross-reference.
    """

    start: int
    end: int
    key: str
    layout: int | None = None
    is_reference: bool = False

    @property
    def is_word(self) -> bool:
        return len(self.key) > 1 or self.key not in ".,;:!?()[]"


def tokens_of(text: str) -> list[Token]:
    found = (match for match in _TOKEN.finditer(text) if not match["rule"])
    return [Token(*match.span(), _key(match[0])) for match in found]


def mended(word: str) -> str:
    """Return a token's text without the hyphen that broke it over two lines."""
    return _BROKEN.sub("", word)


@lru_cache(maxsize=65_536)
def _key(word: str) -> str:
    if word in "-−–":
        return "−"
    plain = unicodedata.normalize("NFKC", _UNSPELLED.sub("", word))
    return plain.casefold().replace("’", "'")
