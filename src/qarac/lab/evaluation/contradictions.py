"""Scores `conflicts` and `check` on Wikipedia articles, with model-labelled sentences planted."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from qarac.index import Index
from qarac.lab.evaluation.bench import Bench, Figures, labelled, sentences_in
from qarac.lab.evaluation.metrics import tally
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
    """Count the planted contradictions found. Any conflict in the clean articles is a false alarm."""
    rows = planted(bench)
    clean = articles(bench, rows)
    sentences = len(sentences_in(*clean.values()))
    alarms = _conflicts(bench, clean)
    pairs = [
        (" ".join(pair.first.quote.split()), " ".join(pair.second.quote.split()))
        for conflict in _conflicts(bench, with_planted(clean, rows))
        for pair in (conflict, *conflict.repeats)
    ]
    pairs += [(second, first) for first, second in pairs]
    found = defaultdict(list)
    for row in rows:
        is_found = any(row.sentence == first and row.cue in second for first, second in pairs)
        found[row.kind].append(is_found)
    look_alikes = found.pop(_LOOK_ALIKE)
    return {
        "sentences": sentences,
        "false_alarms": len(alarms),
        "false_alarms_in_1000": 1000 * len(alarms) / sentences,
        "planted": sum(map(len, found.values())),
        "found": fmean(hit for hits in found.values() for hit in hits),
        "found_by_kind": {kind: tally(hits) for kind, hits in sorted(found.items())},
        "look_alikes_listed": tally(look_alikes),
    }


def score_disputes(bench: Bench) -> Figures:
    """Check sentences that the documents hold word for word. Only planted ones should be opposed."""
    rows = planted(bench)
    clean = articles(bench, rows)
    sentences = sentences_in(*clean.values())
    untouched = bench.sampled([text for text in sentences if 40 < len(text) < 200], 300)
    index = _index(bench, clean)
    alarms = [bool(index.check(text).refuting) for text in bench.each("Checking", untouched)]
    index = _index(bench, with_planted(clean, rows))

    def opposes(claim: str, words: str) -> bool:
        return any(words in " ".join(at.quote.split()) for at in index.check(claim).refuting)

    found = defaultdict(list)
    for row in bench.each("Checking", bench.sampled(rows)):
        if row.kind == _LOOK_ALIKE:
            found["look_alike"].append(bool(index.check(row.sentence).refuting))
        else:
            original = next(text for text in sentences if row.cue in " ".join(text.split()))
            found["planted"].append(opposes(row.sentence, row.cue))
            found["original"].append(opposes(original, row.sentence))
    return {f"{kind}_opposed": tally(hits) for kind, hits in {"untouched": alarms, **found}.items()}


def planted(bench: Bench) -> list[Planted]:
    return [Planted(**row) for row in labelled(f"planted/{bench.split}.tsv")]


def articles(bench: Bench, rows: list[Planted]) -> dict[str, str]:
    """Return the text of each article that the rows name, by its title."""
    found = {entry["title"]: entry["paragraphs"] for entry in bench.articles(_FILES[bench.split])}
    return {
        name: "\n\n".join([name.replace("_", " "), *(entry["context"] for entry in found[name])])
        for name in dict.fromkeys(row.article for row in rows)
    }


def with_planted(clean: dict[str, str], rows: list[Planted]) -> dict[str, str]:
    """Add the rows in turn to the end of their article, and to a second document about its subject."""
    documents = dict(clean)
    for number, row in enumerate(rows):
        name = f"{row.article}-notes" if number % 2 else row.article
        opening = documents.get(name, f"Notes on {row.article.replace('_', ' ')}")
        documents[name] = f"{opening}\n\n{row.sentence}"
    return documents


def _index(bench: Bench, documents: dict[str, str]) -> Index:
    return bench.indexed(f"conflicts-{bench.split}", documents)[0]


def _conflicts(bench: Bench, documents: dict[str, str]) -> list[Conflict]:
    return _index(bench, documents).conflicts(progress=partial(bench.progress, "Comparing"))
