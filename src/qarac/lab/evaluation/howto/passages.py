"""Scores extraction on AndroidHowTo's passages. `passages.tsv` names each by its line, and spans by offsets.

They are a random sample of the distinct ones that have the word "tap" and at most 300 characters. Each
imperative with one of the eight operations is a step, even under a condition. "Go to" opens, and each
further part of a menu path is a tap, as is "turn on or off". An object is a phrase without its place,
purpose or relative clause, and the first of any alternatives.
"""

import re
from collections import Counter
from statistics import fmean

from qarac.lab.evaluation.bench import Bench, Figures, labelled
from qarac.steps.extraction import Extractor

_OPENING = re.compile(r"^(?:(?:the|an?|your|any|each) )+")
_KIND = re.compile(
    r"(?: (?:app|button|icon|tab|option|switch|toggle|slider|check ?box|menu|key|section|field))+$"
)


def score_extraction(bench: Bench, extractor: Extractor) -> Figures:
    """Compare the operation, object and argument of each extracted step with the labels."""
    passages = bench.records("pixelhelp/androidhowto_instructions.jsonl")
    rows = [row for row in labelled("howto/passages.tsv") if row["split"] == bench.split]
    pairs = []
    for row in bench.each("Extracting", bench.sampled(rows)):
        text = passages[int(row["line"])]["instructions"]
        steps = [step for reading in extractor.read(text) for step in reading.steps]
        found = [(step.operation, core(step.object), core(step.argument)) for step in steps]
        pairs.append(([_label(text, step) for step in row["steps"].split()], found))
    shared = sum((Counter(wanted) & Counter(found)).total() for wanted, found in pairs)
    return {
        "passages": len(pairs),
        "whole_sequence": fmean(wanted == found for wanted, found in pairs),
        "step_f1": 2 * shared / sum(len(wanted) + len(found) for wanted, found in pairs),
    }


def core(phrase: str | None) -> str:
    """Strip a phrase of case, punctuation, an article, a word for its kind, an aside and any alternative."""
    first = re.split(r" or |, | \(", (phrase or "").lower())[0]
    return _KIND.sub("", _OPENING.sub("", " ".join(re.findall(r"\w+|\+", first))))


def _label(text: str, step: str) -> tuple[str, str, str]:
    """Read a label such as "tap:12-20" or "scroll::down" as an operation, an object and an argument."""
    operation, on, argument = (
        text[slice(*map(int, part.split("-")))] if "-" in part else part
        for part in f"{step}::".split(":")[:3]
    )
    return operation, core(on), core(argument)
