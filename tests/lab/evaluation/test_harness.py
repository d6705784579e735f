import gzip
import json
import math

import pytest

from qarac.lab.evaluation import evaluate
from qarac.lab.evaluation.metrics import calibration_error, exact_match, ndcg, token_f1
from qarac.lab.evaluation.regression import fit_logistic, fit_softmax


def test_metrics_on_worked_cases():
    assert exact_match("The Eiffel Tower!", ["eiffel tower"]) == 1
    assert token_f1("in the old tower", ["bridge", "old tower"]) == pytest.approx(0.8)
    assert token_f1(None, ["tower"]) == 0
    assert ndcg(["x", "a"], {"a", "b"}) == pytest.approx(
        (1 / math.log2(3)) / (1 + 1 / math.log2(3))
    )
    assert calibration_error([0.95, 0.95, 0.25, 0.25], [True, True, True, False]) == pytest.approx(
        0.15
    )


def test_a_collection_is_scored_with_and_without_its_articles(tmp_path):
    facts = [
        ("The bridge was designed by Ada Okafor.", "Who designed the bridge?", "Ada Okafor"),
        ("Tomatoes ripen in August.", "When do tomatoes ripen?", "August"),
    ]
    articles = [
        {
            "paragraphs": [
                {"context": text, "qas": [{"question": question, "answers": [{"text": answer}]}]}
            ]
        }
        for text, question, answer in facts
    ]
    (tmp_path / "xquad").mkdir()
    (tmp_path / "xquad/xquad.en.json.gz").write_bytes(
        gzip.compress(json.dumps({"data": articles}).encode())
    )
    assert evaluate("xquad-removed", tmp_path) == {"questions": 2, "answered": 0, "short": 0}
    assert evaluate("xquad", tmp_path)["f1"] == 1


def test_everyday_cases_are_scored_through_ask(tmp_path):
    folder = tmp_path / "everyday/documents/house"
    folder.mkdir(parents=True)
    (folder / "notes.txt").write_text("The spare key is kept under the blue flowerpot.")
    rows = [
        {"question": "Where is the spare key kept?", "evidence": ["blue flowerpot"]},
        {"question": "What is the capital of Peru?", "evidence": []},
    ]
    lines = (json.dumps(row | {"corpus": "house", "file": "notes.txt"}) for row in rows)
    (tmp_path / "everyday/questions.jsonl").write_text("\n".join(lines))
    figures = evaluate("everyday", tmp_path)
    names = ("right", "in_three_excerpts", "misled", "unanswerable_declined")
    assert [figures[name] for name in names] == [1, 1, 0, 1]


def test_the_regressions_recover_known_odds():
    outcomes = [(0, False)] * 300 + [(0, True)] * 100 + [(1, True)] * 300 + [(1, False)] * 100
    fit = fit_logistic([({"x": x}, is_right) for x, is_right in outcomes])
    assert [fit.confidence({"x": x}) for x in (0, 1)] == pytest.approx([0.25, 0.75], abs=0.01)
    lists = [[({"x": 1}, wins), ({"x": 0}, not wins)] for wins in [True] * 300 + [False] * 100]
    assert fit_softmax(lists).weights["x"] == pytest.approx(math.log(3), abs=0.02)
