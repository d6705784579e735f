"""Scores `check` and `conflicts` on real manuals and contracts."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from qarac.index import Index
from qarac.lab.datasets.cases import bare
from qarac.lab.evaluation.bench import Bench, Figures, sentences_in
from qarac.results import Conflict

_CHOICES = {"Entailment": "supported", "Contradiction": "refuted", "NotMentioned": "unknown"}
_UNTOUCHED = ("contracts", "policy", "apache")
_PLANTED = "note-"


class Trial(NamedTuple):
    documents: Index
    within: Sequence[Path]
    claim: str
    verdict: str


def score_claims(bench: Bench) -> Figures:
    """Score model-labelled claims: those of `everyday` or, for dev, the repository's own."""
    is_dev, index_of = bench.split == "dev", cache(bench.index_of)
    name = "questions-dev" if is_dev else "everyday"
    trials = []
    for case in bench.sampled(bench.records(f"{name}/claims.jsonl")):
        inside = ("documents", case["corpus"]) if is_dev else ("disagreements", case["folder"])
        folder = bench.data.joinpath(name, *inside).resolve()
        real = [path for path in folder.iterdir() if not path.name.startswith(_PLANTED)]
        trials.append(Trial(index_of(folder), real, case["claim"], case["verdict"]))
    return _scores(bench, trials)


def score_contractnli(bench: Bench) -> Figures:
    """Check ContractNLI's 17 hypotheses against each agreement of its dev set. A sample is of agreements."""
    data = json.loads(bench.read("contractnli/dev.json"))
    agreements = bench.sampled(data["documents"])
    index, folder = bench.indexed(
        "contractnli", {str(one["id"]): one["text"] for one in agreements}
    )
    trials = [
        Trial(index, [folder / f"{one['id']}.txt"], claim, _CHOICES[label["choice"]])
        for one in agreements
        for key, label in one["annotation_sets"][0]["annotations"].items()
        for claim in [data["labels"][key]["hypothesis"]]
    ]
    return _scores(bench, trials)


def score_disagreements(bench: Bench) -> Figures:
    """Count the planted sentences of `everyday` that `conflicts` sets against the right real one."""
    cases = bench.records("everyday/conflicts.jsonl")
    folders = bench.sampled(list(dict.fromkeys(case["folder"] for case in cases)))
    listed = [
        {
            case["planted"]
            for case in cases
            if any(_opposes(pair, case["planted"], case["against"]) for pair in (one, *one.repeats))
        }
        for name in folders
        for one in _conflicts(bench, bench.index_of(bench.data / "everyday/disagreements" / name))
    ]
    planted = sum(case["folder"] in folders for case in cases)
    return {
        "planted": planted,
        "found": len(set().union(*listed)) / planted,
        "listed": len(listed),
        "real_of_listed": sum(map(bool, listed)) / max(1, len(listed)),
    }


def score_alarms(bench: Bench, collections: Sequence[str] = _UNTOUCHED) -> Figures:
    """Count the conflicts that are listed in untouched contracts and manuals. A sample is of their files."""
    figures = {}
    for name in collections:
        folder = (bench.data / "everyday/documents" / name).resolve()
        files = bench.sampled(sorted(path for path in folder.rglob("*") if path.is_file()))
        index = bench.index_of(folder)
        sentences = len(sentences_in(*map(index.text, files)))
        listed = len(_conflicts(bench, index, files))
        figures[name] = {
            "sentences": sentences,
            "listed": listed,
            "in_1000": 1000 * listed / sentences,
        }
    return figures


def _scores(bench: Bench, trials: Sequence[Trial]) -> Figures:
    """A "wrong" verdict is any but the right one and "unknown"."""
    outcomes: Counter[str] = Counter()
    for index, within, claim, verdict in bench.each("Checking", trials):
        given = index.check(claim, within=within).verdict
        outcomes["right" if given == verdict else "unsure" if given == "unknown" else "wrong"] += 1
    shares = {name: outcomes[name] / len(trials) for name in ("right", "wrong", "unsure")}
    return {"claims": len(trials), **shares}


def _conflicts(bench: Bench, index: Index, within: Sequence[Path] | None = None) -> list[Conflict]:
    return index.conflicts(within=within, progress=partial(bench.progress, "Comparing"))


def _opposes(pair: Conflict, planted: str, against: Sequence[str]) -> bool:
    quotes = bare(pair.first.quote), bare(pair.second.quote)
    return any(
        (bare(planted) in one or one in bare(planted))
        and any(bare(text) in other for text in against)
        for one, other in (quotes, quotes[::-1])
    )
