"""`stored` has what a release wrote, in tiny models. A new format adds a fixture, and changes none."""

import json
import shutil
from pathlib import Path

import pytest

import qarac
from qarac.lab import datasets
from qarac.lab.datasets import rows

STORED = Path(__file__).with_name("stored")
EXPECTED = json.loads((STORED / "expected.json").read_text())
EXACT = qarac.Runtime(backend="fp32")


@pytest.mark.parametrize("name", ["model-2", "model-3", "model-4"])
def test_a_trained_model_gives_the_same_vector(name):
    (vector,) = qarac.load(STORED / name, runtime=EXACT).encode_answers(["a red cat"], part="topic")
    assert vector == pytest.approx(EXPECTED[name], abs=1e-3)


@pytest.mark.parametrize("name", ["index-2", "index-3", "index-4"])
def test_an_index_opens_whole(name, tmp_path):
    index = qarac.Index(shutil.copytree(STORED / name, tmp_path / "index"))
    assert index.ask("What is the total of Hours?").text == "19"
    assert "The boiler is in the cellar." in index.search("heating", keyword_weight=0)[0].passage


def test_an_index_keeps_the_shipped_encoder_that_it_has(tmp_path, docs, write):
    write("house.txt", "The boiler is in the cellar.")
    with qarac.Index(tmp_path / "index", model="small-1") as index:
        index.add(docs)
    write("bins.txt", "The bins go out on Monday.")
    for model in (None, qarac.load()):
        with qarac.Index(tmp_path / "index", model=model) as index:
            index.add(docs)
            assert "cellar" in index.search("heating", keyword_weight=0)[0].passage
            assert index.status().encoder == "small-1"
    with pytest.raises(qarac.InputError, match="built with small-1"):
        qarac.Index(tmp_path / "index", model="small-2").search("heating")
    with qarac.Index(tmp_path / "index") as index:
        index.add(docs, reencode=True)
        assert index.status().encoder == "small-2"


def test_an_index_keeps_the_passages_that_wait_for_vectors(tmp_path):
    index = qarac.Index(shutil.copytree(STORED / "index-4", tmp_path / "index"))
    assert "Monday" in index.search("bins")[0].passage
    assert index.finish() == 1
    assert "Monday" in index.search("rubbish collection", keyword_weight=0)[0].passage


def test_an_index_without_sections_gains_them(tmp_path, docs, write):
    index = qarac.Index(shutil.copytree(STORED / "index-2", tmp_path / "index"))
    write("flat.md", "# Flat\n\n## Bins\n\nThe bins go out on Monday.")
    index.add(docs)
    assert index.status().format == 4
    assert index.search("bins")[0].source.section == ("Flat", "Bins")
    assert "cellar" in index.ask("Where is the boiler?").text


def test_a_pack_with_sections_opens_whole():
    (hit,) = qarac.Index(STORED / "pack-2", runtime=EXACT).search("boiler")
    assert (hit.source.path, hit.source.section) == ("docs/house.md", ("House", "Heating"))
    assert hit.score == pytest.approx(0.9784, abs=1e-3)


def test_a_pack_opens_whole():
    pack = qarac.Index(STORED / "pack-1", runtime=EXACT)
    (hit,) = pack.search("boiler")
    assert (hit.source.path, hit.source.line) == ("docs/house.txt", 1)
    assert hit.score == pytest.approx(EXPECTED["pack-1"], abs=1e-3)
    assert pack.ask("Where is the boiler?", min_confidence=0).text in hit.source.quote


@pytest.mark.parametrize("kind", [rows.Question, rows.Sentence, rows.Pair, rows.Inference])
def test_training_sets_open_whole(kind):
    assert datasets.is_prepared(STORED / "sets-1")
    for split in ("train", "dev"):
        (row,) = datasets.load(STORED / "sets-1", kind, split)
        assert split in repr(row).lower()
