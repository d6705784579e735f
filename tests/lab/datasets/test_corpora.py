import json

import pytest

import qarac
from qarac.lab import datasets
from qarac.lab.datasets.rows import Inference, Pair, Question, Sentence

WIKIQA = "QuestionID\tQuestion\tDocumentID\tDocumentTitle\tSentenceID\tSentence\tLabel\r\n"


def everything(folder, kind):
    return [
        row
        for split in ("train", "dev")
        for row in map(
            json.loads, (folder / f"{kind.corpus}.{split}.jsonl").read_text().splitlines()
        )
    ]


def wikiqa(folder, split, *rows):
    lines = "".join(f"Q1\twhat is it?\tD\tT\tS\t{text}\t{label}\r\n" for text, label in rows)
    (folder / f"WikiQA-{split}.tsv").write_text(WIKIQA + lines, newline="")


def test_wikiqa_keeps_labels_and_stray_quotes_and_drops_test_sentences(docs, tmp_path):
    wikiqa(docs, "train", ('"Tea is a drink.', 1), ("Milk is white.", 0), ("Water is wet.", 1))
    wikiqa(docs, "dev", ("Ice is cold.", 1))
    wikiqa(docs, "test", ("water is wet .", 0))
    counts = datasets.prepare(docs, tmp_path, ["wikiqa"])
    assert datasets.load(tmp_path, Question, "train") == [
        Question("what is it?", '"Tea is a drink.', ("Milk is white.",))
    ]
    assert (counts["sentences"].train, counts["sentences"].overlapping) == (2, 1)


def test_avicenna_is_windows_text_and_its_dev_split_shares_no_premise(docs, tmp_path):
    rows = [
        f"Rule {n} isn’t\xa0odd.,Case {n // 2} is “rule” {n}.,yes,Case {n} holds."
        for n in range(200)
    ]
    text = "\r\n".join(
        ["Premise 1,Premise 2,Syllogistic relation,Conclusion", *rows, "A.,B.,no,No conclusion"]
    )
    (docs / "Avicenna_Train.csv").write_bytes(text.encode("cp1252"))
    datasets.prepare(docs, tmp_path, ["avicenna"])
    train, dev = (
        {
            p
            for row in datasets.load(tmp_path, Inference, split)
            for p in (row.premise0, row.premise1)
        }
        for split in ("train", "dev")
    )
    assert not train & dev
    assert "Rule 7 isn’t odd." in train | dev
    assert {"text": "No conclusion"} not in everything(tmp_path, Sentence)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("consistency.csv", 'sentence0,sentence1,label\n"Yes, it is.",No.,contradiction\n'),
        (
            "Consistency.CSV",
            "\ufeffSentence0;Sentence1; Label\r\n\r\nYes, it is.;No.;Contradiction \r\n;;\r\n",
        ),
        (
            "consistency.tsv",
            "label\tsentence0\tsentence1\tnote\ncontradiction\tYes, it is.\tNo.\tx\n",
        ),
        (
            "consistency.jsonl",
            '{"sentence0": "Yes, it is.", "sentence1": "No.", "label": "contradiction"}\n\n',
        ),
    ],
)
def test_own_files_as_people_save_them(docs, tmp_path, name, content):
    (docs / name).write_bytes(content.encode())
    datasets.prepare(docs, tmp_path)
    assert everything(tmp_path, Pair) == [
        {"sentence0": "Yes, it is.", "sentence1": "No.", "label": "contradiction"}
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "consistency.csv",
            "sentence0,sentence1,label\na,b,neutral\n\na,b,maybe\n",
            "line 4: the label is 'maybe'",
        ),
        ("questions.csv", "question,answer\nWhy?,Because,so\n", "line 2: 3 values under 2"),
        ("questions.csv", "question,reply\nWhy?,Because\n", "line 2: there is no column 'answer'"),
        ("reasoning.tsv", "premise0\tpremise1\tconclusion\na\t\tc\n", "line 2: premise1 is empty"),
        ("sentences.jsonl", '{"text": "a"}\n{"text": \n', "line 2: Expecting value"),
    ],
)
def test_a_malformed_row_is_named_by_file_and_line(docs, tmp_path, name, content, message):
    (docs / name).write_text(content)
    with pytest.raises(qarac.InputError, match=f"{name}, {message}"):
        datasets.prepare(docs, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_publishers_files_give_their_published_counts(data):
    from qarac.lab.datasets import publishers

    assert sum(len(paragraph.sentences) for paragraph in publishers.wikiqa(data, "test")) == 6165
    assert sum(bool(row.conclusion) for row in publishers.avicenna(data, "test")) == 630
    assert len(publishers.nli(data, "snli_1.0_test")) == 9824


@pytest.mark.parametrize("above", ["Questions, and a question list\r\n\r\n", "sep=;\r\n"])
def test_lines_above_the_header_are_skipped_and_still_counted(docs, tmp_path, above):
    table = f'{above}Answer;"Question"\r\nAt noon.;When?\r\n'
    (docs / "questions.csv").write_text(table, newline="")
    datasets.prepare(docs, tmp_path)
    assert [row["answer"] for row in everything(tmp_path, Question)] == ["At noon."]

    (docs / "questions.csv").write_text(f"{table}a;b;c\r\n", newline="")
    with pytest.raises(qarac.InputError, match=f"line {table.count(chr(10)) + 1}:"):
        datasets.prepare(docs, tmp_path)
