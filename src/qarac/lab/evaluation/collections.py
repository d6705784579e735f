"""Public data sets as collections of documents with questions about them."""

import csv
from collections import defaultdict
from dataclasses import dataclass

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
    """Documents and questions on them. The documents are numbered, so that no file's name gives a hint."""

    name: str
    documents: dict[str, str]
    questions: list[Question]


def xquad(bench: Bench) -> Collection:
    """Load XQuAD, with a document for each article. The dev split is ten of SQuAD 2.0's training articles."""
    if bench.split == "dev":
        return _articles(bench, "squad-train", "squad2/train-v2.0-first10.json")
    return _articles(bench, "xquad", "xquad/xquad.en.json")


def covidqa(bench: Bench) -> Collection:
    if bench.split == "dev":
        raise InputError("COVID-QA has no dev split")
    return _articles(bench, "covidqa", "covidqa/200423_covidQA.json")


def nq(bench: Bench) -> Collection:
    """Load Natural Questions' gold passages. Counting lines from 0, odd ones are dev and even ones test."""
    names: dict[str, str] = {}
    questions = []
    for row in bench.records("nq_open/nq-open-oracle.jsonl")[bench.split == "dev" :: 2]:
        passage = row["ctxs"][0]
        name = names.setdefault(f"{passage['title']}\n\n{passage['text']}", f"d{len(names)}")
        questions.append(Question(row["question"], tuple(row["answers"]), frozenset([name])))
    return Collection(f"nq-{bench.split}", _by_name(names), questions)


def qasc(bench: Bench) -> Collection:
    """Load QASC's questions without their choices, with each of its facts as a document.

    The test split is QASC's dev set. Dev is the train rows that the splicer never learned from.
    """
    if bench.split == "dev":
        rows = [row for row in bench.records("qasc/train.jsonl") if split_of(row["fact1"]) == "dev"]
    else:
        rows = bench.records("qasc/dev.jsonl")
    facts = dict.fromkeys(row[name] for row in rows for name in ("fact1", "fact2"))
    names = {fact: f"d{number}" for number, fact in enumerate(facts)}
    questions = []
    for row in rows:
        choices = {choice["label"]: choice["text"] for choice in row["question"]["choices"]}
        documents = frozenset([names[row["fact1"]], names[row["fact2"]]])
        questions.append(Question(row["question"]["stem"], (choices[row["answerKey"]],), documents))
    return Collection(f"qasc-{bench.split}", _by_name(names), questions)


def boolq(bench: Bench) -> Collection:
    """Load 500 yes-or-no queries, each with its passage as a document. The dev split is from train."""
    rows = bench.records(f"boolq/{'train' if bench.split == 'dev' else 'dev'}.jsonl")[:500]
    names = {row["passage"]: f"d{number}" for number, row in enumerate(rows)}
    questions = []
    for row in rows:
        answer = "yes" if row["label"] else "no"
        questions.append(Question(row["question"], (answer,), frozenset([names[row["passage"]]])))
    return Collection(f"boolq-{bench.split}", _by_name(names), questions)


def scifact(bench: Bench) -> Collection:
    """Load all of SciFact's abstracts, with BEIR's train claims as the dev split."""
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
    """Load the answerable questions of a file in SQuAD's layout."""
    documents, questions = {}, []
    for number, article in enumerate(bench.articles(file)):
        key, paragraphs = f"d{number}", article["paragraphs"]
        documents[key] = "\n\n".join(paragraph["context"] for paragraph in paragraphs)
        questions += [
            Question(entry["question"], answers, frozenset([key]))
            for paragraph in paragraphs
            for entry in paragraph["qas"]
            if (answers := tuple(answer["text"] for answer in entry["answers"]))
        ]
    return Collection(name, documents, questions)


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {name: text for text, name in names.items()}
