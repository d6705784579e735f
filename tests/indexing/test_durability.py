"""Interruptions, neighbours and mismatches."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import apsw
import pytest

import qarac
from qarac.store import open_store

# A privileged user may write anywhere, so a process that must not gives that up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
RENT = "The rent is 900 euros a month."


@pytest.fixture
def many(docs, write):
    for number in range(900):
        write(f"{number}.txt", f"Locker {number} belongs to the tenant of flat {number * 7}.")
    return docs


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_the_next_run_finishes_an_interrupted_one(index, many, tmp_path, blow):
    script = """
import signal, sys, time, qarac
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts out ignoring it.
qarac.Index(sys.argv[1]).add(sys.argv[2], progress=lambda done, total: done and time.sleep(60))
"""
    writer = subprocess.Popen(
        [sys.executable, "-c", script, tmp_path / "index", many], stderr=subprocess.DEVNULL
    )
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            if index.status().files > 5:
                break
        except qarac.InputError:
            time.sleep(0.01)
    assert "partly built" in index.search("locker").notices[0]
    with pytest.raises(qarac.QaracError, match="Another process is writing"):
        index.add(many)
    writer.send_signal(blow)
    writer.wait()

    stored = index.status().files
    assert len(index.add(many).added) == 900 - stored < 900
    state = index.status()
    assert (state.files, state.passages, state.complete) == (900, 900, True)


def test_readers_see_a_whole_document_while_it_is_replaced(index, docs, write):
    def rewrite():
        for edition in range(1, 15):
            write(
                "a.md",
                "".join(f"# Part {part}\n\nThis is edition {edition}.\n\n" for part in range(5)),
            )
            index.add(docs)

    rewrite()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(rewrite)
        while not writing.done():
            hits = index.search("edition")
            assert len(hits) in (0, 5)
            assert len({hit.source.quote for hit in hits}) <= 1
        writing.result()


@pytest.mark.parametrize(
    "use",
    [
        lambda i: i.ask("Why?"),
        lambda i: i.search("x"),
        lambda i: i.status(),
        lambda i: i.remove("x"),
        lambda i: i.add(),
    ],
)
def test_an_absent_index_is_an_error_and_is_not_created(index, tmp_path, use):
    with pytest.raises(qarac.InputError, match="There is no index"):
        use(index)
    assert not (tmp_path / "index").exists()


def test_another_encoder_is_detected_with_the_way_out(index, docs, write, tiny, tmp_path):
    write("a.txt", "The rent is low.")
    index.add(docs)
    folder = tiny()[2]
    other = qarac.Index(tmp_path / "index", model=folder)
    for use in (lambda: other.search("rent"), lambda: other.add(docs)):
        with pytest.raises(qarac.InputError, match=f"--reencode --model {folder}"):
            use()

    assert other.add(reencode=True).encoded == 1
    remembering = qarac.Index(tmp_path / "index")
    assert remembering.status().encoder == str(folder)
    assert remembering.search("rent")[0].source.quote == "The rent is low."


def test_a_newer_format_is_refused(index, docs, tmp_path):
    index.add(docs)
    apsw.Connection(str(tmp_path / "index" / "index.sqlite")).pragma("user_version", 999)
    with pytest.raises(qarac.InputError, match="format 999"):
        index.status()


def test_an_update_that_changes_nothing_needs_no_lock_and_writes_nothing(index, docs, write):
    write("a.txt", RENT), write("cut.pdf", "%PDF-1.4"), write("photo.raw", "?")
    skipped = index.add(docs).skipped
    location = index.status().location
    watcher = apsw.Connection(f"{location}/index.sqlite")
    version = watcher.pragma("data_version")
    with open_store(location).writing():
        assert index.add(docs) == qarac.Report(unchanged=1, skipped=skipped)
        with pytest.raises(qarac.QaracError, match="Another process is writing"):
            index.add(docs, exclude="*.old")
    assert watcher.pragma("data_version") == version


def test_a_question_does_not_wait_for_a_writer_that_only_encodes(index, many):
    index.add(many, defer=True)
    with open_store(index.status().location).writing():
        assert index.add(many, defer=True).unchanged == 900
        assert "900 of the passages aren't encoded yet" in index.search("locker").notices[0]
        with pytest.raises(qarac.QaracError, match="Another process is writing"):
            index.add(many)


def test_a_file_that_was_unreadable_is_tried_again(index, docs, write, monkeypatch):
    path = write("a.txt", RENT)
    with monkeypatch.context() as patch:
        patch.setattr("qarac.documents.formats.plain.read", lambda data: 1 / 0)
        assert index.add(docs).skipped
    assert index.add(docs).added == (str(path),)


def test_a_command_with_in_waits_for_another_writer(docs, write):
    index = qarac.Index.of(docs)
    index.add(docs)
    write("a.txt", RENT)
    command = [sys.executable, "-m", "qarac", "search", "rent", "--json", "--in", docs]
    with open_store(index.status().location).writing():
        asker = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert asker.stderr.readline().startswith("Waiting for another process")
    assert RENT in asker.communicate()[0]


def test_an_index_in_a_read_only_folder_answers_and_sees_its_owner_write(index, docs, write):
    script = """
