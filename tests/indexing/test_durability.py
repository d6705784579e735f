"""Interruptions, neighbours and mismatches."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import apsw
import pytest

import qarac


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
    assert index.add(many).encoded == 900 - stored < 900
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


def test_a_damaged_index_is_named(index, tmp_path):
    (tmp_path / "index").mkdir()
    (tmp_path / "index" / "index.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(qarac.QaracError, match="damaged"):
        index.status()
