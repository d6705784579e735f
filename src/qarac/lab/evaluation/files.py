"""Scores `ask` on a folder of real files, whose SOURCE.md has a question about each.

An entry starts with `## FILE` and has the lines `- Question:`, `- Answer:` and `- Where:`.
"""

import re
from pathlib import Path

from qarac.lab.evaluation.bench import Bench, Figures
from qarac.results import Source
from qarac.text.words import normalise

_ENTRY = re.compile(
    r"^## (?P<file>\S+)$.*?^- Question: (?P<question>.*?)$"
    r".*?^- Answer: (?P<answer>.*?)$.*?^- Where: (?P<where>.*?)$",
    re.MULTILINE | re.DOTALL,
)


def score_files(bench: Bench) -> Figures:
    """Ask each question. An answer is right if it holds the expected one, or is a run of its words."""
    entries = list(_ENTRY.finditer(bench.read("documents/SOURCE.md")))
    index = bench.index_of(bench.data / "documents", exclude="SOURCE.md")

    outcomes = {}
    for entry in bench.each("Asking", entries):
        answer = index.ask(entry["question"])
        given = f" {normalise(answer.text or '')} "
        expected = f" {normalise(entry['answer'].split('(')[0])} "
        if answer.text is None:
            outcomes[entry["file"]] = "declined"
        elif given not in expected and expected not in given:
            outcomes[entry["file"]] = f"wrong: {answer.text}"
        elif not _is_at(answer.sources[0], entry["file"], entry["where"]):
            outcomes[entry["file"]] = f"wrong place: {answer.text}"
        else:
            outcomes[entry["file"]] = f"right: {answer.text}"
    right = sum(outcome.startswith("right") for outcome in outcomes.values())
    return {"questions": len(entries), "right": right, "outcomes": outcomes}


def _is_at(source: Source, file: str, where: str) -> bool:
    """Tell whether a source is at a place such as `page 1`, `slide 2` or `section "Restart"`."""
    if Path(source.path).name != file:
        return False
    if numbered := re.match(r"(page|slide) (\d+)", where):
        return bool(getattr(source, numbered[1]) == int(numbered[2]))
    name = where.partition('"')[2].rpartition('"')[0]
    return name.casefold() in f"{source.sheet} {source.heading}".casefold()
