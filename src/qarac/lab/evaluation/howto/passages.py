"""Extraction on AndroidHowTo's passages. `passages.tsv` names each by its line, and spans by offsets.

They are a random sample of the distinct ones that have the word "tap" and at most 300 characters. Each
imperative with one of the eight operations is a step, even under a condition. "Go to" opens, and each
further part of a menu path is a tap, as is "turn on or off". An object is a phrase without its place,
purpose or relative clause, and the first of any alternatives.
"""

import csv
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

from qarac.lab.evaluation.bench import Bench, Figures
from qarac.results import Step
from qarac.steps.extraction import Extractor

_OPENING = re.compile(r"^(?:(?:the|an?|your|any|each) )+")
_KIND = re.compile(
    r"(?: (?:app|button|icon|tab|option|switch|toggle|slider|check ?box|menu|key|section|field))+$"
)

Marked = tuple[str, str, str]


def labelled(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def score_extraction(bench: Bench, extractor: Extractor) -> Figures:
    pairs = [(wanted, found) for _, wanted, found in extractions(bench, extractor)]
    shared = sum((Counter(wanted) & Counter(found)).total() for wanted, found in pairs)
    return {
        "passages": len(pairs),
        "whole_sequence": fmean(wanted == found for wanted, found in pairs),
        "step_f1": 2 * shared / sum(len(wanted) + len(found) for wanted, found in pairs),
    }


def extractions(bench: Bench, extractor: Extractor) -> list[tuple[str, list[Marked], list[Marked]]]:
    """Each passage, with its labels and what was found."""
    texts = [
        row["instructions"] for row in bench.records("pixelhelp/androidhowto_instructions.jsonl")
    ]
    rows = bench.sampled([row for row in labelled("passages.tsv") if row["split"] == bench.split])
    return [
        (
            text := texts[int(row["line"])],
            [_label(text, step) for step in row["steps"].split()],
            [_marked(step) for reading in extractor.read(text) for step in reading.steps],
        )
        for row in bench.each("Extracting", rows)
    ]


def core(phrase: str | None) -> str:
    """Without letter case, punctuation, an article, a word for its kind, an aside or an alternative."""
    first = re.split(r" or |, | \(", (phrase or "").lower())[0]
    return _KIND.sub("", _OPENING.sub("", " ".join(re.findall(r"\w+|\+", first))))


def _marked(step: Step) -> Marked:
    return step.operation, core(step.object), core(step.argument)


def _label(text: str, step: str) -> Marked:
    """Such as "tap:12-20" or "scroll::down"."""
    operation, on, argument = (
        text[slice(*map(int, part.split("-")))] if "-" in part else part
        for part in f"{step}::".split(":")[:3]
    )
    return operation, core(on), core(argument)
