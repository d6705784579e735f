import sys

import numpy as np
import pytest

import qarac
from qarac.mining import nearest
from qarac.store.records import to_codes

ENGLISH = [
    "The dog sleeps in the garden.",
    "I would like a cup of coffee",
    "Taxes rose again in 2019.",
]
GERMAN = [
    "Ich hätte gern eine Tasse Kaffee",
    "Der Zug fährt nach Paris.",
    "Der Hund schläft im Garten.",
]


def quotes(pairs):
    return {(pair.first.quote, pair.second.quote) for pair in pairs}


def test_lines_are_paired_and_the_rest_left(write, multilingual):
    first = write("corpus.en", "\r\n".join([*ENGLISH, "", ENGLISH[0], "42"]))
    second = write("corpus.de", "\n".join(GERMAN))
    pairs = list(qarac.mine(first, second, model=multilingual))

    assert quotes(pairs) == {(ENGLISH[0], GERMAN[2]), (ENGLISH[1], GERMAN[0])}
    assert {(pair.first.line, pair.second.line) for pair in pairs} == {(1, 3), (2, 1)}
    assert pairs[0].score >= pairs[1].score > 1


def test_folders_of_prose_are_read_as_documents(write, docs, multilingual):
    write("en/a.md", "# Notes\n\nThe dog sleeps\nin the garden. Taxes rose again in 2019.")
    write("de/a.html", f"<p>{GERMAN[1]} {GERMAN[2]}</p>")
    write("de/empty.txt", "")
    with pytest.warns(UserWarning, match="empty file"):
        (pair,) = qarac.mine(docs / "en", docs / "de", model=multilingual)
    assert (pair.first.heading, pair.second.quote) == ("Notes", GERMAN[2])


def test_an_empty_side_is_named(write, multilingual):
    with pytest.raises(qarac.InputError, match=r"no sentences in .*a\.txt"):
        list(qarac.mine(write("a.txt", "\n"), write("b.txt", "Hello."), model=multilingual))


def test_both_searches_find_planted_partners():
    rng = np.random.default_rng(0)
    topics = rng.normal(size=(60, 64))
    keys = topics[rng.integers(60, size=12_000)] + rng.normal(size=(12_000, 64))
    rows = rng.choice(len(keys), 300)
    queries = to_codes(keys[rows] + 0.3 * rng.normal(size=(300, 64)))
    for search, least in ((nearest.exact, 1), (nearest.approximate, 0.97)):
        found = search(queries, to_codes(keys))
        best = found.rows[np.arange(300), found.cosines.argmax(axis=1)]
        assert np.mean(best == rows) >= least


def test_only_large_inputs_need_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    assert nearest.search_for(10**5, 10**5) is nearest.exact
    with pytest.raises(qarac.InputError, match=r"pip install '\.\[mining\]'"):
        nearest.search_for(10**6, 10**5)
