"""Questions on cross-tabulations, each beside the text of a CSV file: HiTab, TAT-QA and our own."""

import csv
import io
import json
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from qarac.lab.datasets.files import Record, find, rows, text_of
from qarac.lab.datasets.rows import Rows, TableQuestion
from qarac.lab.datasets.sheets import written
from qarac.lab.datasets.tabular import as_csv, split


def hitab(data: Path) -> Rows:
    """Yield HiTab's training questions."""
    return _with_gaps(hitab_questions(data, "train"), every=10)


def statements(data: Path) -> Rows:
    """Yield model-written questions on financial statements, budgets and statistics."""
    return _with_gaps(written.questions("statements", lambda table: True), every=2)


def hitab_questions(data: Path, name: str) -> list[TableQuestion]:
    """Read one of HiTab's splits. A table has its title above it, and a merged cell's text only once."""
    tables = {
        table["table_id"]: as_csv([[table["title"]]] * bool(table["title"]) + table["texts"])
        for table in rows(find(data / "hitab", "tables.jsonl"), dict, encoding="utf-8")
    }

    def make(record: Record) -> TableQuestion:
        answers = _texts(record["answer"])
        return TableQuestion(tables[record["table_id"]], record["question"], answers, "hitab")

    return rows(find(data / "hitab", f"{name}.jsonl"), make, encoding="utf-8")


def tatqa_questions(data: Path) -> list[TableQuestion]:
    """Read the questions of TAT-QA's dev split that are answered from the table alone."""
    return [
        TableQuestion(
            as_csv(entry["table"]["table"]), one["question"], _texts(one["answer"]), "tatqa"
        )
        for entry in json.loads(text_of(find(data / "tatqa", "dev.json"), "utf-8"))
        for one in entry["questions"]
        if one["answer_from"] == "table"
    ]


def _with_gaps(questions: Iterable[TableQuestion], every: int) -> Rows:
    """Some lookups come again, unanswerable, on the table without the row of their cell."""
    for row in questions:
        yield split(row), row
        if len(row.answers) == 1 and zlib.crc32(row.question.encode()) % every == 0:
            grid = list(csv.reader(io.StringIO(row.table)))
            kept = [cells for cells in grid if row.answers[0] not in cells[1:]]
            if len(kept) == len(grid) - 1 > 4 and kept[:3] == grid[:3]:
                yield split(row), replace(row, table=as_csv(kept), answers=(), origin="gaps")


def _texts(answer: object) -> tuple[str, ...]:
    values = answer if isinstance(answer, list) else [answer]
    return tuple(f"{one:.12g}" if isinstance(one, float) else str(one) for one in values)
