"""Scores `ask`, at its defaults, on questions as people type them and documents as they are written."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Literal

from qarac.inference.runtime.options import cache_folder
from qarac.lab.datasets.cases import Case, bare, cases
from qarac.lab.evaluation.bench import Bench, Figures, write_folder
from qarac.lab.evaluation.metrics import calibration_error
from qarac.results import Answer
from qarac.text.sentences import sentence_spans

Outcome = Literal["right", "misled", "beside", "declined"]
"""A wrong excerpt is "beside" the point, and any other wrong reply has "misled"."""

_EVIDENCE_WORDS = 6  # A shorter sentence is often a heading, or stands in many places.


def score_everyday(bench: Bench) -> Figures:
    return score_cases(bench, cases(bench.data / "everyday"))


def score_questions(bench: Bench) -> Figures:
    """Those that `questions/gather.py` lays out."""
    return score_cases(bench, cases(bench.data / f"questions-{bench.split}"))


def score_emanual(bench: Bench) -> Figures:
    """The manual as one Markdown file. Any sentence of a question's answer is evidence."""
    with bench.open("emanual/smart_tv_remote_manual_corpus.json") as stream:
        sections = json.load(stream).values()
    manual = "\n\n".join(f"## {one['title']}\n\n{' '.join(one['text'])}" for one in sections)
    whole = bare(manual)
    asked = {
        row["question"]: evidence
        for row in bench.records("emanual/tv_qa.jsonl")
        if (evidence := tuple(one for one in _sentences(row["answer"]) if bare(one) in whole))
    }
    folder = write_folder(cache_folder() / "evaluation/emanual", {"manual": manual}, ".md")
    return score_cases(bench, {folder: [Case(*pair) for pair in asked.items()]}, by_excerpt=True)


def score_doc2dial(bench: Bench) -> Figures:
    """The opening turn of each dialogue, since the later ones need their history."""
    pages = {
        re.sub(r"\W+", " ", row["doc_id"]).strip()[:120]: row["text"]
        for row in bench.records("doc2dial/documents.jsonl")
    }
    asked = [
        Case(row["question"], evidence)
        for row in bench.records("doc2dial/val_questions.jsonl")
        if not row["history_newest_first"] and (evidence := _sentences(row["answer"]))
    ]
    folder = write_folder(cache_folder() / "evaluation/doc2dial", pages)
    return score_cases(bench, {folder: asked}, by_excerpt=True)


def score_cases(
    bench: Bench, collections: Mapping[Path, Sequence[Case]], *, by_excerpt: bool = False
) -> Figures:
    """Each collection is one index, and a sample is drawn from each.

    Args:
        by_excerpt: The labels mark only evidence, so a short answer is judged by its first excerpt.
    """
    replies = [
        (case, _as_excerpt(answer) if by_excerpt else answer)
        for folder, own in collections.items()
        for index in [bench.index_of(folder)]
        for case in bench.each(f"Asking {folder.name}", bench.sampled(own))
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
            any(case.is_answered_by(one.quote, one.path) for one in answer.excerpts)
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
        is_right = case.is_in(path) and any(_states(answer.text, one) for one in case.short)
    return "right" if is_right else "beside" if answer.kind == "excerpt" else "misled"


def _as_excerpt(answer: Answer) -> Answer:
    if answer.text is None:
        return answer
    return replace(answer, kind="excerpt", text=answer.excerpts[0].quote, sources=answer.excerpts)


def _states(text: str, value: str) -> bool:
    """By whole words and numbers, so that 90 is not in 900."""
    given, wanted = (
        " ".join(
            re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", one.lower()))
        )
        for one in (text, value)
    )
    return f" {wanted} " in f" {given} " if wanted else value in text


def _sentences(text: str) -> tuple[str, ...]:
    found = (text[start:end] for start, end in sentence_spans(text))
    return tuple(one for one in found if len(one.split()) >= _EVIDENCE_WORDS)
