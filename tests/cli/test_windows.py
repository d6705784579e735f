"""Windows, as far as it can be simulated."""

import ast
import io
import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.core

import qarac

GREEK = "Το κλειδί είναι κάτω από τη γλάστρα."


@pytest.fixture
def indexed(run, monkeypatch):
    """Runs `index` with Typer believing that it is on Windows, and gives the names that were added."""
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))

    def indexed(*arguments):
        added = json.loads(run("index", "--json", *arguments).out)["added"]
        return sorted(Path(path).name for path in added)

    return indexed


def test_a_pattern_is_not_expanded(indexed, write, docs, monkeypatch):
    for name in ("a.old.md", "b.old.md", "past/c.old.md", "new.md"):
        write(name, f"This is {name}.")
    monkeypatch.chdir(docs)
    assert indexed(".", "--exclude", "*.old.md") == ["new.md"]


def test_paths_are_expanded(indexed, run, write, docs, monkeypatch):
    for name in ("a.md", "b.txt", "[old]/c.md", "o/d.md"):
        write(name, f"This is {name}.")
    monkeypatch.setenv("HOME", str(docs))
    assert indexed("~/*.md", "docs/[old]/?.md") == ["a.md", "c.md"]
    assert "*.pdf" in run("index", "*.pdf").err


def test_pipes_carry_any_script(run, write, docs, monkeypatch):
    write("σπίτι.txt", GREEK)
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    typed = io.TextIOWrapper(io.BytesIO(GREEK.encode("utf-8-sig")), "cp1252")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "stdin", typed)
        run("search", "--in", docs, "κλειδί")
    pipe.flush()
    assert GREEK in pipe.buffer.getvalue().decode()
    assert typed.read() == GREEK


def test_no_text_file_is_in_the_systems_encoding():
    def lacks_encoding(call):
        place = {"read_text": 0, "write_text": 1}.get(getattr(call.func, "attr", ""))
        return len(call.args) == place and "encoding" not in [word.arg for word in call.keywords]

    assert not [
        f"{path.name}:{node.lineno}"
        for path in Path(qarac.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and lacks_encoding(node)
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
@pytest.mark.parametrize(("second", "status"), [("Der Hund schläft im Garten.", 0), ("\n", 2)])
def test_mine_deletes_no_file_that_is_in_use(run, write, monkeypatch, second, status):
    remove = shutil.rmtree

    def remove_unless_in_use(folder, **options):
        opened = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
        assert str(folder) not in "".join([Path("/proc/self/maps").read_text(), *opened])
        remove(folder, **options)

    monkeypatch.setattr(shutil, "rmtree", remove_unless_in_use)
    files = write("a.en", "The dog sleeps in the garden."), write("a.de", second)
    assert run("mine", *files, "--model", "multilingual-light").status == status
