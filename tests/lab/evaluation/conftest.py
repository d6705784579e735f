"""Runs an evaluation as `floors.toml` says, and builds the cut-down data that some of them need."""

import io
import json
import re
import shutil
import tarfile
import tomllib
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from qarac.lab.datasets.cases import bare
from qarac.lab.datasets.files import find, text_of
from qarac.lab.datasets.parallel import tatoeba_pairs
from qarac.lab.evaluation import EVALUATIONS
from qarac.lab.evaluation.bench import Bench
from qarac.lab.evaluation.contradictions import planted
from qarac.text.sentences import sentence_spans

FLOORS = tomllib.loads(Path(__file__).with_name("floors.toml").read_text("utf-8"))


def pytest_generate_tests(metafunc):
    """Give a test that takes `evaluation` each name in its module's `GROUP` of `floors.toml`."""
    if "evaluation" in metafunc.fixturenames:
        metafunc.parametrize("evaluation", FLOORS[metafunc.module.GROUP])


@pytest.fixture(scope="session")
def floors():
    return {name: entry for group in FLOORS.values() for name, entry in group.items()}


@pytest.fixture
def misses(request, floors):
    """A function that runs an evaluation, and returns the figures that are out of their bounds."""

    def misses(name):
        entry = floors[name]
        bench = Bench(
            data=request.getfixturevalue("small_data" if entry.get("small_data") else "data"),
            model=request.getfixturevalue(entry.get("model", "model")),
            writer=HalfTruthfulWriter(),
            sample=entry.get("sample"),
        )
        figures = EVALUATIONS[name][1](bench, **entry.get("arguments", {}))
        print(name, json.dumps(figures))
        low, high = entry.get("at_least", {}), entry.get("at_most", {})
        values = {path: number_at(figures, path) for path in low | high}
        return {
            path: value
            for path, value in values.items()
            if not low.get(path, value) <= value <= high.get(path, value)
        }

    return misses


def number_at(figures, path):
    """Follow a path such as "checked/supported". A figure such as "3 of 4" becomes a share."""
    figure = reduce(getitem, path.split("/"), figures)
    if isinstance(figure, str):
        count, total = map(int, figure.split(" of "))
        return count / total
    return figure


class HalfTruthfulWriter:
    """Stands in for BART: it copies the first sentence, and makes up a second."""

    limit = 10_000

    def count(self, text):
        return len(text.split())

    def write(self, text):
        first = text[slice(*sentence_spans(text)[0])]
        return f"{first} Zelda Quill sold 731 llamas in Peru."


@pytest.fixture(scope="session")
def small_data(data, tmp_path_factory):
    """A data folder with a few questions of each large set, their documents, and some distractors."""
    copy = SmallCopy(data, tmp_path_factory.mktemp("data"))
    for name in ("snli", "wtq", "avicenna/Avicenna_Train.csv"):
        copy.link(name)
    copy.head("avicenna/Avicenna_Test.csv", 61, "cp1252")
    copy.head("boolq/train.jsonl", 5)
    copy.head("nq_open/nq-open-oracle.jsonl", 60)
    copy.head("qasc/dev.jsonl", 40)
    copy.head("qasc/train.jsonl", 200)
    copy.head("wikiqa/WikiQA-test.tsv", 700)
    copy.articles("squad2/train-v2.0-first10.json", count=2, paragraphs=2)
    for code in ("en", "de", "es", "zh", "ar"):
        copy.articles(f"xquad/xquad.{code}.json", count=12, paragraphs=2)
    copy.cases("everyday", "desktop", count=16)
    copy.cases("questions-test", "services", count=10)  # The real folders are often absent.
    (copy.target / "questions-dev").symlink_to("questions-test")
    copy.covidqa()
    copy.doc2dial()
    copy.documents()
    copy.emanual()
    copy.planted_articles()
    copy.scifact()
    copy.tatoeba()
    return copy.target


