import io
import random
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qarac.documents import FORMATS, limits, parse, read
from qarac.errors import UnreadableError

MARKUP = ["# ", "- ", "1. ", "\n", "\n\n", "===\n", "|", ",", '"', "`", "<p>", "<td>", "<table>"]
MARKUP += [
    "Word",
    "word ",
    ". ",
    "  ",
    "é",
    "日本。",
    "\0",
    "\x0c",
    "\u2028",
    ".. x:: ",
    "12",
    "{}",
]


def test_suffix_case_is_ignored(load):
    assert load("NOTES.TXT", "It works.").quotes == ["It works."]


@pytest.mark.parametrize("suffix", sorted(FORMATS))
def test_junk_is_refused_in_silence(suffix, capfd):
    with pytest.raises(UnreadableError, match=r"binary|cut off|malformed|not an? |damaged"):
        parse(random.Random(0).randbytes(4_000), suffix)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.txt", " \n\n", "no text"),
        ("a.exe", "text", "unsupported"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.html", "<div>" * 100_000, "nested"),
        ("a.html", "<span>" * 1_000, "nested"),
        ("a.md", ">" * 1_000 + " deep", "nested"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_cause_is_named(load, name, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        load(name, content)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    path = tmp_path / "a.txt"
    with pytest.raises(UnreadableError, match="no such file"):
        read(path)
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadableError, match="too large"):
        read(path)


@pytest.mark.parametrize("suffix", [".docx", ".epub", ".pptx", ".xlsx"])
def test_an_archive_of_the_wrong_kind_or_size_is_refused(load, suffix, monkeypatch):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("other.xml", " " * 10_000)
    with pytest.raises(UnreadableError, match="damaged"):
        load(f"a{suffix}", stream.getvalue())
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 9_999)
    with pytest.raises(UnreadableError, match="unpacks to over"):
        load(f"a{suffix}", stream.getvalue())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_endings(load, encoding):
    document = load("a.txt", "The café opens.\r\nIt shuts.\r\n".encode(encoding))
    assert document.text == "The café opens.\nIt shuts.\n"


@pytest.mark.parametrize("suffix", [".txt", ".md", ".rst", ".html", ".csv", ".jsonl"])
@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(parts=st.lists(st.sampled_from(MARKUP), max_size=30))
def test_any_text_is_read_or_refused_on_purpose(load, suffix, parts):
    try:
        assert load(f"a{suffix}", "".join(parts)).quotes
    except UnreadableError as error:
        if "damaged" in str(error):
            raise


def test_importing_loads_no_format_library():
    libraries = {"anydoc", "docutils", "lxml", "markdown_it", "pptx", "pypdfium2"}
    script = "import sys, qarac.documents as d; d.ocr_available(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert libraries.isdisjoint(loaded.stdout.decode().split())
