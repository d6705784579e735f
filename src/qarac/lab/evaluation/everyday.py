"""Scores `ask`, at its defaults, on questions as people type them and documents as they are written."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Literal

from qarac.lab.datasets.cases import Case, bare, cases
from qarac.lab.evaluation.bench import Bench, Figures, cached_folder, sentences_in
from qarac.lab.evaluation.metrics import calibration_error
from qarac.results import Answer

Outcome = Literal["right", "misled", "beside", "declined"]
"""A wrong excerpt is "beside" the point, and any other wrong reply has "misled"."""

_MIN_EVIDENCE_WORDS = 6  # A shorter sentence is often a heading, or stands in many places.


def score_everyday(bench: Bench) -> Figures:
    return score_cases(bench, cases(bench.data / "everyday"))


def score_questions(bench: Bench) -> Figures:
    """Score the repository's own questions, which `questions/gather.py` lays out."""
    return score_cases(bench, cases(bench.data / f"questions-{bench.split}"))


def score_emanual(bench: Bench) -> Figures:
    """Score questions on the manual, as one Markdown file. Any sentence of an answer is evidence."""
    sections = json.loads(bench.read("emanual/smart_tv_remote_manual_corpus.json")).values()
    manual = "\n\n".join(f"## {part['title']}\n\n{' '.join(part['text'])}" for part in sections)
    whole = bare(manual)
    asked = {
        row["question"]: evidence
        for row in bench.records("emanual/tv_qa.jsonl")
        if (evidence := tuple(text for text in _evidence(row["answer"]) if bare(text) in whole))
    }
    folder = cached_folder("emanual", {"manual": manual}, ".md")
    return score_cases(bench, {folder: [Case(*pair) for pair in asked.items()]}, by_excerpt=True)


def score_doc2dial(bench: Bench) -> Figures:
    """Score the opening turn of each dialogue, since the later ones need their history."""
    pages = {
        re.sub(r"\W+", " ", row["doc_id"]).strip()[:120]: row["text"]
        for row in bench.records("doc2dial/documents.jsonl")
    }
    asked = [
        Case(row["question"], evidence)
        for row in bench.records("doc2dial/val_questions.jsonl")
        if not row["history_newest_first"] and (evidence := _evidence(row["answer"]))
    ]
    return score_cases(bench, {cached_folder("doc2dial", pages): asked}, by_excerpt=True)


def score_cases(
    bench: Bench, collections: Mapping[Path, Sequence[Case]], *, by_excerpt: bool = False
) -> Figures:
    """Index each folder by itself, and ask a sample of its cases.

    With `by_excerpt`, the labels mark only evidence, so a short answer is judged by its first excerpt.
    """
    replies = [
        (case, _as_excerpt(answer) if by_excerpt else answer)
        for folder, asked in collections.items()
        for index in [bench.index_of(folder)]
        for case in bench.each(f"Asking {folder.name}", bench.sampled(asked))
        for answer in [index.ask(case.question)]
    ]
    answerable = [(case, answer) for case, answer in replies if case.evidence]
    given = [(case, answer) for case, answer in replies if answer.text is not None]
    right = [outcome(*reply) == "right" for reply in given]
    kinds = Counter(answer.kind for _, answer in given)
    hits = Counter(answer.kind for (_, answer), hit in zip(given, right, strict=True) if hit)
    figures: Figures = {
        "questions": len(replies),
        "right": fmean(outcome(*reply) == "right" for reply in answerable),
        "in_three_excerpts": fmean(
            any(case.is_answered_by(source.quote, source.path) for source in answer.excerpts)
            for case, answer in answerable
        ),
        "declined": fmean(answer.text is None for _, answer in answerable),
        "calibration_error": calibration_error([answer.confidence for _, answer in given], right),
        "by_kind": {kind: f"{hits[kind]} of {count}" for kind, count in kinds.most_common()},
    }
    if not by_excerpt:
        figures["misled"] = fmean(outcome(*reply) == "misled" for reply in replies)
    if declined := [answer.text is None for case, answer in replies if not case.evidence]:
        figures["unanswerable_declined"] = fmean(declined)
    return figures


def outcome(case: Case, answer: Answer) -> Outcome:
    if answer.text is None:
        return "declined" if case.evidence else "right"
    path = answer.sources[0].path
    if answer.kind == "yes_no" or answer.text in ("yes", "no"):
        is_right = case.is_in(path) and answer.text == case.polar
    elif answer.kind in ("excerpt", "steps") or not case.short:
        is_right = case.is_answered_by(answer.text, path)
    else:
        is_right = case.is_in(path) and any(_states(answer.text, value) for value in case.short)
    return "right" if is_right else "beside" if answer.kind == "excerpt" else "misled"


def _as_excerpt(answer: Answer) -> Answer:
    if answer.text is None:
        return answer
    return replace(answer, kind="excerpt", text=answer.excerpts[0].quote, sources=answer.excerpts)


def _states(text: str, value: str) -> bool:
    """Tell whether the text holds the value, by whole words and numbers, so that 90 is not in 900."""
    plain = (re.sub(r"(?<=\d),(?=\d{3})", "", side.lower()) for side in (text, value))
    given, wanted = (" ".join(re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", side)) for side in plain)
    return f" {wanted} " in f" {given} " if wanted else value in text


def _evidence(answer: str) -> tuple[str, ...]:
    return tuple(text for text in sentences_in(answer) if len(text.split()) >= _MIN_EVIDENCE_WORDS)
