"""Reads CSV and TSV, with the row numbers that a spreadsheet would show."""

import csv
import io
import re
from collections.abc import Iterator

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from qarac.documents.builder import Builder
from qarac.documents.characters import decode
from qarac.documents.document import Document, Place
from qarac.documents.grid import GridRow
from qarac.documents.limits import MAX_CHARACTERS, check_cells
from qarac.errors import UnreadableError

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 20_000
_EXCEL_HINT = re.compile(r"sep=(.)\n")


def read_csv(data: bytes) -> Document:
    return _read(decode(data), _DELIMITERS)


def read_tsv(data: bytes) -> Document:
    text = decode(data)
    return _read(text, "\t" if "\t" in text else _DELIMITERS)


def _read(text: str, delimiters: str) -> Document:
    builder = Builder()
    if hint := _EXCEL_HINT.match(text):
        builder.table(_rows(text[hint.end() :], hint[1], first_line=2), separator=hint[1])
    else:
        delimiter = _delimiter(text, delimiters)
        builder.table(_rows(text, delimiter, first_line=1), separator=delimiter)
    return builder.build()


def _delimiter(text: str, candidates: str) -> str:
    """Return the candidate that gives the most regular table, by CleverCSV's measure."""
    sample = text[:_SAMPLE_CHARACTERS]
    present = [each for each in candidates if each in sample] or [candidates[0]]
    dialects = {each: SimpleDialect(each, '"', "") for each in present}
    detector = ConsistencyDetector(skip=False)
    scores = detector.compute_consistency_scores(sample, [*dialects.values()])
    return max(present, key=lambda each: scores[dialects[each]].Q or 0)


def _rows(text: str, delimiter: str, first_line: int) -> Iterator[GridRow]:
    csv.field_size_limit(MAX_CHARACTERS)
    # A sentinel line reveals a quote that is never closed: it ends up inside the last field.
    reader = csv.reader(io.StringIO(f"{text}\n\0"), delimiter=delimiter, skipinitialspace=True)
    line, count = first_line, 0
    for number, cells in enumerate(reader, 1):
        if cells == ["\0"]:
            return
        if cells and cells[-1].endswith("\0"):
            raise UnreadableError(f"a quote that opens in the row on line {line} is never closed")
        count += len(cells)
        check_cells(count)
        yield GridRow(cells, Place(line=line, row=number))
        line = first_line + reader.line_num
