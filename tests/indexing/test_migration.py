"""`format-1` holds an index as the first release wrote it, and the folder that it was made from."""

import os
import shutil
from pathlib import Path

import apsw
import filelock
import pytest

import qarac
from qarac.store.sql import FORMAT

QUESTION = "What is the total of Hours for Design?"


@pytest.fixture
def old(tmp_path, model):
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")
    database = apsw.Connection(str(folder / "index.sqlite"))
    database.execute("UPDATE roots SET path = ?", (os.fsencode(folder / "docs"),))
    database.close()
    return qarac.Index(folder, model=model), folder


def test_it_is_searched_as_it_stands(old):
    index, _ = old
    assert index.search("Platform")[0].source.row == 4
    assert index.status().format == 1


def test_the_first_question_brings_in_its_tables(old):
    index, _ = old
    before = index.search("Platform")[0].source
    assert index.ask(QUESTION).text == "19.5"
    assert (index.status().format, index.status().passages) == (FORMAT, 4)
    assert index.search("Platform")[0].source == before


def test_indexing_upgrades_it_and_encodes_nothing(old):
    index, _ = old
    report = index.add()
    assert (report.encoded, report.unchanged) == (0, 2)
    assert index.ask(QUESTION).working.count == 2


def test_it_answers_from_text_while_another_process_writes(old):
    index, folder = old
    with filelock.FileLock(folder / "writer.lock"):
        assert "eight" in index.ask("When does the office open?").text
        assert index.ask(QUESTION).working is None
    assert index.ask(QUESTION).text == "19.5"


def test_an_unplugged_folder_loses_nothing_and_is_read_later(old):
    index, folder = old
    (folder / "docs").rename(folder / "away")
    waiting = index.ask(QUESTION)
    assert waiting.working is None
    assert "hours.csv" in waiting.notices[-1]
    assert index.status().passages == 4
    (folder / "away").rename(folder / "docs")
    assert index.ask(QUESTION).text == "19.5"