class SmallCopy:
    """Copies parts of the data sets from one folder to another, in their own layouts."""

    def __init__(self, source, target):
        self.source, self.target = source.resolve(), target

    def read(self, name, encoding="utf-8"):
        return text_of(find((self.source / name).parent, Path(name).name), encoding)

    def records(self, name):
        return [json.loads(line) for line in self.read(name).split("\n") if line]

    def path(self, name):
        (self.target / name).parent.mkdir(parents=True, exist_ok=True)
        return self.target / name

    def write(self, name, *records):
        self.path(name).write_text("\n".join(map(json.dumps, records)))

    def link(self, name):
        self.path(name).symlink_to(self.source / name)

    def head(self, name, count, encoding="utf-8"):
        lines = self.read(name, encoding).split("\n")[:count]
        self.path(name).write_bytes("\n".join(lines).encode(encoding))

    def articles(self, name, count, paragraphs):
        articles = json.loads(self.read(name))["data"][:count]
        cut = [article | {"paragraphs": article["paragraphs"][:paragraphs]} for article in articles]
        self.write(name, {"data": cut})

    def cases(self, name, corpus, count):
        rows = [row for row in self.records("everyday/questions.jsonl") if row["corpus"] == corpus]
        rows = rows[:: len(rows) // count]
        self.write(f"{name}/questions.jsonl", *rows)
        wanted = {Path(row["file"]).name for row in rows if row["file"]}
        folder = self.source / "everyday/documents" / corpus
        for path in folder.rglob("*"):
            if path.name in wanted:
                copy = self.path(Path(name, "documents", corpus, path.relative_to(folder)))
                shutil.copyfile(path, copy)

    def covidqa(self):
        name = "covidqa/200423_covidQA.json"
        articles = json.loads(self.read(name))["data"]
        short = [
            article for article in articles if len(article["paragraphs"][0]["context"]) < 15_000
        ]
        self.write(name, {"data": short[:4]})

    def doc2dial(self):
        pages = [row for row in self.records("doc2dial/documents.jsonl") if len(row["text"]) < 5000]
        asked = self.records("doc2dial/val_questions.jsonl")
        wanted = {row["doc_id"] for row in asked}
        pages = {row["doc_id"]: row for row in pages if row["doc_id"] in wanted}
        kept = list(pages)[:12]
        self.write("doc2dial/documents.jsonl", *(pages[name] for name in kept))
        self.write("doc2dial/val_questions.jsonl", *(row for row in asked if row["doc_id"] in kept))

    def documents(self):
        names = ("duck-notes.docx", "duck-survey.pptx", "stanley-cups.xlsx", "table-head-start.pdf")
        entries = re.split(r"(?m)^(?=## )", self.read("documents/SOURCE.md"))
        kept = "".join(entry for entry in entries if entry[3:].startswith(names))
        self.path("documents/SOURCE.md").write_text(kept, "utf-8")
        for name in names:
            shutil.copyfile(self.source / "documents" / name, self.path(f"documents/{name}"))

    def emanual(self):
        name, asked = "emanual/smart_tv_remote_manual_corpus.json", "emanual/tv_qa.jsonl"
        sections = dict(list(json.loads(self.read(name)).items())[::8])
        self.write(name, sections)
        kept = bare(" ".join(line for section in sections.values() for line in section["text"]))
        self.write(asked, *(row for row in self.records(asked) if bare(row["answer"]) in kept))

    def planted_articles(self):
        """Keep only the sentences that the planted ones contradict."""
        name, rows = "squad2/dev-v2.0.json", planted(Bench(data=self.source, model=None))
        articles = json.loads(self.read(name))["data"]
        for article in articles:
            cues = [row.cue for row in rows if row.article == article["title"] and row.cue]
            texts = [paragraph["context"] for paragraph in article["paragraphs"] if cues]
            sentences = [text[slice(*span)] for text in texts for span in sentence_spans(text)]
            article["paragraphs"] = [
                {"context": text}
                for text in sentences
                if any(cue in " ".join(text.split()) for cue in cues)
            ]
        self.write(name, {"data": articles})

    def scifact(self):
        header, *judgements = self.read("scifact/qrels/test.tsv").splitlines()[:31]
        self.path("scifact/qrels/test.tsv").write_text("\n".join([header, *judgements]))
        cited = {line.split("\t")[1] for line in judgements}
        corpus = enumerate(self.records("scifact/corpus.jsonl"))
        kept = [row for number, row in corpus if row["_id"] in cited or number % 300 == 0]
        self.write("scifact/corpus.jsonl", *kept)
        self.link("scifact/queries.jsonl")

    def tatoeba(self):
        pairs = tatoeba_pairs(self.source)
        with tarfile.open(self.path("tatoeba/tatoeba-v1.tar"), "w") as archive:
            for code in ("spa", "fra", "cmn"):
                for side, lines in zip(
                    (code, "eng"), zip(*pairs[code][::20], strict=True), strict=True
                ):
                    content = "\n".join(lines).encode()
                    member = tarfile.TarInfo(f"tatoeba.{code}-eng.{side}")
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))
