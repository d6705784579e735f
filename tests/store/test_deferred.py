"""Text is stored first and vectors later, and most rows of a long table get none."""

import pytest

import qarac
from qarac.indexing import indexer
from qarac.store import open_store

LOCKERS = "\n\n".join(f"# Locker {n}\n\nIts key hangs on hook {n * 7}." for n in range(30))


@pytest.fixture
def early(new_location, model, docs, write, monkeypatch):
    monkeypatch.setattr(indexer, "_FEW_PASSAGES", 10)
    write("lockers.md", LOCKERS)
    write("house.txt", "The boiler is in the cellar.")
    with qarac.Index(new_location(), model=model) as index:
        assert index.add(docs, defer=True).encoded == 0
        yield index


def test_it_answers_before_anything_is_encoded(early):
    state = early.status()
    assert (state.passages, state.unencoded, state.complete) == (31, 31, False)
    assert "cellar" in early.ask("Where is the boiler?").text
    assert "boiler" in early.search("boiler", keyword_weight=0)[0].passage
    assert "hook 21." in early.search("locker 3", within="lockers.md")[0].passage


@pytest.mark.parametrize("finish", [qarac.Index.finish, lambda index: index.add().encoded])
def test_finishing_gives_a_whole_index_with_the_same_scores(early, finish):
    (before,) = early.search("boiler", 1)
    assert not early.search("heating")
    assert finish(early) == 31
    assert early.status().complete
    assert early.search("boiler", 1)[0].score == pytest.approx(before.score, abs=0.02)
    assert "boiler" in early.search("heating")[0].passage
    assert early.finish() == 0


def test_a_little_work_is_never_deferred(index, docs, write):
    write("lockers.md", LOCKERS)
    assert index.add(docs, defer=True).encoded == 30
    assert index.status().complete


def test_a_copy_keeps_what_is_waiting(early, new_location):
    location = new_location()
    assert early.copy(location).unencoded == 31
    with qarac.Index(location) as copy:
        assert copy.finish() == 31


def test_a_passage_that_is_replaced_meanwhile_does_not_get_the_old_vector(early, docs, write):
    def replace_all(done, total):
        if not edits:
            edits.append(write("lockers.md", LOCKERS.replace("key hangs", "dog sleeps")))
            early.remove(docs)
            early.add(docs, defer=True)

    edits = []
    early.finish(progress=replace_all)
    assert early.status().complete
    (hit,) = early.search("Locker 3\n\nIts dog sleeps on hook 21.", 1, keyword_weight=0)
    assert hit.score > 0.9


def test_a_long_table_is_found_by_its_values_and_its_prose(new_location, model, docs, write):
    rows = [f"T-{number},Stationery,,{number}" for number in range(600)]
    rows[400] = "T-400,Veterinarian,,400"
    rows[500] = "T-500,Stationery,The roof over the back office lets the rain in again,500"
    write("costs.csv", "\n".join(["Ticket,Category,Note,Amount", *rows]))
    with qarac.Index(location := new_location(), model=model) as index:
        assert index.add(docs).encoded == 102
        assert index.status().complete
        assert "T-400" in index.search("animal doctor", keyword_weight=0)[0].passage
        assert "T-500" in index.search("leaking ceiling", keyword_weight=0)[0].passage
        assert index.ask("What is the amount of T-599?").text == "599"
        assert index.add(reencode=True).encoded == 102
    store = open_store(location)
    assert store.count_vectors() == 102
    store.close()