import json, sys, qarac
index = qarac.Index(sys.argv[1])
for call in sys.stdin:
    try:
        reply = eval(call)
    except qarac.QaracError as error:
        reply = str(error)
    print(json.dumps(reply), flush=True)
"""

    def protect(mode):
        index.close()
        for path in (folder, *folder.iterdir()):
            path.chmod(mode)

    def call(expression):
        print(expression, file=reader.stdin, flush=True)
        return json.loads(reader.stdout.readline())

    write("a.txt", "Employees get 25 days of annual leave.")
    write("b.txt", "Employees are entitled to 30 days of annual leave.")
    index.add(docs)
    folder = Path(index.status().location)
    protect(0o555)
    command = [*UNPRIVILEGED, sys.executable, "-c", script, folder]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as reader:
        assert call("len(index.search('leave'))") == 2
        assert call("len(index.conflicts())") == 1
        assert call("index.add().unchanged") == 2
        assert "can't be written" in call("index.add(reencode=True)")
        assert not list(folder.glob("*-wal"))

        protect(0o755)
        index.remove(docs / "b.txt")
        protect(0o555)
        assert call("len(index.search('leave'))") == 1


def test_indexing_finds_damage_that_it_would_not_have_read(index, docs, write):
    write("a.txt", RENT)
    index.add(docs)
    file = Path(index.status().location, "index.sqlite")
    index.close()
    query = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?"
    offset = apsw.Connection(str(file)).execute(query, ["tables"]).get
    with file.open("r+b") as stream:
        stream.seek(offset)
        stream.write(bytes(100))
    with pytest.raises(qarac.QaracError, match="damaged"):
        index.add(docs)


def test_damage_in_the_cache_is_mended_as_the_error_says(index, docs, write, tmp_path):
    def kept():
        cached = qarac.Index.of(docs)
        cached.add(docs, defer=True)
        return cached

    write("a.txt", RENT)
    index.add(docs)
    index.pack(pack := tmp_path / "a.pack", "12MB")
    cache = Path(os.environ["QARAC_CACHE"])
    for opened in (kept, lambda: qarac.Index(pack)):
        others = set(cache.rglob("index.sqlite"))
        opened().close()
        (file,) = set(cache.rglob("index.sqlite")) - others
        file.write_bytes(b"not a database" * 100)
        with pytest.raises(qarac.QaracError, match="makes it afresh") as failure:
            opened().search("rent")
        shutil.rmtree(re.search("Delete the folder (.*) and try", str(failure.value))[1])
        assert opened().search("rent")[0].source.quote == RENT


def test_a_damaged_index_is_named(index, tmp_path):
    (tmp_path / "index").mkdir()
    (tmp_path / "index" / "index.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(qarac.QaracError, match="damaged"):
        index.status()
