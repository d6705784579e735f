import io
import struct
import zipfile
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.documents import limits, parse
from qarac.errors import UnreadableError

NOTE = "The key is under the mat."
FLAGS, SIZE = 8, 24  # Offsets in an entry of the central directory.
WORDS = st.sampled_from(["piano", "Zoë", "-20", "3-5", "50µg", "€1,250.50", "10⁶", "7%"])


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def with_first_entry(data, offset, form, value):
    changed = bytearray(data)
    struct.pack_into(form, changed, data.index(b"PK\1\2") + offset, value)
    return bytes(changed)


def mailed(name, data):
    message = EmailMessage()
    message["Subject"] = "Files"
    message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def test_members_are_cited_by_their_paths(load):
    files = {"./home/note.txt": NOTE, "home/": "", "README": "Read me first.", "tool.exe": "MZ"}
    hidden = {"__MACOSX/home/note.txt": "x", ".git/notes.txt": "x", "home/.DS_Store": "x"}
    archive = load("a.zip", zipped(files | hidden | {"in.zip": zipped({"a.csv": "A,B\nx,900"})}))
    assert {place.part for place in archive.places} == {
        *("home/note.txt", "README", "in.zip", "in.zip/a.csv")
    }
    assert archive.place("900").row == 2
    assert archive.omissions == ("unsupported format (file tool.exe)",)


def test_a_name_in_unmarked_utf8_is_read(load):
    data = zipped({"cafXX.txt": NOTE}).replace(b"XX", "é".encode())
    assert load("a.zip", data).place(NOTE).part == "café.txt"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((FLAGS, "<H", 1), "encrypted"),
        ((SIZE, "<I", 10), "damaged"),
        ((SIZE, "<I", 2**31), limits.TOO_LARGE),
    ],
)
def test_a_bad_member_costs_only_itself(load, change, cause):
    data = with_first_entry(zipped({"bad.txt": "word " * 9_000, "note.txt": NOTE}), *change)
    archive = load("a.zip", data)
    assert archive.quotes == ["note.txt", NOTE]
    assert archive.omissions == (f"{cause} (file bad.txt)",)


def test_a_method_that_unpacks_without_a_bound_is_not_used():
    with pytest.raises(UnreadableError, match="other than Deflate"):
        parse(zipped({"note.txt": NOTE}, zipfile.ZIP_BZIP2), ".zip")


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MAX_EMBEDDED_FILES", 8, "holds over 8 files"), ("MAX_UNPACKED_BYTES", 9_000, "unpacks to")],
)
def test_limits_are_shared_by_the_whole_nest(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    mail = mailed("in.zip", zipped({f"{number}.txt": NOTE * 80 for number in range(3)}))
    with pytest.raises(UnreadableError, match=cause):
        parse(zipped({"a.eml": mail, "b.eml": mail}), ".zip")
    assert NOTE in parse(zipped({"a.eml": mail}), ".zip").text


def test_what_an_office_file_unpacks_to_is_counted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 9_000)
    with pytest.raises(UnreadableError, match=r"^too large"):
        parse(zipped({"note.txt": NOTE, "a.docx": zipped({"a.xml": " " * 9_000})}), ".zip")


def test_what_is_nested_too_deeply_is_left_out(load):
    data = zipped({"deep.txt": "Too deep."})
    for _ in range(limits.MAX_EMBEDDING_DEPTH // 2):
        data = zipped({"a.eml": mailed("in.zip", data), "note.txt": NOTE})
    archive = load("a.zip", data)
    assert "Too deep." not in archive.text
    assert "nested more than 10 files deep (file deep.txt)" in archive.omissions[0]


@given(
    st.lists(
        st.tuples(st.sampled_from(["txt", "md", "html"]), st.lists(WORDS, min_size=1)), min_size=1
    ),
    st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]),
)
def test_every_word_and_number_comes_back(members, method):
    files = {f"{n}.{kind}": " ".join(["Note", *words]) for n, (kind, words) in enumerate(members)}
    data = zipped({name: text.encode("utf-8-sig") for name, text in files.items()}, method)
    expected = " ".join(f"{name} {text}" for name, text in files.items())
    assert parse(data, ".zip").text.split() == expected.split()
