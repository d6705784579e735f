"""Turns the lines below a header into records, in which a merged amount counts once."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from qarac.documents.cells import Covered, Formatted, Value, is_date, show
from qarac.documents.document import Place
from qarac.documents.grid.headers import MAX_MERGED_CHARS
from qarac.documents.grid.rows import Line

_MAX_LABEL_CHARS = 20
_FOOTNOTE = re.compile(r"(?:[(\[]\w{1,2}[)\]]|[*†‡]+|(?i:notes?|source):) ?\S.*")


class Note(NamedTuple):
    """Text in the grid that is not data: part of a title, or a remark such as "Exported on 3 May"."""

    text: str
    place: Place
    is_title: bool = False


class Record(NamedTuple):
    """A row of data. A table's records share `headers`, in which an unnamed column is ""."""

    headers: tuple[str, ...]
    values: Sequence[Value]
    place: Place

    @property
    def text(self) -> str:
        """The row as text, such as "Team: Maple Leafs; Stanley Cups: 13"."""
        texts = list(map(show, self.values))
        if not self.headers and len(pair := list(filter(None, texts))) == 2:
            return f"{pair[0].removesuffix(':')}: {pair[1]}"
        fields = zip_longest(self.headers, texts, fillvalue="")
        return "; ".join([f"{name}: {text}" if name else text for name, text in fields if text])


def records(
    header: Sequence[Line], names: tuple[str, ...], body: Sequence[Line]
) -> Iterator[Note | Record]:
    """Yield each line as a record or a remark. The header is left out where it comes again."""
    for line in body:
        if _is_remark(line, len(names)):
            yield Note(line.filled[0], line.place)
        elif not header or line.texts != header[-1].texts:
            yield Record(names, _values(line, names), line.place)


def _is_remark(line: Line, width: int) -> bool:
    """Return whether a line is a footnote, or a sentence that is merged across the table."""
    if not line.is_banner or len(text := line.filled[0]) <= _MAX_LABEL_CHARS:
        return False
    return len(line.filled) > 1 or (width > 1 and bool(_FOOTNOTE.fullmatch(text)))


def _values(line: Line, names: tuple[str, ...]) -> Sequence[Value]:
    """Repeat merged cells where they say something new, up to a limit on the text that this adds."""
    if Covered not in map(type, line.cells):
        return line.cells
    values, room = list(line.cells), MAX_MERGED_CHARS
    for column, cell in enumerate(line.cells):
        if isinstance(cell, Covered):
            name = names[column] if column < len(names) else ""
            is_new = name and name != names[column - 1] and cell.text != line.texts[0]
            size = len(name) + len(cell.text)
            is_repeated = cell.text and size <= room and (is_new or not cell.is_beside)
            values[column] = _repeated(cell, column) if is_repeated else None
            room -= size if is_repeated else 0
    return values


def _repeated(cell: Covered, column: int) -> Value:
    """Return a label as it is, and what may be an amount as text that adds nothing to a sum."""
    text = show(cell.value)
    is_label = is_date(cell.text) or (column == 0 and text.isdigit())
    return cell.value if is_label or not any(map(str.isdigit, text)) else Formatted(text, None)
