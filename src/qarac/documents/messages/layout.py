"""Lays messages out as a document. Each is a section that names its subject, sender and date.

The header comes first, then the sender's own words, the messages quoted, and the attachments.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from qarac.documents.builder import Builder
from qarac.documents.characters import tidy
from qarac.documents.document import Document
from qarac.documents.embedded import Embedder, File, embedding
from qarac.documents.messages.bodies import Line
from qarac.documents.messages.quotes import Turn, turns
from qarac.documents.messages.repeats import Seen

_MAX_HEADING_CHARS = 119
_MAX_NAME_CHARS = 45
_MAX_LOGO_BYTES = 100_000
_MAX_COMMONPLACE_WORDS = 4
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_SENT = {"From": "by", "To": "to", "Sent": "on", "Date": "on"}
_SENTENCES = {
    "Cc": "It was copied (Cc) to {}.",
    "Bcc": "It was blind-copied (Bcc) to {}.",
    "Reply-To": "Replies go to {}.",
    "Subject": "Its subject is “{}”.",
}
_ADDRESS = re.compile(r"<[^<>]*>+|\[mailto:[^\[\]]*\]|\"")
_PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|bmp|tiff?|webp|svg|emz|wmz)$")


class Attachment(NamedTuple):
    """A file that a message carries. An inline one is shown as part of the body."""

    name: str
    data: bytes
    is_inline: bool = False


@dataclass
class Message:
    """An email, whichever format held it.

    Attributes:
        fields: The text of From, To, Cc, Bcc, Date and Subject, where the message has them.
        date: The parsed date, which is shown instead of the field's text.
        enclosed: The messages that are attached to it.
        unread: The cause and the name of each part that couldn't be read.
    """

    fields: dict[str, str]
    date: datetime | None = None
    body: list[Line] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    enclosed: list["Message"] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)


def document_of(message: Message) -> Document:
    builder = Builder()
    builder.title = _heading(message)
    add_messages(builder, [message])
    return builder.build()


def add_messages(builder: Builder, messages: Sequence[Message]) -> None:
    """Add messages. What one quotes from another is left out, whichever of the two comes first."""
    conversations = [turns(message.body) for message in messages]
    seen = Seen()
    for own, *_ in conversations:
        seen.add(_text(own.lines))
    with embedding(builder, "attachment", level=2) as embedder:
        for message, (own, *quoted) in zip(messages, conversations, strict=True):
            builder.heading(_heading(message), level=1)
            moment = {"Date": _moment(message.date)} if message.date else {}
            _add(builder, message.fields | moment, list(own.paragraphs()))
            for turn in quoted:
                _add_quoted(builder, turn, seen)
            _add_attachments(embedder, message)


def _add(builder: Builder, fields: Mapping[str, str], paragraphs: Sequence[Line]) -> None:
    for sentence in _header_sentences(fields):
        builder.prose(sentence)
    for paragraph in paragraphs:
        if paragraph.add:
            paragraph.add(builder)
        else:
            builder.prose(paragraph.text)


def _header_sentences(fields: Mapping[str, str]) -> Iterator[str]:
    """Put a header into sentences, from which the reader can tell who sent what, and when."""
    if phrases := [f"{word} {fields[name]}" for name, word in _SENT.items() if fields.get(name)]:
        yield f"This email was sent {' '.join(phrases)}."
    yield from (form.format(fields[name]) for name, form in _SENTENCES.items() if fields.get(name))


def _add_quoted(builder: Builder, turn: Turn, seen: Seen) -> None:
    """Add what is new in a quoted message. A few words, such as "Yes.", stay with the rest of it."""
    paragraphs = list(turn.paragraphs())
    is_new = [paragraph.text not in seen for paragraph in paragraphs]
    if any(is_new) or (turn.fields and not paragraphs):
        kept = [
            paragraph
            for paragraph, new in zip(paragraphs, is_new, strict=True)
            if new or len(paragraph.text.split()) <= _MAX_COMMONPLACE_WORDS
        ]
        heading = _heading(Message(turn.fields)) if turn.fields else turn.attribution
        builder.heading(heading or "Quoted text", level=2)
        _add(builder, turn.fields, kept)
        seen.add(_text(paragraphs))


def _add_attachments(embedder: Embedder, message: Message) -> None:
    files = []
    for name, data, is_inline in message.attachments:
        if is_inline and _PICTURE.search(name) and len(data) <= _MAX_LOGO_BYTES:
            embedder.unread["small inline picture, taken for a logo"].append(name)
        else:
            files.append(File.of(name, data))
    embedder.add_files(files)
    for enclosed in message.enclosed:
        embedder.add_document("attached message", partial(document_of, enclosed))
    for cause, name in message.unread:
        embedder.unread[cause].append(name)


def _heading(message: Message) -> str:
    """Return a heading such as "Piano delivery, from Ann Lee, 3 April 2026". The subject is cut to fit."""
    fields = message.fields
    sender = fields.get("From", "")
    sender = _shortened(tidy(_ADDRESS.sub("", sender)) or sender.strip('"<> '), _MAX_NAME_CHARS)
    day = _day(message.date) if message.date else fields.get("Sent") or fields.get("Date", "")
    origin = f", from {sender}" * bool(sender) + f", {_shortened(day, _MAX_NAME_CHARS)}" * bool(day)
    subject = fields.get("Subject") or "No subject"
    return _shortened(subject, _MAX_HEADING_CHARS - len(origin)) + origin


def _shortened(text: str, length: int) -> str:
    """Cut between words where there are any, so that no number is shown in part."""
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[: length - 1]) + "…"


def _day(date: datetime) -> str:
    return f"{date.day} {_MONTHS[date.month - 1]} {date.year}"


def _moment(date: datetime) -> str:
    return f"{_day(date)}, {date:%H:%M %Z}".strip()


def _text(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)
