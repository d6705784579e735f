from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qarac
from qarac.store.signs import SignTable, sign_bits

NOTES = {
    "python-old": "Python 3.12.10 and 3.1.12 are versions, and so is 3.12.",
    "python": "After a long wait the team moved its servers, laptops and printers to 3.12.1 last week.",
    "c": "C is a language. C programs are written in C.",
    "cpp": "Our billing system, which nobody dares to touch, was written in C++ many years ago.",
    "foo": "Foo bar, foo and bar, bar foo.",
    "foo-bar": "Before the release goes out to customers, remember to switch the foo-bar flag off.",
    "errors": "An ERR 4012 is not an ERR_4013 error.",
    "error": "When the door is left open for too long, the display shows ERR_4012 and beeps.",
    "chinese": "我们明天在北京大学图书馆见面。",
    "japanese": "新しいコンピューターを買いました。",
    "car": "Lunch is at noon. The automobile needs new tyres. Bring an umbrella.",
}


@pytest.fixture(scope="module")
def notes(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("notes")
    for number, text in enumerate(NOTES.values()):
        (folder / f"n{number}.txt").write_text(text, encoding="utf-8")
    index = qarac.Index(tmp_path_factory.mktemp("index"), model=model)
    index.add(folder)
    return index


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("3.12.1", "python"),
        ("C++", "cpp"),
        ("foo-bar", "foo-bar"),
        ("err_4012", "error"),
        ("图书", "chinese"),
        ("ュー", "japanese"),
        ("Which zxqv wrote the billing system for Atlantis?", "cpp"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"keyword_weight": 1}])
def test_what_comes_first(notes, query, expected, options):
    assert notes.search(query, **options)[0].passage == NOTES[expected]


def test_meaning_alone_finds_the_passage_and_its_sentence(notes):
    assert notes.search("car repair", keyword_weight=1) == []
    assert notes.search("car repair")[0].source.quote == "The automobile needs new tyres."


@given(
    st.lists(
        st.sampled_from(
            [
                '"',
                "&",
                "-",
                ":",
                "*",
                "(",
                "^",
                "'",
                "AND",
                "OR",
                "NOT",
                "MIN_COSINE",
                "\0",
                "\ud800",
                "_",
            ]
        )
        | st.text(max_size=4)
    )
)
def test_any_query_is_plain_text(notes, pieces):
    query = " ".join(["billing", *pieces])
    assert NOTES["cpp"] in [hit.passage for hit in notes.search(query, 20, keyword_weight=1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": " "}, "empty"),
        ({"query": "x" * 2001}, "limit is 2,000"),
        ({"query": "x", "limit": 0}, "limit must"),
        ({"query": "x", "keyword_weight": float("nan")}, "weight must"),
        ({"query": "x", "within": "nowhere.txt"}, "No indexed file matches"),
    ],
)
def test_bad_arguments_are_named(notes, arguments, message):
    with pytest.raises(qarac.InputError, match=message):
        notes.search(**arguments)


def test_within_takes_paths_globs_and_earlier_results(index, docs, write, monkeypatch):
    for name in ("a.txt", "2024/b.md", "2024/deep/c.txt", "[x].txt"):
        write(name, f"The rent in {name} is fair.")
    index.add(docs)
    monkeypatch.chdir(docs / "2024")

    def found(within):
        return sorted(Path(hit.source.path).name for hit in index.search("rent", within=within))

    assert found(docs / "a.txt") == found("a.txt") == found("../a.txt") == ["a.txt"]
    assert found("2024") == found(".") == found(f"{docs}/2024/**/*") == ["b.md", "c.txt"]
    assert found(["*.MD", "[x].txt"]) == ["[x].txt", "b.md"]
    assert found([hit.source for hit in index.search("rent", within="deep")]) == ["c.txt"]
    assert found([]) == []


def test_reranking_orders_by_the_cross_encoder(examples):
    hits = examples.search("Who maintains the roof?", 3, rerank=True)
    assert "maintains the roof" in hits[0].source.quote
    assert hits[0].score > hits[1].score + 2


def test_the_sign_scan_keeps_the_true_neighbour():
    vectors = np.random.default_rng(0).normal(size=(5000, 100)).astype(np.float32)
    rows = list(enumerate(map(bytes, sign_bits(vectors))))
    table = SignTable([rows[:3000], rows[3000:]])
    query = vectors[17] + 0.5 * vectors[18]
    assert 17 in table.nearest(query, 10, None)
    assert 17 not in table.nearest(query, 10, range(0, 5000, 2))
