"""Scores summaries against people's, and the check of written sentences."""

import csv
import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from qarac.checking.judge import Judge
from qarac.errors import InputError
from qarac.inference.runtime.options import cache_folder
from qarac.lab.datasets.mutations import other_value
from qarac.lab.evaluation.bench import Bench, Figures, write_folder
from qarac.lab.evaluation.metrics import rouge
from qarac.results import SummarySentence
from qarac.summaries.choosing import Length
from qarac.summaries.material import Material, in_files
from qarac.summaries.summary import Summarizer
from qarac.summaries.support import Witness
from qarac.summaries.writing import Writer
from qarac.text.sentences import sentence_spans

SENTENCES = {"cnndm": 3, "xsum": 1, "scitldr": 1}
"""The usual length of each set's summaries."""

_CAPITALS = r"[A-Z][a-z]+(?: [A-Z][a-z]+)*\b"
_NAME = re.compile(rf"(?<=[a-z,] ){_CAPITALS}")
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*\b")

Method = Callable[["Article", int], Sequence[str]]


class Article(NamedTuple):
    """References have a sentence on each line."""

    path: Path
    references: list[str]

    @property
    def material(self) -> Material:
        return in_files([self.path])

    @property
    def sentences(self) -> list[str]:
        text = self.path.read_text(encoding="utf-8")
        return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]


def articles(bench: Bench, name: str, default: int | None = None) -> list[Article]:
    """As text files. XSum has no dev split."""
    is_dev = bench.split == "dev"
    if name == "cnndm":
        with bench.open(f"cnndm/{'validation' if is_dev else 'test'}-500.csv") as lines:
            rows = [(row["article"], [row["highlights"]]) for row in csv.DictReader(lines)]
    elif name == "xsum":
        records = [] if is_dev else bench.records("xsum/test-1000.jsonl")
        rows = [(row["document"].replace("\n", "\n\n"), [row["summary"]]) for row in records]
    else:
        records = bench.records(f"scitldr/{bench.split}.jsonl")
        rows = [(" ".join(map(str.strip, row["source"])), row["target"]) for row in records]
    texts = {f"d{number}": text for number, (text, _) in enumerate(rows) if text.strip()}
    folder = write_folder(cache_folder() / "evaluation" / f"{name}-{bench.split}", texts)
    found = [Article(folder / f"{key}.txt", rows[int(key[1:])][1]) for key in texts]
    return bench.sampled(found, default)


def score_extracts(bench: Bench, **peers: Method) -> Figures:
    """The default summaries beside each article's first sentences, at the same number of them."""
    summarizer = Summarizer(bench.model, cache(Judge))

    def principal(article: Article, count: int) -> list[str]:
        summary = summarizer.summary(article.material, Length(count))
        return [sentence.text for sentence in summary.sentences]

    methods = {
        "qarac": principal,
        "first": lambda article, count: article.sentences[:count],
    } | peers
    return {
        name: {"articles": len(found)}
        | {
            label: _rouge(found, [method(one, count) for one in bench.each(label, found)])
            for label, method in methods.items()
        }
        for name, count in SENTENCES.items()
        if (found := articles(bench, name))
    }


def score_abstracts(
    bench: Bench,
    name: str = "cnndm",
    judge: Callable[[Article, SummarySentence], bool] | None = None,
) -> Figures:
    """The writer's summaries with the check and without. A `judge` gives a second opinion."""
    if bench.writer is None:
        raise InputError("This evaluation needs a writer: give --writer MODEL")
    summarizer, found = Summarizer(bench.model, cache(Judge)), articles(bench, name, 100)
    length = Length(SENTENCES[name] + (name == "cnndm"))
    writer = _Remembering(bench.writer)
    figures: Figures = {"articles": len(found)}
    for label, keep in (("unchecked", True), ("checked", False)):
        made = [
            summarizer.summary(one.material, length, writer, keep_unsupported=keep).sentences
            for one in bench.each("Writing", found)
        ]
        pairs = [(one, said) for one, own in zip(found, made, strict=True) for said in own]
        figures[label] = _rouge(found, [[said.text for said in own] for own in made]) | {
            "sentences": len(pairs),
            "supported": sum(said.supported for _, said in pairs) / max(1, len(pairs)),
        }
        if judge:
            figures[label]["supported_by_judge"] = fmean(judge(*pair) for pair in pairs)
    return figures


def score_alterations(bench: Bench) -> Figures:
    """Changes a name or a number in those of CNN's own summary sentences that pass the check."""
    found, verifier, chance = articles(bench, "cnndm", 200), Judge(), random.Random(0)
    texts = [article.path.read_text(encoding="utf-8") for article in found]
    passed: list[bool] = []
    caught: dict[str, list[bool]] = {}
    for number, article in enumerate(bench.each("Checking", found)):
        witness = Witness(article.material.documents[0], verifier)
        for line in article.references[0].split("\n"):
            sentence = re.sub(r" \.$", ".", line.strip())
            passed.append(witness.support(sentence).holds)
            if passed[-1]:
                for kind, altered in _altered(sentence, texts[number], texts[number - 1], chance):
                    caught.setdefault(kind, []).append(not witness.support(altered).holds)
    caught["all"] = [outcome for own in caught.values() for outcome in own]
    return {"sentences": len(passed), "passed": fmean(passed)} | {
        kind: {"changes": len(own), "caught": fmean(own)} for kind, own in caught.items()
    }


def _altered(
    sentence: str, article: str, other: str, chance: random.Random
) -> Iterator[tuple[str, str]]:
    def swapped(old: re.Match[str], new: str) -> str:
        return sentence[: old.start()] + new + sentence[old.end() :]

    numbers = list(_NUMBER.finditer(sentence))
    if numbers and (new := other_value((number := chance.choice(numbers))[0], chance)):
        yield "number", swapped(number, new)
    known = set(_NAME.findall(article))
    opening = [word for word in [re.match(_CAPITALS, sentence)] if word and word[0] in known]
    if names := [*opening, *_NAME.finditer(sentence)]:
        name = chance.choice(names)
        for kind, text in (("name_from_the_article", article), ("name_from_elsewhere", other)):
            said = set(re.findall(r"\w+", sentence))
            rivals = sorted({one for one in _NAME.findall(text) if said.isdisjoint(one.split())})
            if rivals:
                yield kind, swapped(name, chance.choice(rivals))


def _rouge(found: Sequence[Article], summaries: Sequence[Sequence[str]]) -> Figures:
    rows = [
        rouge("\n".join(own), one.references) for one, own in zip(found, summaries, strict=True)
    ]
    means = {kind: 100 * fmean(row[kind] for row in rows) for kind in rows[0]}
    return means | {"mean": fmean(means.values())}


class _Remembering:
    def __init__(self, writer: Writer) -> None:
        self.limit, self.count, self.write = writer.limit, writer.count, cache(writer.write)
