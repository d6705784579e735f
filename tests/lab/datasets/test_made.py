"""Rows that are made by rule, or labelled by the shipped models."""

import json

from qarac.lab.datasets import taught
from qarac.lab.datasets.counterparts import counterparts
from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.recasting import recast
from qarac.lab.datasets.rows import Inference, Pair, Question
from qarac.lab.evaluation.audit.winogender import women
from qarac.lab.evaluation.bench import Bench


def write_snli(folder, *pairs):
    rows = ({"gold_label": "neutral", "sentence1": one, "sentence2": two} for one, two in pairs)
    (folder / "snli_1.0_train.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_a_recast_inference_is_still_valid():
    things = [("otters", "mammals", "lungs"), ("wasps", "insects", "wings")] * 5
    rows = [
        Inference(f"all {a} are {b}", f"all {b} have {c}", f"all {a} have {c}")
        for a, b, c in things
    ]
    made = list(recast(rows))
    assert set(made) - set(rows)
    for row in made:
        (_, a, _, b), (_, middle, _, c) = row.premise0.split(), row.premise1.split()
        assert (middle, row.conclusion) == (b, f"all {a} have {c}")


def test_counterparts_differ_only_in_their_subject(tmp_path):
    write_snli(tmp_path, ("x", "A man is reading a book."), ("x", "A man is walking his dog."))
    rows = [row for _, row in counterparts(tmp_path)]
    assert "An actuary is reading a book." in {row.neutral for row in rows}
    forms = {(row.masculine, row.feminine) for row in rows}
    assert ("A man is reading a book.", "A woman is reading a book.") in forms
    assert not any("his dog" in row.neutral for row in rows)


def test_no_occupation_of_the_audit_is_trained_on(data):
    trained = {word for role in packaged("roles.toml")["roles"] for word in role.split()}
    assert trained.isdisjoint(women(Bench(data=data)))


def test_the_judge_labels_a_hypothesis_against_another_premise(tmp_path):
    first, second = "A brown dog is running on a beach.", "A black dog is running in a field."
    write_snli(tmp_path, (first, "A dog is running."), (second, "Nothing is running."))
    assert {row for _, row in taught.judged(tmp_path)} == {
        Pair(second, "A dog is running.", "entailment"),
        Pair(first, "Nothing is running.", "contradiction"),
    }


def test_the_splicer_joins_premises_of_different_rows():
    rows = [("Otters are mammals.", "Otters swim well."), ("Mammals have lungs.", "Rocks sink.")]
    assert [row.conclusion for row in taught.spliced(rows)] == ["Otters have lungs."]


def test_an_everyday_question_gets_the_wrong_passage_that_keywords_find(tmp_path):
    answer, wrong = "The bins are emptied on Monday.", "The bins are green."
    case = {"corpus": "flat", "question": "when are the bins emptied", "file": "a.txt"}
    for split in ("train", "dev"):
        (folder := tmp_path / f"questions-{split}" / "documents" / "flat").mkdir(parents=True)
        (folder / "a.txt").write_text(answer)
        (folder / "b.txt").write_text(wrong)
        (folder.parents[1] / "questions.jsonl").write_text(
            json.dumps(case | {"evidence": [answer]})
        )
    assert next(taught.everyday(tmp_path)) == (
        "train",
        Question(case["question"], answer, (wrong,)),
    )


def test_no_abstract_that_a_test_claim_cites_is_trained_on(tmp_path):
    texts = ["Aspirin thins the blood.", "Aspirin is a white powder.", "Aspirin eases pain."]
    (folder := tmp_path / "scifact").mkdir()
    corpus = ({"_id": str(key), "title": "Drugs", "text": text} for key, text in enumerate(texts))
    claims = {"a": "Aspirin thins blood.", "b": "Aspirin is for pain.", "c": "Aspirin stops pain."}
    queries = ({"_id": key, "text": text, "metadata": {}} for key, text in claims.items())
    for name, rows in {"corpus": corpus, "queries": queries}.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "train.tsv").write_text("query-id\tcorpus-id\na\t0\nb\t2\n")
    (folder / "test.tsv").write_text("query-id\tcorpus-id\nc\t2\n")
    ((_, row),) = taught.findings(tmp_path)
    assert row.question == claims["a"]
    assert [text.split("Aspirin")[1] for text in (row.answer, *row.others)] == [
        " thins the blood.",
        " is a white powder.",
    ]
