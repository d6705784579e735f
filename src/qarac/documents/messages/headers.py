"""Reads the header of an Internet message, as found in .eml files and kept inside Outlook's."""

import re
from datetime import datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from qarac.documents.characters import tidy
from qarac.documents.messages.bodies import decode_as

_SHOWN = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_WORD = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*")


def fields_of(message: Message) -> dict[str, str]:
    """Return the fields that a mail program shows, in the usual order."""
    raw = [(name.title(), value) for name, value in message.raw_items()]
    return {
        shown: ", ".join(values)
        for shown in _SHOWN
        if (values := [decoded(value) for name, value in raw if name == shown])
    }


def decoded(value: str) -> str:
    """Decode a header's value, whether it has the encoded words of RFC 2047 or raw 8-bit text."""
    text = decode_as(value.encode(errors="surrogateescape"), None)
    return tidy(_ENCODED_WORDS.sub(_decoded_words, text))


def date_of(fields: dict[str, str]) -> datetime | None:
    try:
        return parsedate_to_datetime(fields.get("Date", ""))
    except (ValueError, OverflowError):
        return None


def _decoded_words(match: re.Match[str]) -> str:
    try:
        words = decode_header(" ".join(match[0].split()))
    except HeaderParseError:
        return match[0]
    return "".join(decode_as(data, charset) for data, charset in words)
