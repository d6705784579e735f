"""Separates what a message's sender wrote from the earlier messages that it quotes or forwards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from qarac.documents.characters import tidy
from qarac.documents.entries import entries
from qarac.documents.messages.bodies import Line

_MAX_ATTRIBUTION_CHARS = 250
_MAX_ATTRIBUTION_LINES = 3
_MAX_HEADER_LINES = 60

_FIELDS = {
    label: name
    for name, labels in {
        "From": "from von de van da",
        "Sent": "sent gesendet envoyé enviado verzonden inviato",
        "Date": "date datum fecha data",
        "To": "to an à para aan a",
        "Cc": "cc",
        "Bcc": "bcc",
        "Reply-To": "reply-to",
        "Subject": "subject betreff objet asunto onderwerp oggetto",
    }.items()
    for label in labels.split()
}
_FIELD = re.compile(r"\*?([\w-]+)(?: el)? ?:\*? ?(.*)")
_ATTRIBUTION = re.compile(r".*\b(?:wrote|writes|schrieb|a écrit|escribió|schreef|ha scritto)\b.*:")
_DATED = re.compile(r"(?:On|Am|Le|El|Op|Il) .*\d")
_TIME_OR_ADDRESS = re.compile(r"\d:\d\d|\w@\w")
_DIVIDER = re.compile(r"(?i)[-_=*~]{2,}|-{2,} ?(?:original|forwarded) message ?-{2,}")


@dataclass
class Turn:
    """What one person wrote, with the header block or the "On ..., X wrote:" that introduced it."""

    fields: dict[str, str] = field(default_factory=dict)
    attribution: str = ""
    lines: list[Line] = field(default_factory=list)

    def paragraphs(self) -> Iterator[Line]:
        """Yield the text with its wrapped lines joined."""
        for is_prose, group in groupby(self.lines, _is_prose):
            if is_prose:
                texts = [line.text for line in group]
                for run in entries(texts):
                    yield Line(" ".join(texts[run.start : run.stop]))
            else:
                yield from (line for line in group if line.add)


def turns(lines: Sequence[Line]) -> list[Turn]:
    """Sort a body's lines by who wrote them. The first turn is the sender's own."""
    found = [Turn()]
    writers, previous = {0: found[0]}, found[0]
    position = 0
    while position < len(lines):
        line = lines[position]
        if introduced := _header_block(lines, position) or _attribution(lines, position):
            turn, position = introduced
            depth = line.depth + (_next_depth(lines, position) > line.depth)
            writers = {outer: writer for outer, writer in writers.items() if outer < depth}
            writers[depth] = turn
            found.append(turn)
            continue
        if line.depth not in writers:
            writers[line.depth] = Turn()
            found.append(writers[line.depth])
        if writers[line.depth] is not previous:
            previous.lines.append(Line(""))
        previous = writers[line.depth]
        previous.lines.append(line)
        position += 1
    return found


def _is_prose(line: Line) -> bool:
    text = line.text.strip()
    return bool(text) and not line.add and not _DIVIDER.fullmatch(text)


def _next_depth(lines: Sequence[Line], start: int) -> int:
    """Return the depth of the next line that has text, or -1 if there is none."""
    below = (lines[position] for position in range(start, len(lines)))
    return next((line.depth for line in below if line.text.strip()), -1)


def _header_block(lines: Sequence[Line], start: int) -> tuple[Turn, int] | None:
    """Read a block such as Outlook's "From: / Sent: / To: / Subject:", and return where it ends."""
    if _field(lines[start])[0] != "From":
        return None
    fields: dict[str, str] = {}
    last, stop = "", start
    for position, line in enumerate(lines[start : start + _MAX_HEADER_LINES], start):
        name, value = _field(line)
        if not line.text.strip():
            continue
        if line.depth != lines[start].depth or line.add or name in fields:
            break
        if name and ("Subject" not in fields or position == stop or "To" not in fields):
            fields[last := name] = value
        elif last in ("From", "To", "Cc") and position == stop and re.search("[@;]", value):
            fields[last] += f" {value}"
        else:
            break
        stop = position + 1
    is_header = "Sent" in fields or {"Date", "Subject"} <= fields.keys()
    return (Turn(fields), stop) if is_header else None


def _field(line: Line) -> tuple[str, str]:
    """Return a header field's English name and its value, or "" and the whole line."""
    text = tidy(line.text)
    match = _FIELD.match(text)
    name = _FIELDS.get(match[1].lower()) if match else None
    return (name, match[2]) if match and name else ("", text)


def _attribution(lines: Sequence[Line], start: int) -> tuple[Turn, int] | None:
    """Read a line such as "On 3 April, Ann wrote:", which may be wrapped, and return where it ends."""
    text, depth = "", lines[start].depth
    for stop, line in enumerate(lines[start : start + _MAX_ATTRIBUTION_LINES], start + 1):
        if text and (not _DATED.match(text) or _DATED.match(line.text) or text.endswith(".")):
            break
        text = tidy(f"{text} {line.text}")
        if not _is_prose(line) or line.depth != depth or len(text) > _MAX_ATTRIBUTION_CHARS:
            break
        if text.endswith(":") and _ATTRIBUTION.fullmatch(text):
            is_automatic = _DATED.match(text) and _TIME_OR_ADDRESS.search(text)
            if _next_depth(lines, stop) >= depth + (not is_automatic):
                return Turn(attribution=text.rstrip(" :").replace("< ", "<")), stop
    return None
