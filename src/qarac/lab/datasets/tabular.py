"""WikiTableQuestions and SQA, as questions beside the text of their tables."""

import csv
import io
import random
import re
import tarfile
import zlib
from ast import literal_eval
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from qarac.documents import parse
from qarac.errors import InputError
from qarac.lab.datasets.files import Record, find, rows
from qarac.lab.datasets.rows import Rows, TableQuestion, split_of
from qarac.tables.cells.columns import Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.programs.parts import Links
from qarac.tables.questions.parsing import Question

WTQ_TRAIN = ("random-split-1-train.tsv", "pristine-seen-tables.tsv")

_ESCAPES = {"n": " ", "p": "|", "\\": "\\"}
_DEV_SHARE = 20
_LISTINGS = (
    "what are all of the {names}?",
    "what were their {names}?",
    "what is the {name} of each?",
    "list the {names}",
    "which {names} are shown?",
)


def as_csv(grid: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(grid)
    return text.getvalue()


@lru_cache(maxsize=256)
def frame_of(table: str) -> Frame:
    """Parse the text's longest table, as indexing would read it."""
    return Frame(max(parse(table.encode(), ".csv").tables, key=lambda found: len(found.rows)))


def wikitablequestions(data: Path, *names: str) -> list[TableQuestion]:
    tables = _tables(data / "wtq", escapechar="\\", doublequote=False)

    def make(record: Record) -> TableQuestion:
        answers = (
            re.sub(r"\\([np\\])", lambda found: _ESCAPES[found[1]], answer)
            for answer in record["targetvalue"].split("|")
        )
        return TableQuestion(tables[record["context"]], record["utterance"], tuple(answers), "wtq")

    paths = (find(data / "wtq", name) for name in names)
    return [row for path in paths for row in rows(path, make, encoding="utf-8", quoted=False)]


def sequences(data: Path, name: str) -> list[list[TableQuestion]]:
    """Read SQA's sequences of questions, in which each follows up those before it."""
    tables = _tables(data / "sqa")
    found: dict[tuple[str, str], list[TableQuestion]] = {}
    for record in rows(find(data / "sqa", name), dict, encoding="utf-8"):
        answers = tuple(dict.fromkeys(literal_eval(record["answer_text"])))
        cells = tuple(map(literal_eval, literal_eval(record["answer_coordinates"])))
        row = TableQuestion(tables[record["table_file"]], record["question"], answers, "sqa", cells)
        found.setdefault((record["id"], record["annotator"]), []).append(row)
    return list(found.values())


def split(row: TableQuestion) -> str:
    return split_of(row.table, _DEV_SHARE)


def wtq(data: Path) -> Rows:
    """Yield the training questions. Some come again, on a table without the rows that they name.

    Few ask for a whole column, so some that do are generated.
    """
    for row in wikitablequestions(data, *WTQ_TRAIN):
        yield split(row), row
        if zlib.crc32(row.question.encode()) % 12 == 1:
            yield from ((split(row), listing) for listing in _whole_column(row))
        if zlib.crc32(row.question.encode()) % 3 == 0:
            yield from ((split(row), absent) for absent in _without_value(row))


def sqa(data: Path) -> Rows:
    """Yield the first question of each training sequence, which needs no other."""
    for first, *_ in sequences(data, "random-split-1-train.tsv"):
        yield split(first), first


def _whole_column(row: TableQuestion) -> Iterator[TableQuestion]:
    rng, frame = random.Random(row.question), frame_of(row.table)
    column = rng.choice(frame.columns)
    if column.name[-1:].isalpha() and not frame.summaries and len(column.values) > 1:
        name = column.name.lower()
        question = rng.choice(_LISTINGS).format(name=name, names=name.removesuffix("s") + "s")
        yield TableQuestion(row.table, question, tuple(column.values.values()), "sheets")


def _without_value(row: TableQuestion) -> Iterator[TableQuestion]:
    links = Links(Question(row.question), frame := frame_of(row.table))
    for words, column, codes, fit, _ in links.mentions:
        is_name = fit == "whole" and frame.columns[column].kind is Kind.TEXT
        if is_name and all(links.headings[at].words.isdisjoint(words) for at in links.named):
            value = frame.columns[column].texts[min(codes)].casefold()
            header, *body = csv.reader(io.StringIO(row.table))
            kept = [cells for cells in body if value not in " ".join(cells).casefold()]
            if len(value) > 3 and 4 <= len(kept) < len(body):
                yield replace(row, table=as_csv([header, *kept]), answers=(), origin="absent")
                return


def _tables(folder: Path, **dialect: Any) -> dict[str, str]:
    """Read the archive's CSV files by name, and convert them to the usual dialect."""
    try:
        with tarfile.open(path := find(folder, "tables.tar")) as archive:
            return {
                member.name.removeprefix("./"): as_csv(
                    csv.reader(io.StringIO(stream.read().decode(), newline=""), **dialect)
                )
                for member in archive
                if member.name.endswith(".csv") and (stream := archive.extractfile(member))
            }
    except (tarfile.TarError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"{path} can't be read: {error}") from error
