import os
import shutil
from threading import Event

import pytest

import qarac
from qarac.server.activity import Activity
from qarac.server.upkeep import Upkeep


@pytest.fixture
def quotes(index):
    return lambda: sorted(hit.source.quote for hit in index.search("key"))


def test_watching_follows_new_edited_and_deleted_files(index, docs, write, quotes, eventually):
    first = write("a.txt", "The key is red.")
    upkeep = Upkeep(index, docs, watch=True)
    with upkeep.running():
        upkeep.ready.wait()
        write("inner/b.txt", "The key is blue.")
        eventually(lambda: quotes() == ["The key is blue.", "The key is red."])
        write("inner/b.txt", "The key is green.")
        first.unlink()
        eventually(lambda: quotes() == ["The key is green."])


def test_a_single_file_is_followed_when_an_editor_replaces_it(index, write, quotes, eventually):
    index.add(file := write("a.txt", "The key is red."))
    with Upkeep(index, watch=True).running():
        for colour in ("blue", "green"):
            write("a.tmp", text := f"The key is {colour}.").replace(file)
            eventually(lambda text=text: quotes() == [text])


def test_a_folder_that_goes_away_loses_nothing_and_is_followed_again(
    index, docs, write, quotes, eventually
):
    write("a.txt", "The key is red.")
    index.add(docs)
    away = shutil.move(docs, docs.with_name("away"))
    with Upkeep(index, watch=True).running():
        assert quotes() == ["The key is red."]
        (away / "b.txt").write_text("The key is blue.")
        shutil.move(away, docs)
        eventually(lambda: len(quotes()) == 2)


def test_another_writer_only_delays_an_update(index, docs, write, quotes, eventually):
    write("a.txt", "The key is red.")
    index.add(docs)
    upkeep = Upkeep(index, watch=True)
    other = qarac.store.open_store(index.status().location).writing()
    other.__enter__()
    with upkeep.running():
        write("a.txt", "The key is blue.")
        eventually(lambda: "Another process" in (upkeep.activity.problem or ""))
        other.__exit__(None, None, None)
        eventually(lambda: quotes() == ["The key is blue."] and not upkeep.activity.problem)


def test_a_server_that_does_not_watch_outwaits_another_writer(
    index, docs, write, quotes, eventually
):
    index.add(docs)
    write("a.txt", "The key is red.")
    upkeep = Upkeep(index, docs)
    other = qarac.store.open_store(index.status().location).writing()
    other.__enter__()
    with upkeep.running():
        upkeep.ready.wait()
        other.__exit__(None, None, None)
        eventually(lambda: quotes() == ["The key is red."] and not upkeep.activity.problem)


@pytest.mark.parametrize("folder", [b"plain", b"caf\xe9"])
def test_watching_outlives_a_name_that_is_not_unicode(index, docs, quotes, eventually, folder):
    (root := docs / os.fsdecode(folder)).mkdir()
    upkeep = Upkeep(index, root, watch=True)
    with upkeep.running():
        upkeep.ready.wait()
        for count, name in enumerate([b"a.txt", b"caf\xe9.txt", b"z.txt"], 1):
            (root / os.fsdecode(name)).write_text(f"Key {count} is red.")
            eventually(lambda count=count: len(quotes()) == count)
    assert upkeep.activity.problem is None


def test_any_failure_of_the_watcher_is_told_and_outlived(
    index, docs, write, quotes, eventually, monkeypatch, caplog
):
    index.add(docs)
    upkeep = Upkeep(index, watch=True)
    with monkeypatch.context() as patch:
        patch.setattr("watchfiles.watch", lambda *_, **__: 1 / 0)
        with upkeep.running():
            eventually(lambda: "ZeroDivisionError" in (upkeep.activity.problem or ""))
            assert "ZeroDivisionError" in caplog.text
            patch.undo()
            write("a.txt", "The key is red.")
            eventually(lambda: quotes() == ["The key is red."] and not upkeep.activity.problem)


def test_only_an_update_that_changes_something_is_counted(
    index, docs, write, eventually, monkeypatch
):
    write("a.txt", "The key is red.")
    add, calls = index.add, []
    monkeypatch.setattr(index, "add", lambda *a, **k: calls.append(a) or add(*a, **k))
    upkeep = Upkeep(index, docs, watch=True)
    with upkeep.running():
        eventually(lambda: write(".hidden", "Noise.") and len(calls) > 3)
        assert upkeep.activity.updates == 1
        write(".draft", "The key is tan.").replace(docs / "a.txt")
        eventually(lambda: upkeep.activity.updates == 2)


def test_advice_is_dropped_whole_whatever_its_path():
    notice = "Left out: /Dr. No/a.txt. Run `qarac index --in '/Dr. No'`."
    assert Activity(watching=True).advised(notice) == "Still indexing. Left out: /Dr. No/a.txt."


def test_a_missing_index_or_folder_is_refused_at_once(index, docs):
    with pytest.raises(qarac.InputError, match="no index"):
        Upkeep(index)
    with pytest.raises(qarac.InputError, match="no file or folder"):
        Upkeep(index, docs / "absent")


def test_questions_and_edits_go_on_while_the_vectors_are_made(
    index, docs, write, quotes, eventually, monkeypatch
):
    def finish_when_let(progress):
        let.wait()
        finish(progress=progress)

    let, finish = Event(), index.finish
    monkeypatch.setattr("qarac.indexing.indexer._FEW_PASSAGES", 0)
    monkeypatch.setattr(index, "finish", finish_when_let)
    write("a.txt", "The key is red.")
    upkeep = Upkeep(index, docs, watch=True)
    with upkeep.running():
        try:
            eventually(lambda: "encoding" in upkeep.activity.tasks)
            assert upkeep.ready.is_set()
            assert upkeep.activity.advised(index.search("key").notices[0]).startswith("Still")
            write("b.txt", "The key is blue.")
            eventually(lambda: len(quotes()) == 2)
        finally:
            let.set()
        eventually(lambda: index.status().complete)
