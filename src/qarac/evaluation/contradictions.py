"""Scores `conflicts` on Wikipedia articles, as they are and with model-labelled sentences planted."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from qarac.documents import sentence_spans
from qarac.evaluation.bench import Bench, Figures
from qarac.results import Conflict

_FILES = {"dev": "squad2/train-v2.0-first10.json", "test": "squad2/dev-v2.0.json"}
_LOOK_ALIKE = "look-alike"


@dataclass(frozen=True)
class Planted:
    """A sentence that contradicts the one in its article with the `cue`, unless it is a look-alike."""

    article: str
    kind: str
    cue: str
    sentence: str


def score_conflicts(bench: Bench) -> Figures:
    """Any conflict in the untouched articles counts as a false alarm."""
    rows = planted(bench)
    clean = articles(bench, rows)
    sentences = sum(len(sentence_spans(text)) for text in clean.values())
    alarms = _conflicts(bench, clean)
    pairs = [
        (" ".join(pair.first.quote.split()), " ".join(pair.second.quote.split()))
        for conflict in _conflicts(bench, with_planted(clean, rows))
        for pair in (conflict, *conflict.repeats)
    ]
    pairs += [(second, first) for first, second in pairs]
    found = defaultdict(list)
    for row in rows:
        found[row.kind].append(
            any(row.sentence == one and row.cue in other for one, other in pairs)
        )
    look_alikes = found.pop(_LOOK_ALIKE)
    return {
        "sentences": sentences,
        "false_alarms": len(alarms),
        "false_alarms_in_1000": 1000 * len(alarms) / sentences,
        "planted": sum(map(len, found.values())),
        "found": fmean(hit for hits in found.values() for hit in hits),
        "found_by_kind": {
            kind: f"{sum(hits)} of {len(hits)}" for kind, hits in sorted(found.items())
        },
        "look_alikes_listed": f"{sum(look_alikes)} of {len(look_alikes)}",
    }


def planted(bench: Bench) -> list[Planted]:
    with (Path(__file__).parent / "planted" / f"{bench.split}.tsv").open(encoding="utf-8") as lines:
        return [
            Planted(**row) for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def articles(bench: Bench, rows: list[Planted]) -> dict[str, str]:
    """The articles that the rows are for, each under its title."""
    with bench.open(_FILES[bench.split]) as stream:
        found = {article["title"]: article["paragraphs"] for article in json.load(stream)["data"]}
    return {
        name: "\n\n".join([name.replace("_", " "), *(entry["context"] for entry in found[name])])
        for name in dict.fromkeys(row.article for row in rows)
    }


def with_planted(clean: dict[str, str], rows: list[Planted]) -> dict[str, str]:
    """The rows go in turn to the end of their article, and to a second document about its subject."""
    documents = dict(clean)
    for number, row in enumerate(rows):
        name = f"{row.article}-notes" if number % 2 else row.article
        opening = documents.get(name, f"Notes on {row.article.replace('_', ' ')}")
        documents[name] = f"{opening}\n\n{row.sentence}"
    return documents


def _conflicts(bench: Bench, documents: dict[str, str]) -> list[Conflict]:
    index, _ = bench.indexed(f"conflicts-{bench.split}", documents)
    return index.conflicts(progress=partial(bench.progress, "Comparing"))
