"""Reads subtitles as a transcript: whole sentences, each at the time of the cue in which it starts.

pysubs2 reads SubStation files. SubRip and WebVTT are read here, because it drops a number that is
alone on a cue's last line, and takes WebVTT's identifiers and comments for speech.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from qarac.documents.builder import Builder, Piece
from qarac.documents.characters import decode, tidy
from qarac.documents.document import Document, Place
from qarac.documents.entries import finished, unfinished

_PAUSE_SECONDS = 2
_PAUSE_WITHIN_SENTENCE_SECONDS = 10
_MIN_ROLLING_SHARE = 1 / 3
_MIN_PUNCTUATED_SHARE = 1 / 10

_CLOCK = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"(?m)^[ \t]*({_CLOCK}) *--> *({_CLOCK}).*")
_IDENTIFIER = re.compile(r"(?:\n\n.+|\n *\d+ *)\n\Z")
_NOT_A_CUE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s([^<>]*)>")
_TAG = re.compile(
    r"(?i)<rt>[^<]*|</?(?:[bcisuv]|ruby|rt|su[bp])(?:\.[\w.-]+)?>|</?(?:font|span|lang)\b[^<>]*>"
    rf"|<{_CLOCK}>|\{{\\[^{{}}]*\}}"
)
_ENTITY = re.compile(r"&#?\w{1,30};")
_NEW_VOICE = re.compile(r">>+ ?|[-–—] ?(?=[^\d\s.$£€])")
_LABEL = re.compile(r"([A-ZÀ-Þ][\w.'’-]*(?: [A-ZÀ-Þ\d][\w.'’-]*){0,3}): (?=\S)")


class _Line(NamedTuple):
    """A line of a cue. `speaker` is the name that the file's markup gives, if any."""

    text: str
    speaker: str
    start: float
    end: float


_Cue = list[_Line]


def read(data: bytes) -> Document:
    builder, text = Builder(), decode(data)
    if text.lstrip("\ufeff \n").startswith("[") and "[Events]" in text:
        cues, comments = list(_substation_cues(text)), "\nComment:"
    else:
        cues, comments = list(_cues(text)), "\n\nNOTE"
    if comments in text:
        builder.omissions.append("comments, which a player doesn't show")
    cues = sorted(filter(None, cues), key=lambda cue: cue[0].start)
    for paragraph in _paragraphs(_unrolled(cues)):
        builder.paragraph(paragraph)
    return builder.build()


def _substation_cues(text: str) -> Iterator[_Cue]:
    from pysubs2 import SSAFile

    for event in SSAFile.from_string(text, "ass"):
        if event.is_text:
            times = event.start / 1000, event.end / 1000
            lines = filter(None, map(tidy, event.plaintext.split("\n")))
            yield [_Line(line, tidy(event.name), *times) for line in lines]


def _cues(text: str) -> Iterator[_Cue]:
    parts = _TIMING.split(text.rstrip())
    for start, end, below in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        cue, speaker = [], ""
        markup = _VOICE.sub(r"\n\g<0>", _NOT_A_CUE.sub("", _IDENTIFIER.sub("", below)))
        for line in re.split(r"\n|\\N|<br ?/?>", markup):
            if voice := _VOICE.match(line):
                speaker, line = _plain(voice[1]), line[voice.end() :]
            if words := _plain(line):
                cue.append(_Line(words, speaker, _seconds(start), _seconds(end)))
        yield cue


def _plain(markup: str) -> str:
    text = _TAG.sub("", markup.replace("<sup>", "^"))
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))


def _unrolled(cues: Sequence[_Cue]) -> list[_Line]:
    """Return each line once, where captions roll up the screen or a cue is drawn in several layers."""
    overlaps = [0, *(_overlap(above, cue) for above, cue in pairwise(cues))]
    rolls = sum(map(bool, overlaps)) > max(1, _MIN_ROLLING_SHARE * len(cues))
    lines: list[_Line] = []
    for number, cue in enumerate(cues):
        is_layer = number > 0 and cue == cues[number - 1]
        lines += cue[overlaps[number] :] if rolls else [] if is_layer else cue
    return lines


def _overlap(above: _Cue, cue: _Cue) -> int:
    """Return how many of a cue's first lines are the last lines of the cue above. A screen holds four."""
    old, new = ([line[:2] for line in lines] for lines in (above[-4:], cue[:4]))
    return max(
        (count for count in range(1, len(new) + 1) if old[-count:] == new[:count]), default=0
    )


def _paragraphs(lines: Sequence[_Line]) -> Iterator[list[Piece]]:
    """Join lines until a pause or a change of speaker. A named speaker's paragraph opens with the name."""
    is_punctuated = sum(finished(line.text) for line in lines) >= _MIN_PUNCTUATED_SHARE * len(lines)
    pieces: list[Piece] = []
    speaker, end = "", 0.0
    for line in lines:
        above = pieces[-1].text if pieces else ""
        mark = _NEW_VOICE.match(line.text)
        name, text = line.speaker, line.text[mark.end() if mark else 0 :]
        if not name and (label := _LABEL.match(text)):
            name, text = label[1], text[label.end() :]
            is_new = name != speaker or not (text[0].islower() or unfinished(above))
        else:
            is_new = bool(name) and name != speaker
        in_sentence = is_punctuated and not finished(above)
        pause = _PAUSE_WITHIN_SENTENCE_SECONDS if in_sentence else _PAUSE_SECONDS
        if mark or is_new or line.start - end >= pause or not pieces:
            yield pieces
            pieces, speaker, text = [], name, f"{name}: {text}" if name else text
        pieces.append(Piece(text, Place(time=_clock(line.start))))
        end = line.end
    yield pieces


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
