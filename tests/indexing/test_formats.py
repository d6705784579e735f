"""Which files are read, and when they are read again."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from qarac.documents import FORMATS

CODE = "def area(radius):\n    return 3.14 * radius**2\n"


def names(paths):
    return sorted(Path(getattr(path, "path", path)).name for path in paths)


def test_text_needs_no_suffix(index, docs, write):
    for name in ("LICENSE", "GPL-2", "LGPL-2.1", "README.Debian"):
        write(name, f"You may copy {name} freely.")
    write("run", "#!/bin/sh\nexit 0"), write("Makefile", "all: x"), write("tool", "\x7fELF\0\0")
    write("id_rsa", "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA")
    report = index.add(docs)
    assert names(report.added) == ["GPL-2", "LGPL-2.1", "LICENSE", "README.Debian"]
    assert names(report.skipped) == ["Makefile", "id_rsa", "run", "tool"]


def test_source_code_is_opt_in_and_remembered(index, docs, write):
    write("shapes.py", f"import math\n\n\n{CODE}"), write("old.py", "x = 1"), write("a.c", "int x;")
    assert index.add(docs, exclude="old.*").added == ()
    assert names(index.add(docs, include="*.py").added) == ["shapes.py"]
    assert index.add().unchanged == 1
    source = index.search("radius")[0].source
    assert (source.quote, source.line) == (CODE.strip(), 4)
    assert names(index.add(docs, include=[]).removed) == ["shapes.py"]


def test_a_file_that_is_named_is_read_whatever_its_suffix(index, write):
    assert names(index.add(write("shapes.py", CODE)).added) == ["shapes.py"]


def test_a_newer_reader_reads_again_and_encodes_only_what_differs(index, docs, write, monkeypatch):
    write("flat.md", "# Bins\n\nThey go out on Monday.\n\n# Keys\n\nThe *spare* one is lost.")
    write("hall.txt", "The *hall* is green.")
    index.add(docs)
    monkeypatch.setitem(FORMATS, ".txt", FORMATS[".md"]._replace(version=FORMATS[".txt"].version))
    assert index.add().encoded == 0
    for suffix in (".txt", ".md"):
        monkeypatch.setitem(FORMATS, suffix, FORMATS[".md"]._replace(version=99))
    assert index.add().encoded == 1
    assert index.text(docs / "hall.txt") == "The hall is green."


def test_a_file_of_a_new_format_is_read_by_the_next_run(index, docs, write, monkeypatch):
    write("hall.note", "The hall is green.")
    assert names(index.add(docs).skipped) == ["hall.note"]
    monkeypatch.setitem(FORMATS, ".note", FORMATS[".txt"])
    assert names(index.add().added) == ["hall.note"]


def test_a_path_that_is_too_long_costs_only_itself(index, docs, write, monkeypatch):
    write("hall.txt", "The hall is green.")
    monkeypatch.chdir(docs)
    for _ in range(20):
        Path("d" * 250).mkdir()
        os.chdir("d" * 250)
    monkeypatch.chdir(docs)
    report = index.add(docs)
    assert (names(report.added), len(report.skipped)) == (["hall.txt"], 1)
    assert "too long" in report.skipped[0].reason


@pytest.mark.skipif(sys.platform != "linux", reason="drops root's right to ignore modes")
def test_a_folder_that_cannot_be_entered_costs_only_itself(docs, write):
    write("hall.txt", "The hall is green.")
    write("locked/safe.txt", "The code is 1234.").parent.chmod(0o444)
    script = (
        "import sys, pathlib; from qarac.indexing.survey import files_under\n"
        "found, skipped = files_under([pathlib.Path(sys.argv[1])]); print(len(found), *skipped)"
    )
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    printed = subprocess.check_output([*as_user, sys.executable, "-c", script, docs], text=True)
    assert printed == f"1 {docs}/locked: the folder can't be listed: Permission denied\n"
