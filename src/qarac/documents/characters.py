"""Decodes bytes into text, and removes characters that can't be seen or stored."""

import re
import unicodedata

from qarac.documents.limits import check_characters
from qarac.errors import UnreadableError

_SURROGATE = re.compile("[\ud800-\udfff]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NON_BREAKING_HYPHEN = "\u2011"


def decode(data: bytes) -> str:
    """Decode a text file in whatever encoding it has, and turn every line ending into \\n."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("binary data, not text")
    text = data.decode(encoding, errors="replace")
    check_characters(len(text))
    return storable(text.replace("\r\n", "\n").replace("\r", "\n"))


def storable(text: str) -> str:
    """Replace, one for one, the characters that UTF-8 or a database can't hold."""
    return _SURROGATE.sub("\ufffd", text.replace("\0", " "))


def tidy(text: str) -> str:
    """Return the text on one line, with single spaces, no invisible characters, and ligatures spelled out."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) if "  " in text else text.strip()
    text = storable(_INVISIBLE.sub("", text)).replace(_NON_BREAKING_HYPHEN, "-")
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return " ".join(text.split())
