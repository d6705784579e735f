"""Reads Internet mail: a single message (.eml), or a mailbox of them (mbox)."""

import base64
import codecs
import email
import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterator
from email.message import Message as Part
from email.policy import Compat32
from typing import cast

from qarac.documents.builder import Builder
from qarac.documents.document import Document
from qarac.documents.messages.bodies import Line, decode_as, html_lines, plain_lines, richest
from qarac.documents.messages.headers import date_of, decoded, fields_of
from qarac.documents.messages.layout import Attachment, Message, add_messages, document_of
from qarac.errors import UnreadableError

# `mailbox` needs a file on disk, and would also split at a body's line that starts with "From ".
_POSTMARK = re.compile(rb"(?m)^From (?=.{0,200}\d:\d\d|[- ]*\r?$).*\n(?=[!-9;-~]+:)")
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*From )")
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
_ENVELOPES = ("encrypted", "pkcs7-mime", "x-pkcs7-mime")
_MAX_MIME_FIELD_CHARS = 4_000


class _Policy(Compat32):
    """Reads raw 8-bit text in MIME fields, and cuts them short, as parameters take quadratic time."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return decode_as(value[:_MAX_MIME_FIELD_CHARS].encode(errors="surrogateescape"), None)


_POLICY = _Policy()


def read_eml(data: bytes) -> Document:
    return document_of(_parse(data))


def read_mbox(data: bytes) -> Document:
    builder = Builder()
    builder.title = "Mailbox"
    messages, unread = [], defaultdict(list)
    for number, raw in enumerate(filter(bytes.strip, _POSTMARK.split(data)), 1):
        try:
            messages.append(_parse(_ESCAPED_FROM.sub(rb"\1", raw)))
        except UnreadableError as error:
            unread[str(error)].append(number)
        except Exception:  # Whatever is wrong with one message, the others can be read.
            unread["damaged"].append(number)
    add_messages(builder, messages)
    for cause, numbers in unread.items():
        builder.omit(cause, "message", numbers)
    return builder.build()


def _parse(data: bytes) -> Message:
    root = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_POLICY)
    if not root.keys():
        raise UnreadableError("not an email: it has no header")
    return _message(root)


def _message(root: Part) -> Message:
    fields = fields_of(root)
    message = Message(fields, date_of(fields))
    message.body = _body(root, message)
    return message


def _body(part: Part, message: Message) -> list[Line]:
    """Return the text that a part shows, and put what it attaches into `message`."""
    kind, subtype = part.get_content_maintype(), part.get_content_subtype()
    if subtype in _ENVELOPES:
        message.unread.append(("encrypted, or sealed with S/MIME", _name(part)))
    elif kind == "multipart" and part.is_multipart():
        bodies = list(_bodies(part, message))
        if subtype == "alternative":
            return richest(bodies)
        return [line for body in bodies for line in (*body, Line(""))]
    elif kind == "message" and subtype in ("rfc822", "global"):
        _enclose(part, message)
    elif kind == "multipart" or (kind == "text" and _is_shown(part)):
        return _lines(part)
    elif subtype not in _SIGNATURES:
        is_inline = part.get_content_disposition() != "attachment"
        message.attachments.append(Attachment(_name(part), _content(part), is_inline))
    return []


def _bodies(multipart: Part, message: Message) -> Iterator[list[Line]]:
    for part in _children(multipart):
        try:
            yield _body(part, message)
        except (UnreadableError, ValueError) as error:
            cause = str(error) if isinstance(error, UnreadableError) else "damaged"
            message.unread.append((cause, _name(part)))


def _is_shown(part: Part) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_subtype() in ("plain", "html") and not is_attached


def _lines(part: Part) -> list[Line]:
    text = decode_as(_content(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html_lines(text)
    form, delsp = (str(part.get_param(name)).lower() for name in ("format", "delsp"))
    return plain_lines(text, is_flowed=form == "flowed", deletes_space=delsp == "yes")


def _enclose(part: Part, message: Message) -> None:
    """Attach a message. The standard forbids Base64 here, so the parser leaves it encoded."""
    (inner,) = _children(part)
    if str(part["Content-Transfer-Encoding"]).lower() == "base64" and not inner.keys():
        inner = email.message_from_bytes(base64.b64decode(_content(inner) + b"=="), policy=_POLICY)
    message.enclosed.append(_message(inner))


def _name(part: Part) -> str:
    """Return an attachment's file name. One that has none is named for its type."""
    name = decoded(part.get_filename(""))
    return name or f"unnamed{mimetypes.guess_extension(part.get_content_type()) or ''}"


def _children(part: Part) -> list[Part]:
    return cast(list[Part], part.get_payload())


def _content(part: Part) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""
