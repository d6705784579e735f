"""Reads JSON Lines. A record's title is a heading, its long strings are prose, and the rest is a row.

A file with nothing but rows is a table.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from qarac.documents.builder import Builder, Piece
from qarac.documents.cells import Value, show
from qarac.documents.characters import decode
from qarac.documents.document import Document, Place
from qarac.documents.entries import finished
from qarac.documents.grid import Record
from qarac.documents.limits import check_depth
from qarac.text.sentences import paragraph_spans

_MAX_FIELD_CHARS = 120
MAX_COLUMNS = 100
_MIN_SENTENCE_WORDS = 4
_SHORT_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


class _Parsed(NamedTuple):
    titles: list[str]
    record: Record
    texts: list[str]


def read(data: bytes) -> Document:
    parsed, malformed = [], []
    lines = [(n, line) for n, line in enumerate(decode(data).split("\n"), 1) if line.strip()]
    for row, (number, line) in enumerate(lines, 1):
        try:
            fields = list(
                _fields(
                    json.loads(line, strict=False, parse_float=as_written, parse_int=as_written)
                )
            )
        except (ValueError, RecursionError):
            malformed.append(number)
        else:
            parsed.append(_classify(fields, Place(line=number, row=row)))
    builder = Builder()
    names = {name for item in parsed for name in item.record.headers}
    if len(names) > MAX_COLUMNS or any(item.titles or item.texts for item in parsed):
        for item in parsed:
            _add(builder, item)
    else:
        builder.records([item.record for item in parsed])
    builder.omit("malformed JSON", "line", malformed)
    return builder.build()


def as_written(text: str) -> Value:
    """Return the number that `text` is, unless it would then be shown otherwise, as 1.10 and 010 would."""
    if not (digits := _SHORT_NUMBER.fullmatch(text)):
        return text
    number = float(text) if digits[1] else int(text)
    return number if show(number) == text else text


def _classify(fields: list[tuple[str, Value]], place: Place) -> _Parsed:
    titles, names, values, texts = [], [], [], []
    for name, value in fields:
        if name.lower() == "title" and isinstance(value, str):
            titles.append(value)
        elif isinstance(value, str) and is_prose(value):
            texts.append(value)
        else:
            names.append(show(name))
            values.append(value)
    return _Parsed(titles, Record(tuple(names), values, place), texts)


def _add(builder: Builder, parsed: _Parsed) -> None:
    titles, record, texts = parsed
    builder.forget_heading()
    for title in titles:
        builder.heading(title, record.place)
    builder.row(record.text, record.place)
    for text in texts:
        for start, end in paragraph_spans(text):
            builder.lines(Piece(line, record.place) for line in text[start:end].split("\n"))


def is_prose(text: str) -> bool:
    if len(text) > _MAX_FIELD_CHARS:
        return True
    return finished(text.rstrip()) and len(text.split()) >= _MIN_SENTENCE_WORDS


def _fields(value: object, name: str = "", depth: int = 0) -> Iterator[tuple[str, Value]]:
    """Yield the scalars in `value`, each with its dotted path. A list of short ones is one field."""
    check_depth(depth)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, f"{name}.{key}" if name else key, depth + 1)
    elif isinstance(value, list):
        items = [field for item in value for field in _fields(item, name, depth + 1)]
        if all(key == name and not is_prose(show(item)) for key, item in items):
            yield name, ", ".join(filter(None, (show(item) for _, item in items)))
        else:
            yield from items
    elif isinstance(value, str | int | float):
        yield name, value
