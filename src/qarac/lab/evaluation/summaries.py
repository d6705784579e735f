"""Scores summaries against people's, and the check of written sentences."""

import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from qarac.checking.judge import Judge
from qarac.errors import InputError
from qarac.inference.reranker import load_reranker
from qarac.lab.datasets.mutations import other_value
from qarac.lab.evaluation.bench import Bench, Figures, cached_folder, sentences_in
from qarac.lab.evaluation.cuad import contracts, overlaps
from qarac.lab.evaluation.metrics import rouge, tally
from qarac.results import SummarySentence
from qarac.summaries.choosing import Length
from qarac.summaries.material import Material, in_files
from qarac.summaries.summary import Summarizer
from qarac.summaries.support import SupportChecker
from qarac.summaries.writing import Writer

SENTENCES = {"cnndm": 3, "xsum": 1, "scitldr": 1, "ectsum": 4, "legal-summarization": 1}
"""The usual length of each set's summaries."""

_KEY_CLAUSES = (
    *("Expiration Date", "Renewal Term", "Governing Law", "Termination For Convenience"),
    *("Exclusivity", "Non-Compete", "Cap On Liability"),
)
_CAPITALS = r"[A-Z][a-z]+(?: [A-Z][a-z]+)*\b"
_NAME = re.compile(rf"(?<=[a-z,] ){_CAPITALS}")
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*\b")

Method = Callable[["Article", int], Sequence[str]]


class Article(NamedTuple):
    """A text file, and people's summaries of it with a sentence on each line."""

    path: Path
    references: list[str]

    @property
    def material(self) -> Material:
        return in_files([self.path])

    @property
    def sentences(self) -> list[str]:
        return [" ".join(text.split()) for text in sentences_in(self.path.read_text("utf-8"))]


def articles(bench: Bench, name: str, default: int | None = None) -> list[Article]:
    """Write a set's articles as text files, and return a sample of them. XSum has no dev split."""
    is_dev = bench.split == "dev"
    if name == "cnndm":
        with bench.open(f"cnndm/{'validation' if is_dev else 'test'}-500.csv") as lines:
            rows = [(row["article"], [row["highlights"]]) for row in csv.DictReader(lines)]
    elif name == "xsum":
        records = [] if is_dev else bench.records("xsum/test-1000.jsonl")
        rows = [(row["document"].replace("\n", "\n\n"), [row["summary"]]) for row in records]
    elif name == "ectsum":
        records = bench.records(f"ectsum/{'val' if is_dev else 'test'}.jsonl")
        rows = [(row["text"].replace("\n", " "), [row["summary"].strip()]) for row in records]
    elif name == "legal-summarization":
        records = list(json.loads(bench.read(f"{name}/all_v1.json")).values())
        kept = (row for at, row in enumerate(records) if (at % 3 == 0) == is_dev)
        rows = [(row["original_text"], [row["reference_summary"]]) for row in kept]
    else:
        records = bench.records(f"scitldr/{bench.split}.jsonl")
        rows = [(" ".join(map(str.strip, row["source"])), row["target"]) for row in records]
    texts = {f"d{number}": text for number, (text, _) in enumerate(rows) if text.strip()}
    folder = cached_folder(f"{name}-{bench.split}", texts)
    found = [Article(folder / f"{key}.txt", rows[int(key[1:])][1]) for key in texts]
    return bench.sampled(found, default)


def score_extracts(bench: Bench, **peers: Method) -> Figures:
    """Score the default summaries beside as many of each article's first sentences, and beside `peers`."""
    summarizer = _summarizer(bench)

    def extract(article: Article, count: int) -> list[str]:
        summary = summarizer.summary(article.material, Length(count))
        return [sentence.text for sentence in summary.sentences]

    methods = {"qarac": extract, "first": lambda article, count: article.sentences[:count]} | peers
    return {
        name: {"articles": len(found)}
        | {
            label: _rouge(found, [method(article, count) for article in bench.each(label, found)])
            for label, method in methods.items()
        }
        for name, count in SENTENCES.items()
        if (found := articles(bench, name))
    }


