"""Public data sets as collections of documents with questions about them."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass, field

from qarac.errors import InputError
from qarac.lab.datasets.rows import split_of
from qarac.lab.evaluation.bench import Bench


@dataclass(frozen=True)
class Question:
    """A question, its accepted short answers, and the documents that were judged to bear on it."""

    text: str
    answers: tuple[str, ...]
    documents: frozenset[str]


@dataclass(frozen=True)
class Collection:
    """Documents are numbered, so that a file's name gives nothing away."""

    name: str
    documents: dict[str, str]
    questions: list[Question]
    unanswerable: list[Question] = field(default_factory=list)


def xquad(bench: Bench) -> Collection:
    """One document for each article. The dev split is ten articles of SQuAD 2.0's training set."""
    if bench.split == "dev":
        return _articles(bench, "squad-train", "squad2/train-v2.0-first10.json")
    return _articles(bench, "xquad", "xquad/xquad.en.json")


def covidqa(bench: Bench) -> Collection:
    if bench.split == "dev":
        raise InputError("COVID-QA has no dev split")
    return _articles(bench, "covidqa", "covidqa/200423_covidQA.json")


def nq(bench: Bench) -> Collection:
    """Natural Questions' gold passages. Counting lines from 0, odd ones are dev and even ones test."""
    numbers: dict[str, str] = {}
    questions = []
    for row in bench.records("nq_open/nq-open-oracle.jsonl")[bench.split == "dev" :: 2]:
        passage = row["ctxs"][0]
        number = numbers.setdefault(f"{passage['title']}\n\n{passage['text']}", f"d{len(numbers)}")
        questions.append(Question(row["question"], tuple(row["answers"]), frozenset([number])))
    return Collection(
        f"nq-{bench.split}", {number: text for text, number in numbers.items()}, questions
    )


def qasc(bench: Bench) -> Collection:
    """QASC's questions without their choices, with each of its facts as a document.

    The test split is QASC's dev set. Dev is the train rows that the splicer never learned from.
    """
    if bench.split == "dev":
        rows = [row for row in bench.records("qasc/train.jsonl") if split_of(row["fact1"]) == "dev"]
    else:
        rows = bench.records("qasc/dev.jsonl")
    facts = dict.fromkeys(row[name] for row in rows for name in ("fact1", "fact2"))
    names = {fact: f"d{number}" for number, fact in enumerate(facts)}
    questions = [
        Question(
            row["question"]["stem"],
            tuple(
                one["text"]
                for one in row["question"]["choices"]
                if one["label"] == row["answerKey"]
            ),
            frozenset([names[row["fact1"]], names[row["fact2"]]]),
        )
        for row in rows
    ]
    return Collection(
        f"qasc-{bench.split}", {name: fact for fact, name in names.items()}, questions
    )


def boolq(bench: Bench) -> Collection:
    """500 yes-or-no queries, each with its passage as a document. The dev split is from train."""
    rows = bench.records(f"boolq/{'train' if bench.split == 'dev' else 'dev'}.jsonl")[:500]
    names = {row["passage"]: f"d{number}" for number, row in enumerate(rows)}
    questions = [
        Question(
            row["question"], ("yes" if row["label"] else "no",), frozenset([names[row["passage"]]])
        )
        for row in rows
    ]
    return Collection(
        f"boolq-{bench.split}", {name: text for text, name in names.items()}, questions
    )


def scifact(bench: Bench) -> Collection:
    """All abstracts, with BEIR's train claims as the dev split."""
    documents = {
        f"d{row['_id']}": f"{row['title']}\n\n{row['text']}"
        for row in bench.records("scifact/corpus.jsonl")
    }
    relevant = defaultdict(set)
    with bench.open(f"scifact/qrels/{'train' if bench.split == 'dev' else 'test'}.tsv") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            relevant[row["query-id"]].add(f"d{row['corpus-id']}")
    questions = [
        Question(row["text"], (), frozenset(relevant[row["_id"]]))
        for row in bench.records("scifact/queries.jsonl")
        if row["_id"] in relevant
    ]
    return Collection("scifact", documents, questions)


def _articles(bench: Bench, name: str, file: str) -> Collection:
    """A file in SQuAD's layout."""
    with bench.open(file) as stream:
        articles = json.load(stream)["data"]
    documents, questions = {}, []
    for number, article in enumerate(articles):
        key = f"d{number}"
        documents[key] = "\n\n".join(paragraph["context"] for paragraph in article["paragraphs"])
        questions += [
            Question(
                entry["question"],
                tuple(answer["text"] for answer in entry["answers"]),
                frozenset([key]),
            )
            for paragraph in article["paragraphs"]
            for entry in paragraph["qas"]
        ]
    answerable = [question for question in questions if question.answers]
    return Collection(name, documents, answerable, [q for q in questions if not q.answers])
