"""Scores grounding on recorded screens: single steps, steps whose object is absent, and whole tasks."""

import random
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from statistics import fmean
from typing import Any

from qarac.lab.evaluation.bench import Bench, Figures, labelled
from qarac.lab.evaluation.howto.droidtask import Record, recordings
from qarac.lab.evaluation.howto.passages import score_extraction
from qarac.results import Action, ScreenObject, Step
from qarac.steps.extraction import Extractor
from qarac.steps.grounding import Grounder
from qarac.steps.traits import fitting, plain

_MIN_SIMILARITY = 0.6  # The cut-off of difflib's own `get_close_matches`.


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
    """Ground each step on its screen, and on another screen of its app that lacks its object's words."""
    rows = [row for row in labelled("howto/singles.tsv") if row["split"] == bench.split]
    rng = random.Random(0)
    outcomes: list[dict[str, Any]] = []
    for row in bench.each("Grounding", bench.sampled(rows)):
        record, targets = records[row["file"]][int(row["record"])], set(row["targets"].split())
        step = next(iter(_steps(extractor, row["text"])), Step(operation="tap"))
        names = [step.object or ""]
        for node in record.screen.nodes:
            if _is_target(node.object, record, targets):
                names += [node.object.text, node.object.description]
        elsewhere = [
            other.screen
            for file, recording in records.items()
            for other in recording
            if file.partition("/")[0] == row["file"].partition("/")[0] and _lacks(other, names)
        ]
        absent = Record(rng.choice(elsewhere or [record.screen]), [], "", "", None)
        outcomes.append(
            {
                "wording": row["wording"],
                "qarac": _is_target(grounder.ground(step, record.screen).target, record, targets),
                "strings": _is_target(_closest(step, record), record, targets),
                "qarac_declined": grounder.ground(step, absent.screen).target is None,
                "strings_declined": _closest(step, absent) is None,
            }
        )
    groups = {"all": outcomes} | {
        f"worded_{wording}_the_label": [row for row in outcomes if row["wording"] == wording]
        for wording in ("like", "unlike")
    }
    return {
        "single_steps": {
            name: {"steps": len(group)}
            | {who: fmean(row[who] for row in group) for who in ("qarac", "strings")}
            for name, group in groups.items()
            if group
        },
        "absent_declined": {
            who: fmean(row[f"{who}_declined"] for row in outcomes) for who in ("qarac", "strings")
        },
    }


def _score_tasks(
    bench: Bench, extractor: Extractor, grounder: Grounder, records: dict[str, list[Record]]
) -> Figures:
    """Follow whole tasks. "partial" is the share of a task's actions before the first mistake."""
    complete, partial = [], []
    for row in bench.each("Following", bench.sampled(labelled("howto/tasks.tsv"))):
        done = [record for record in records[row["file"]] if record.target != "-1"]
        right = [
            bool(step and record and _repeats(grounder.ground(step, record.screen), record))
            for step, record in zip_longest(_steps(extractor, row["text"]), done)
        ]
        complete.append(all(right))
        partial.append([*right[: len(done)], False].index(False) / len(done))
    return {"tasks": len(complete), "complete": fmean(complete), "partial": fmean(partial)}


def _repeats(action: Action, record: Record) -> bool:
    """Tell whether an action does what the person did in the recording."""
    if record.action == "scroll":
        return action.operation == "scroll" and (action.argument or "down") == record.argument
    return (
        action.status == "ready"
        and action.operation != "long_press"
        and (action.operation == "type") == (record.action != "touch")
        and action.argument == record.argument
        and _is_target(action.target, record, {record.target})
    )


def _steps(extractor: Extractor, text: str) -> list[Step]:
    return [step for reading in extractor.read(text) for step in reading.steps]


def _is_target(found: ScreenObject | None, record: Record, targets: set[str]) -> bool:
    """Tell whether an object is a target or lies inside one, where a tap would land on the target too."""
    return found is not None and not targets.isdisjoint(record.lineage[found.number])


def _lacks(record: Record, names: Sequence[str]) -> bool:
    objects = [node.object for node in record.screen.nodes]
    shown = (name for item in objects for name in (item.text, item.description))
    words = f" {' | '.join(map(plain, shown))} "
    return not any(f" {plain(name)} " in words for name in names if name)


def _closest(step: Step, record: Record) -> ScreenObject | None:
    """Ground a step by plain string matching, as a baseline."""
    wanted = plain(step.object or "")

    def ratio(*names: str) -> float:
        return max(SequenceMatcher(None, wanted, plain(name)).ratio() for name in names)

    scored = [
        (ratio(node.object.text or node.beside, node.object.description), node.object)
        for node in fitting(record.screen, step.operation)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score >= _MIN_SIMILARITY else None
