"""What both stores must do."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import qarac
from qarac.store import open_store
from qarac.store.records import EncoderRecord

TEXTS = [
    "The boiler is in the cellar.",
    "The boiler is in the attic. The attic is cold.",
    "# Garden\n\nRoses are pruned in March.\n\n# Shed\n\nThe shed holds 3.12.1 litres of C++.",
    "東京の会議は月曜日です。",
    "| Room | Size |\n|---|---|\n| Attic | 12 |\n| Cellar | 30 |",
    "",
]
NAMES = ["a.md", "boiler.md", "sub/a.md", "sub/attic.md", "50%?.md"]
QUERIES = ["boiler attic", "3.12.1", "会議", "a"]


def contents(location):
    """All that an index holds and finds by keyword, without the numbers that depend on its history."""
    store = open_store(location)
    with store.reading():
        documents = {
            digest: (store.content(digest).passages, list(map(store.table, store.outlines(digest))))
            for digest in store.readings()
        }
        found = store.roots(), store.files(), store.count_passages(), documents
    store.close()
    with qarac.Index(location) as index:
        hits = (index.search(query, 50, keyword_weight=1) for query in QUERIES)
        return found, [sorted((hit.source.id, round(hit.score, 4)) for hit in own) for own in hits]


@pytest.fixture
def filled(new_location, model, write, docs):
    for name, text in zip(NAMES, TEXTS, strict=False):
        write(name, text)
    with qarac.Index(location := new_location(), model=model) as index:
        index.add(docs)
    return location


def test_it_searches_and_answers_as_the_examples_do(new_location, examples):
    examples.copy(location := new_location())
    with qarac.Index(location) as index:
        for query in ("notice to end the lease", "ERR_4012", "flour"):
            for within in (None, "*.html"):
                ours, theirs = (side.search(query, within=within) for side in (index, examples))
                assert [hit.source for hit in ours] == [hit.source for hit in theirs]
                assert [hit.score for hit in ours] == pytest.approx([hit.score for hit in theirs])
        total = "What is the total monthly spend?"
        assert index.ask(total).text == examples.ask(total).text is not None


def test_after_any_changes_it_equals_one_built_afresh(new_location, model):
    class Changes(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder, self.location = Path(tempfile.mkdtemp()), new_location()
            (self.folder / "sub").mkdir()

        @rule(name=st.sampled_from(NAMES), text=st.sampled_from(TEXTS))
        def save(self, name, text):
            (self.folder / name).write_text(text, encoding="utf-8")

        @rule(name=st.sampled_from(NAMES), other=st.sampled_from([*NAMES, None]))
        def rename_or_delete(self, name, other):
            if (path := self.folder / name).exists():
                path.replace(self.folder / other) if other else path.unlink()

        @rule()
        def update(self, location=None):
            with qarac.Index(location or self.location, model=model) as index:
                index.add(self.folder)

        def teardown(self):
            self.update()
            self.update(fresh := new_location())
            assert contents(self.location) == contents(fresh)
            shutil.rmtree(self.folder)

    run_state_machine_as_test(Changes, settings=settings(max_examples=5, stateful_step_count=25))


def test_reading_an_index_that_is_not_there_creates_nothing(new_location):
    location = new_location()
    with pytest.raises(qarac.InputError, match="no index"):
        qarac.Index(location).search("boiler")
    assert not open_store(location).exists()


def test_a_second_writer_is_refused_and_a_reader_keeps_its_view(filled, write, docs):
    store = open_store(filled)
    with store.writing(), pytest.raises(qarac.QaracError, match="Another process"):
        qarac.Index(filled).add(docs, exclude="*.old")
    write("new.md", "The key is under the mat.")
    with store.reading(), ThreadPoolExecutor() as pool:
        before = store.count_passages()
        pool.submit(qarac.Index(filled).add, docs).result()
        assert store.count_passages() == before
    with store.reading():
        assert store.count_passages() == before + 1


def test_a_failed_change_leaves_nothing(filled):
    before, store = contents(filled), open_store(filled)
    with pytest.raises(ZeroDivisionError), store.writing():
        store.set_encoder(EncoderRecord("other", "other"), lambda passages: 1 / 0)
    assert contents(filled) == before


def test_an_encoder_of_another_width(filled, tiny):
    index = qarac.Index(filled, model=tiny()[2])
    index.add(reencode=True)
    assert len(index.search("boiler", keyword_weight=0)) == index.status().passages


def test_notes(filled):
    store = open_store(filled)
    store.save_notes("kind", {"a": b"1", "b": b"\0"})
    store.save_notes("kind", {"a": None, "b": b"2"})
    with store.reading():
        assert (store.notes("kind"), store.notes("other")) == ({"b": b"2"}, {})


def test_odd_text_and_names_are_kept(filled, write, docs):
    write(
        "odd\udcff.jsonl",
        '{"text": "Nul \\u0000 and \\ud800 and \'; DROP TABLE files; %s ? zebra"}',
    )
    index = qarac.Index(filled)
    assert len(index.add(docs).added) == 1
    assert "DROP TABLE" in index.search("zebra '; %s ? a\0b.c " + "x" * 1500)[0].passage


def test_a_copy_resumes_encodes_nothing_and_overwrites_nothing(filled, tmp_path, monkeypatch):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    source, target = qarac.Index(filled), tmp_path / "copy"
    open_store(filled).save_notes("dismissed", {"abc": b""})
    with monkeypatch.context() as patch:
        patch.delattr(qarac.Model, "encode_answers")
        with pytest.raises(KeyboardInterrupt):
            source.copy(target, progress=interrupt)
        assert not qarac.Index(target).status().complete
        assert astuple(source.copy(target))[1:] == astuple(source.status())[1:]
    assert contents(target) == contents(filled)
    assert open_store(target).notes("dismissed") == {"abc": b""}
    with pytest.raises(qarac.InputError, match="already"):
        qarac.Index(target).copy(filled)
