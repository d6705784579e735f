"""Grounding on recorded screens: single steps, steps whose object is absent, and whole tasks."""

import random
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from statistics import fmean
from typing import Any

from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.howto.droidtask import Record, recordings
from qarac.lab.evaluation.howto.passages import labelled, score_extraction
from qarac.results import Action, ScreenObject, Step
from qarac.steps.extraction import Extractor
from qarac.steps.grounding import Grounder
from qarac.steps.traits import fitting, plain

_SIMILAR = 0.6  # The cut-off of difflib's own `get_close_matches`.


def score_steps(bench: Bench, model: str | None = None) -> Figures:
    extractor, grounder, records = Extractor(model), Grounder(model), recordings(bench)
    figures = {"extraction": score_extraction(bench, extractor)}
    figures |= _score_singles(bench, extractor, grounder, records)
    if bench.split == "test":
        figures["tasks"] = _score_tasks(bench, extractor, grounder, records)
    return figures


def _score_singles(
    bench: Bench, extractor: Extractor, grounder: Grounder, records: dict[str, list[Record]]
) -> Figures:
    """Each step is also tried on another screen of its app, which has none of its object's words."""
    rows = bench.sampled([row for row in labelled("singles.tsv") if row["split"] == bench.split])
    chance = random.Random(0)
    outcomes: list[dict[str, Any]] = []
    for row in bench.each("Grounding", rows):
        record, targets = records[row["file"]][int(row["record"])], set(row["targets"].split())
        step = next(iter(_steps(extractor, row["text"])), Step(operation="tap"))
        meant = [node.object for node in record.screen.nodes if _is(node.object, record, targets)]
        names = [
            step.object or "",
            *(name for one in meant for name in (one.text, one.description)),
        ]
        elsewhere = [
            other.screen
            for file, own in records.items()
            for other in own
            if file.partition("/")[0] == row["file"].partition("/")[0] and _lacks(other, names)
        ]
        absent = Record(chance.choice(elsewhere or [record.screen]), [], "", "", None)
        outcomes.append(
            {
                "wording": row["wording"],
                "qarac": _is(grounder.ground(step, record.screen).target, record, targets),
                "strings": _is(_closest(step, record), record, targets),
                "qarac_declined": grounder.ground(step, absent.screen).target is None,
                "strings_declined": _closest(step, absent) is None,
            }
        )
    groups = {"all": outcomes} | {
        f"worded_{wording}_the_label": [one for one in outcomes if one["wording"] == wording]
        for wording in ("like", "unlike")
    }
    return {
        "single_steps": {
            name: {"steps": len(own)}
            | {who: fmean(one[who] for one in own) for who in ("qarac", "strings")}
            for name, own in groups.items()
            if own
        },
        "absent_declined": {
            who: fmean(one[f"{who}_declined"] for one in outcomes) for who in ("qarac", "strings")
        },
    }


def _score_tasks(
    bench: Bench, extractor: Extractor, grounder: Grounder, records: dict[str, list[Record]]
) -> Figures:
    """A partial match is the share of a task's actions before the first mistake."""
    complete, partial = [], []
    for row in bench.each("Following", bench.sampled(labelled("tasks.tsv"))):
        done = [record for record in records[row["file"]] if record.target != "-1"]
        right = [
            bool(step and record and _repeats(grounder.ground(step, record.screen), record))
            for step, record in zip_longest(_steps(extractor, row["text"]), done)
        ]
        complete.append(all(right))
        partial.append([*right[: len(done)], False].index(False) / len(done))
    return {"tasks": len(complete), "complete": fmean(complete), "partial": fmean(partial)}


def _repeats(action: Action, record: Record) -> bool:
    if record.action == "scroll":
        return action.operation == "scroll" and (action.argument or "down") == record.argument
    is_alike = (action.operation == "type") == (
        record.action != "touch"
    ) and action.operation != "long_press"
    is_same = action.argument == record.argument and _is(action.target, record, {record.target})
    return action.status == "ready" and is_alike and is_same


def _steps(extractor: Extractor, text: str) -> list[Step]:
    return [step for reading in extractor.read(text) for step in reading.steps]


def _is(found: ScreenObject | None, record: Record, targets: set[str]) -> bool:
    """A tap on something inside the target lands on it too."""
    return found is not None and not targets.isdisjoint(record.lineage[found.number])


def _lacks(record: Record, names: Sequence[str]) -> bool:
    shown = (
        name for node in record.screen.nodes for name in (node.object.text, node.object.description)
    )
    words = f" {' | '.join(map(plain, shown))} "
    return not any(f" {plain(name)} " in words for name in names if name)


def _closest(step: Step, record: Record) -> ScreenObject | None:
    """Plain string matching, on the same objects and the same extracted step."""

    def ratio(*names: str) -> float:
        return max(
            SequenceMatcher(None, plain(step.object or ""), plain(name)).ratio() for name in names
        )

    scored = [
        (ratio(node.object.text or node.beside, node.object.description), node.object)
        for node in fitting(record.screen, step.operation)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score >= _SIMILAR else None