def score_clauses(bench: Bench) -> Figures:
    """Count the key clauses of CUAD's contracts of which a summary in ten sentences quotes a part."""
    summarizer, hits = _summarizer(bench), defaultdict(list)
    for path, clauses in bench.each("Summarising", contracts(bench)):
        summary = summarizer.summary(in_files([path]), Length(10))
        for name in _KEY_CLAUSES:
            if clauses[name]:
                quotes = (one.sources[0].quote for one in summary.sentences)
                hits[name].append(any(overlaps(quote, clauses[name]) for quote in quotes))
    covered = [hit for found in hits.values() for hit in found]
    by_clause = {name: tally(found) for name, found in hits.items()}
    return {"clauses": len(covered), "covered": fmean(covered), "by_clause": by_clause}


def score_abstracts(
    bench: Bench,
    name: str = "cnndm",
    judge: Callable[[Article, SummarySentence], bool] | None = None,
) -> Figures:
    """Score the writer's summaries with the check and without. A `judge` gives a second opinion."""
    if bench.writer is None:
        raise InputError("This evaluation needs a writer: give --writer MODEL")
    summarizer, found = _summarizer(bench), articles(bench, name, 100)
    length = Length(SENTENCES[name] + (name == "cnndm"))
    writer = _CachedWriter(bench.writer)
    figures: Figures = {"articles": len(found)}
    for label, keep in (("unchecked", True), ("checked", False)):
        made = [
            summarizer.summary(article.material, length, writer, keep_unsupported=keep).sentences
            for article in bench.each("Writing", found)
        ]
        pairs = [(found[at], said) for at, summary in enumerate(made) for said in summary]
        figures[label] = _rouge(found, [[said.text for said in summary] for summary in made]) | {
            "sentences": len(pairs),
            "supported": sum(said.supported for _, said in pairs) / max(1, len(pairs)),
        }
        if judge:
            figures[label]["supported_by_judge"] = fmean(judge(*pair) for pair in pairs)
    return figures


def score_alterations(bench: Bench) -> Figures:
    """Change a name or a number in CNN's summary sentences that pass the check, and check them again."""
    found, verifier, rng = articles(bench, "cnndm", 200), Judge(), random.Random(0)
    texts = [article.path.read_text(encoding="utf-8") for article in found]
    passed: list[bool] = []
    caught: dict[str, list[bool]] = {}
    for number, article in enumerate(bench.each("Checking", found)):
        witness = SupportChecker(article.material.documents[0], verifier)
        for line in article.references[0].split("\n"):
            sentence = re.sub(r" \.$", ".", line.strip())
            passed.append(witness.support(sentence).holds)
            if passed[-1]:
                for kind, altered in _altered(sentence, texts[number], texts[number - 1], rng):
                    caught.setdefault(kind, []).append(not witness.support(altered).holds)
    caught["all"] = [outcome for outcomes in caught.values() for outcome in outcomes]
    return {"sentences": len(passed), "passed": fmean(passed)} | {
        kind: {"changes": len(hits), "caught": fmean(hits)} for kind, hits in caught.items()
    }


def _summarizer(bench: Bench) -> Summarizer:
    return Summarizer(bench.model, cache(Judge), cache(load_reranker))


def _altered(
    sentence: str, article: str, other: str, rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Yield each kind of change, with the sentence so changed. `other` is another article's text."""

    def swapped(old: re.Match[str], new: str) -> str:
        return sentence[: old.start()] + new + sentence[old.end() :]

    numbers = list(_NUMBER.finditer(sentence))
    if numbers and (new := other_value((number := rng.choice(numbers))[0], rng)):
        yield "number", swapped(number, new)
    known = set(_NAME.findall(article))
    opening = [word for word in [re.match(_CAPITALS, sentence)] if word and word[0] in known]
    if names := [*opening, *_NAME.finditer(sentence)]:
        replaced = rng.choice(names)
        for kind, text in (("name_from_the_article", article), ("name_from_elsewhere", other)):
            said = set(re.findall(r"\w+", sentence))
            rivals = sorted({name for name in _NAME.findall(text) if said.isdisjoint(name.split())})
            if rivals:
                yield kind, swapped(replaced, rng.choice(rivals))


def _rouge(found: Sequence[Article], summaries: Sequence[Sequence[str]]) -> Figures:
    rows = [rouge("\n".join(lines), found[at].references) for at, lines in enumerate(summaries)]
    means = {kind: 100 * fmean(row[kind] for row in rows) for kind in rows[0]}
    return means | {"mean": fmean(means.values())}


class _CachedWriter:
    def __init__(self, writer: Writer) -> None:
        self.limit, self.count, self.write = writer.limit, writer.count, cache(writer.write)
