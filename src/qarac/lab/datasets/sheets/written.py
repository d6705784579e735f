"""Model-written questions in everyday words, on the model-written sheets of invented organisations."""

import json
from pathlib import Path

from qarac.lab.datasets.rows import Rows, TableQuestion
from qarac.lab.datasets.tabular import as_csv, frame_of, split


def offices(data: Path) -> Rows:
    """Yield each question with its sheet. One that has no title takes its file's name as one."""
    for path in sorted(Path(__file__).with_name("offices").glob("*.json")):
        for sheet in json.loads(path.read_bytes()):
            table = sheet["csv"]
            if not frame_of(table).table.title:
                table = as_csv([[sheet["name"]]]) + table
            for question, answers in sheet["questions"]:
                row = TableQuestion(table, question, tuple(answers), "offices")
                yield split(row), row
