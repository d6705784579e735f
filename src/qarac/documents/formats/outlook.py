"""Reads a message saved from Outlook (.msg).

It uses python-oxmsg's storages and properties, because its `Message` can't open an attached message.
"""

import email
import io
from collections import defaultdict

from olefile import STGTY_STREAM, OleFileIO
from oxmsg.domain import constants as tags
from oxmsg.domain.model import ATTACH_HDR_OFFSET, MSG_HDR_OFFSET, RECIP_HDR_OFFSET
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from qarac.documents.characters import tidy
from qarac.documents.document import Document
from qarac.documents.messages.bodies import decode_as, html_lines, plain_lines, richest
from qarac.documents.messages.headers import date_of, fields_of
from qarac.documents.messages.layout import Attachment, Message, document_of
from qarac.errors import UnreadableError

_ENCLOSED_HEADER_BYTES = 24
_ENCLOSED_MESSAGE = "__substg1.0_3701000D"
_BY_EMBEDDED_MESSAGE = 5
_RECIPIENT_FIELDS = {1: "To", 2: "Cc", 3: "Bcc"}


class _Properties(Properties):
    """The properties of a message, recipient or attachment, with 8-bit text in the given charset."""

    def __init__(self, storage: Storage, offset: int, charset: str | None = None) -> None:
        super().__init__(storage, offset)
        codepage = self.int_prop_value(tags.PID_MESSAGE_CODEPAGE)
        self.charset = f"cp{codepage}" if codepage else charset

    def text(self, *pids: int) -> str:
        """Return the first of these properties that has any text."""
        return next(filter(None, map(self._text, pids)), "")

    def _text(self, pid: int) -> str:
        if any(found.pid == pid and found.ptyp == tags.PTYP_STRING8 for found in self):
            data = self._storage.property_stream_bytes(pid, tags.PTYP_STRING8)
            return decode_as(data.rstrip(b"\0"), self.charset)
        return (self.str_prop_value(pid) or "").rstrip("\0")


def read(data: bytes) -> Document:
    with OleFileIO(io.BytesIO(data)) as file:
        streams = (entry for entry in file.direntries if entry and entry.entry_type == STGTY_STREAM)
        if sum(stream.size for stream in streams) > len(data):
            raise UnreadableError("damaged: its parts are larger than the file")
        return document_of(_message(Storage.from_ole(file), MSG_HDR_OFFSET))


def _message(storage: Storage, offset: int) -> Message:
    properties = _Properties(storage, offset)
    header = fields_of(
        email.message_from_string(properties.text(tags.PID_TRANSPORT_MESSAGE_HEADERS))
    )
    sender = _person(
        properties.text(tags.PID_SENDER_NAME, tags.PID_SENT_REPRESENTING_NAME),
        properties.text(tags.PID_SENDER_SMTP_ADDRESS, tags.PID_SENDER_EMAIL_ADDRESS),
    )
    fields = {
        "From": header.get("From") or sender,
        **_recipients(storage, properties.charset),
        "Subject": tidy(properties.text(tags.PID_SUBJECT)),
    }
    # The header has the sender's own time zone, and the property is in UTC.
    date = date_of(header) or properties.date_prop_value(tags.PID_CLIENT_SUBMIT_TIME)
    markup = properties.text(tags.PID_BODY_HTML)
    if encoded := properties.binary_prop_value(tags.PID_HTML):
        markup = decode_as(encoded, properties.body_encoding)
    body = richest([plain_lines(properties.text(tags.PID_BODY)), html_lines(markup)])
    message = Message(fields, date, body)
    has_text = any(line.text.strip() for line in body)
    if not has_text and properties.binary_prop_value(tags.PID_RTF_COMPRESSED):
        message.unread.append(("a body that is only in compressed RTF", "body.rtf"))
    for number, attached in enumerate(storage.iter_attachment_storages(), 1):
        try:
            _attach(attached, properties.charset, message)
        except (KeyError, ValueError, UnreadableError):
            message.unread.append(("damaged", str(number)))
    return message


def _recipients(storage: Storage, charset: str | None) -> dict[str, str]:
    people = defaultdict(list)
    for recipient in storage.iter_recipient_storages():
        properties = _Properties(recipient, RECIP_HDR_OFFSET, charset)
        kind = properties.int_prop_value(tags.PID_RECIPIENT_TYPE) or 1
        address = properties.text(tags.PID_SMTP_ADDRESS, tags.PID_EMAIL_ADDRESS)
        people[kind & 0xF].append(_person(properties.text(tags.PID_DISPLAY_NAME), address))
    return {field: ", ".join(people[kind]) for kind, field in _RECIPIENT_FIELDS.items()}


def _person(name: str, address: str) -> str:
    """Return "Ann Lee <ann@example.org>". Exchange's own kind of address means nothing to a reader."""
    if "@" not in address or address == name:
        return tidy(name)
    return tidy(f"{name} <{address}>" if name else address)


def _attach(storage: Storage, charset: str | None, message: Message) -> None:
    properties = _Properties(storage, ATTACH_HDR_OFFSET, charset)
    names = tags.PID_ATTACH_LONG_FILENAME, tags.PID_ATTACH_FILENAME, tags.PID_DISPLAY_NAME
    name = tidy(properties.text(*names)) or "unnamed"
    if properties.int_prop_value(tags.PID_ATTACH_METHOD) == _BY_EMBEDDED_MESSAGE:
        (inner,) = (child for child in storage.storages if child.name == _ENCLOSED_MESSAGE)
        message.enclosed.append(_message(inner, _ENCLOSED_HEADER_BYTES))
    elif (data := properties.binary_prop_value(tags.PID_ATTACH_DATA_BINARY)) is None:
        message.unread.append(("a link or an embedded object", name))
    else:
        is_inline = bool(properties.text(tags.PID_ATTACH_CONTENT_ID))
        message.attachments.append(Attachment(name, data, is_inline))
