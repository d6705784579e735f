"""JSON Lines. A record's title is a heading, its long strings are prose, and the rest is a row."""

import json
from collections.abc import Iterator

from qarac.documents.builder import Builder, Piece
from qarac.documents.cells import Value, show
from qarac.documents.characters import decode
from qarac.documents.document import Document, Place
from qarac.documents.entries import finished
from qarac.documents.grid import Record
from qarac.documents.limits import check_depth
from qarac.documents.sentences import paragraph_spans

_LONGEST_FIELD = 120
_FEWEST_WORDS_OF_A_SENTENCE = 4


def read(data: bytes) -> Document:
    builder = Builder()
    malformed = []
    lines = [(n, line) for n, line in enumerate(decode(data).split("\n"), 1) if line.strip()]
    for row, (number, line) in enumerate(lines, 1):
        try:
            fields = list(_fields(json.loads(line, strict=False)))
        except (ValueError, RecursionError):
            malformed.append(number)
        else:
            _add_record(builder, fields, Place(line=number, row=row))
    builder.omit("malformed JSON", "line", malformed)
    return builder.build()


def _add_record(builder: Builder, fields: list[tuple[str, Value]], place: Place) -> None:
    builder.forget_heading()
    names, values, texts = [], [], []
    for name, value in fields:
        if name.lower() == "title" and isinstance(value, str):
            builder.heading(value, place)
        elif isinstance(value, str) and _is_prose(value):
            texts.append(value)
        else:
            names.append(show(name))
            values.append(value)
    builder.row(Record(tuple(names), values, place).text, place)
    for text in texts:
        for start, end in paragraph_spans(text):
            builder.lines(Piece(line, place) for line in text[start:end].split("\n"))


def _is_prose(text: str) -> bool:
    if len(text) > _LONGEST_FIELD:
        return True
    return finished(text.rstrip()) and len(text.split()) >= _FEWEST_WORDS_OF_A_SENTENCE


def _fields(value: object, name: str = "", depth: int = 0) -> Iterator[tuple[str, Value]]:
    """The scalars in `value`, each with its dotted path. A list of short ones is one field."""
    check_depth(depth)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, f"{name}.{key}" if name else key, depth + 1)
    elif isinstance(value, list):
        items = [field for item in value for field in _fields(item, name, depth + 1)]
        if all(key == name and not _is_prose(show(item)) for key, item in items):
            yield name, ", ".join(filter(None, (show(item) for _, item in items)))
        else:
            yield from items
    elif isinstance(value, str | int | float):
        yield name, value
