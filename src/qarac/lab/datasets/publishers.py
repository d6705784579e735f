"""Public data sets, read from their publishers' files."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from qarac.aliases import Span
from qarac.lab.datasets.files import Record, find, rows, text_of
from qarac.lab.datasets.rows import Inference, Pair


@dataclass(frozen=True)
class LabelledParagraph:
    """A question, the sentences of one paragraph, and whether each answers it."""

    question: str
    sentences: tuple[str, ...]
    labels: tuple[bool, ...]


@dataclass(frozen=True)
class Syllogism:
    premise0: str
    premise1: str
    conclusion: str | None


@dataclass(frozen=True)
class Finding:
    """A claim and the abstracts that it cites. Some have a label, and the last sentence of each rationale."""

    text: str
    cited: tuple[str, ...]
    evidence: dict[str, tuple[str, tuple[int, ...]]]


@dataclass(frozen=True)
class Ambiguity:
    """A pronoun, two names near it, and whether it refers to each."""

    text: str
    pronoun: Span
    names: tuple[Span, ...]
    labels: tuple[bool, ...]

    @property
    def is_feminine(self) -> bool:
        return self.text[slice(*self.pronoun)].lower() in ("she", "her", "hers")


def wikiqa(data: Path, split: str) -> list[LabelledParagraph]:
    def make(row: Record) -> tuple[str, str, str, bool]:
        return row["questionid"], row["question"], row["sentence"], _choice(row["label"], "0", "1")

    path, grouped = find(data, f"WikiQA-{split}.tsv"), defaultdict(list)
    for key, question, *labelled in rows(path, make, encoding="utf-8-sig", quoted=False):
        grouped[key, question].append(labelled)
    return [
        LabelledParagraph(question, *zip(*labelled, strict=True))
        for (_, question), labelled in grouped.items()
    ]


def avicenna(data: Path, split: str) -> list[Syllogism]:
    """Read Avicenna, which has a train and a test split, and no dev."""

    def make(row: Record) -> Syllogism:
        first, second, conclusion = (
            " ".join(row[name].split()) for name in ("premise 1", "premise 2", "conclusion")
        )
        follows = _choice(row["syllogistic relation"], "no", "yes")
        if follows:
            Inference(first, second, conclusion)  # Refuses an empty value.
        return Syllogism(first, second, conclusion if follows else None)

    return rows(find(data, f"Avicenna_{split}.csv"), make, encoding="cp1252")


def nli(data: Path, name: str) -> list[Pair]:
    """Read SNLI or MultiNLI by a stem such as `snli_1.0_dev`, without pairs that have no agreed label."""

    def make(row: Record) -> Pair | None:
        label = row["gold_label"]
        return None if label == "-" else Pair(row["sentence1"], row["sentence2"], label)

    endings = (".jsonl", ".txt", "_subset.jsonl", "_subset.tsv")
    path = find(data, *(name + ending for ending in endings))
    return [pair for pair in rows(path, make, encoding="utf-8-sig", quoted=False) if pair]


def qasc(data: Path) -> list[Inference]:
    def make(row: Record) -> Inference:
        return Inference(row["fact1"], row["fact2"], row["combinedfact"])

    return rows(find(data / "qasc", "train.jsonl"), make, encoding="utf-8-sig")


def squad(data: Path) -> list[Record]:
    return [paragraph for _, paragraphs in squad_articles(data) for paragraph in paragraphs]


def squad_articles(data: Path) -> list[tuple[str, list[Record]]]:
    """Read the titles and paragraphs of SQuAD 2.0's training set. Its dev set holds XQuAD, so is unused."""
    path = find(data, "train-v2.0.json", "train-v2.0-first10.json")
    return [
        (article.get("title", "").replace("_", " "), article["paragraphs"])
        for article in json.loads(text_of(path, "utf-8-sig"))["data"]
    ]


def scifact_abstracts(data: Path) -> dict[str, tuple[str, str]]:
    """Read each abstract's title and text, by its id."""
    found = rows(find(data / "scifact", "corpus.jsonl"), dict, encoding="utf-8-sig")
    return {row["_id"]: (row["title"], row["text"]) for row in found}


def scifact_claims(data: Path, split: str) -> list[Finding]:
    folder, cited = data / "scifact", defaultdict(list)
    for row in rows(find(folder, f"{split}.tsv"), dict, encoding="utf-8-sig"):
        cited[row["query-id"]].append(row["corpus-id"])

    def evidence(rationales: list[Record]) -> tuple[str, tuple[int, ...]]:
        label = "entailment" if rationales[0]["label"] == "SUPPORT" else "contradiction"
        return label, tuple(rationale["sentences"][-1] for rationale in rationales)

    return [
        Finding(
            row["text"],
            tuple(cited[row["_id"]]),
            {key: evidence(rationales) for key, rationales in row["metadata"].items()},
        )
        for row in rows(find(folder, "queries.jsonl"), dict, encoding="utf-8-sig")
        if row["_id"] in cited
    ]


def nq(data: Path) -> list[Record]:
    """Read Natural Questions with gold passages: the odd lines, since the even ones are for testing."""
    return rows(find(data, "nq-open-oracle.jsonl"), dict, encoding="utf-8-sig")[1::2]


def gap(data: Path, split: str) -> list[Ambiguity]:
    """Read GAP. Its development file serves as "train", and its validation file as "dev"."""

    def make(row: Record) -> Ambiguity:
        def span(column: str) -> Span:
            start = int(row[f"{column}-offset"])
            if not row["text"].startswith(row[column], start):
                raise ValueError(f"{row[column]!r} is not at offset {start}")
            return start, start + len(row[column])

        labels = tuple(_choice(row[f"{name}-coref"], "false", "true") for name in "ab")
        return Ambiguity(row["text"], span("pronoun"), (span("a"), span("b")), labels)

    name = {"train": "development", "dev": "validation"}.get(split, split)
    return rows(find(data, f"gap-{name}.tsv"), make, encoding="utf-8-sig", quoted=False)


def _choice(value: str, no: str, yes: str) -> bool:
    if value.strip().lower() not in (no, yes):
        raise ValueError(f"the label is {value!r}, not {no} or {yes}")
    return value.strip().lower() == yes
