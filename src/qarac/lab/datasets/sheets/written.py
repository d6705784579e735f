"""Model-written questions in everyday words, on the model-written sheets of invented organisations."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from qarac.lab.datasets.rows import Rows, TableQuestion
from qarac.lab.datasets.tabular import as_csv, frame_of, split


def offices(data: Path) -> Rows:
    """Yield questions on lists of records. A sheet that has no title takes its file's name as one."""
    found = questions("offices", lambda table: not frame_of(table).table.title)
    return ((split(row), row) for row in found)


def questions(origin: str, takes_name: Callable[[str], bool]) -> Iterator[TableQuestion]:
    """Read the folder `origin`. `takes_name` tells whether a sheet's name is put above it."""
    for path in sorted(Path(__file__).with_name(origin).glob("*.json")):
        for sheet in json.loads(path.read_bytes()):
            table = as_csv([[sheet["name"]]] * takes_name(sheet["csv"])) + sheet["csv"]
            for question, answers in sheet["questions"]:
                yield TableQuestion(table, question, tuple(answers), origin)
