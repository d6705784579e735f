"""Scores `ask` on tables: WikiTableQuestions, SQA, HiTab, TAT-QA, and the sheets that ship with qarac."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from qarac.index import Index
from qarac.lab.datasets import crosstabs, tabular
from qarac.lab.datasets.denotations import matches, states
from qarac.lab.datasets.rows import TableQuestion
from qarac.lab.evaluation.bench import Bench, Figures, labelled
from qarac.lab.evaluation.metrics import tally
from qarac.results import Answer
from qarac.text.dates import date, dates
from qarac.text.numbers import numbers

_ROUNDING = 0.051


def score_tables(bench: Bench) -> Figures:
    return {"wtq": score_wtq(bench), "sqa": score_sqa(bench), "business": score_business(bench)}


def score_wtq(bench: Bench) -> Figures:
    """Score WikiTableQuestions. The test split is its dev set, and dev is tables kept out of training.

    The training set `pristine-seen-tables` has other questions on most of the publisher's dev tables.
    """
    asked, seen = wtq_questions(bench)
    index, folder = indexed_tables(bench, f"wtq-{bench.split}", asked)
    forced, given = {}, {}
    for row in bench.each("WikiTableQuestions", asked):
        ask = partial(index.ask, row.question, within=folder / f"{table_name(row)}.csv")
        forced[row] = has_values(ask(min_confidence=0), row.answers)
        if (answer := ask()).text is not None:
            given[row] = has_values(answer, row.answers)

    def scores(rows: list[TableQuestion]) -> Figures:
        answered = [given[row] for row in rows if row in given]
        return {
            "questions": len(rows),
            "right_never_declining": fmean([forced[row] for row in rows] or [0]),
            "answered": len(answered) / max(len(rows), 1),
            "right_of_answered": fmean(answered or [0]),
        }

    unseen = [row for row in asked if row.table not in seen]
    return scores(asked) | {"unseen_tables": scores(unseen)}


def wtq_questions(bench: Bench) -> tuple[list[TableQuestion], set[str]]:
    """Return the questions of the bench's split, and the tables that the ranker learned from."""
    learned = tabular.wikitablequestions(bench.data, *tabular.WTQ_TRAIN)
    seen = {row.table for row in learned if tabular.split(row) == "train"}
    if bench.split == "dev":
        return bench.sampled([row for row in learned if row.table not in seen]), seen
    return bench.sampled(tabular.wikitablequestions(bench.data, "random-split-1-dev.tsv")), seen


def score_hitab(bench: Bench) -> Figures:
    """Score HiTab's dev set, or for tuning the tables that were kept out of training.

    Its answers to "by how much did it fall?" have either sign, so signs aren't compared.
    """
    rows = crosstabs.hitab_questions(bench.data, "train" if bench.split == "dev" else "dev")
    kept = [row for row in rows if bench.split != "dev" or tabular.split(row) == "dev"]
    return _score_given(bench, f"hitab-{bench.split}", kept, signed=False)


def score_tatqa(bench: Bench) -> Figures:
    """Score the questions of TAT-QA's dev set that the table alone answers. None is trained on."""
    return _score_given(bench, "tatqa", crosstabs.tatqa_questions(bench.data), signed=True)


def _score_given(bench: Bench, name: str, rows: list[TableQuestion], *, signed: bool) -> Figures:
    asked, given = bench.sampled(rows), []
    index, folder = indexed_tables(bench, name, asked)
    for row in bench.each("Cross-tabulations", asked):
        answer = index.ask(row.question, within=folder / f"{table_name(row)}.csv")
        if answer.text is not None:
            values = answer.working.values if answer.working else [answer.text]
            given.append(states(values, row.answers, signed=signed))
    return {
        "questions": len(asked),
        "right": sum(given) / len(asked),
        "answered": len(given) / len(asked),
        "right_of_answered": fmean(given or [0]),
    }


def score_sqa(bench: Bench) -> Figures:
    """Score SQA, never declining. Each question follows up the answer that qarac gave to the one before."""
    name = f"random-split-1-{'train' if bench.split == 'dev' else 'dev'}.tsv"
    sequences = bench.sampled(tabular.sequences(bench.data, name), 784)
    index, folder = indexed_tables(bench, f"sqa-{bench.split}", [first for first, *_ in sequences])
    outcomes = []
    for sequence in bench.each("SQA", sequences):
        before, right = None, []
        for row in sequence:
            within = before or folder / f"{table_name(row)}.csv"
            answer = index.ask(row.question, within=within, min_confidence=0)
            before = answer if answer.working else before
            right.append(has_values(answer, row.answers))
        outcomes.append(right)
    return {
        "questions": sum(map(len, outcomes)),
        "right": fmean(hit for right in outcomes for hit in right),
        "whole_sequences": fmean(map(all, outcomes)),
        "by_position": {
            str(at + 1): fmean(right[at] for right in outcomes if at < len(right))
            for at in range(min(4, max(map(len, outcomes))))
        },
    }


def score_business(bench: Bench) -> Figures:
    """Score `ask` with all the sheets in one index. Where there is no answer, declining is right."""
    index = bench.index_of(Path(__file__).parent / "business/sheets")
    rows = bench.sampled(labelled("business/questions.tsv"))
    by_kind, with_file, wrong = defaultdict(list), [], 0
    for row in bench.each("Business sheets", rows):
        expected = row["answer"].split("|") if row["answer"] else []
        answer = index.ask(row["question"])
        by_kind[row["kind"]].append(right := has_values(answer, expected))
        wrong += answer.text is not None and not right
        with_file.append(has_values(index.ask(row["question"], within=row["file"]), expected))
    return {
        "questions": len(rows),
        "right": fmean(hit for hits in by_kind.values() for hit in hits),
        "wrong": wrong / len(rows),
        "right_with_the_file_named": fmean(with_file),
        "by_kind": {kind: tally(hits) for kind, hits in sorted(by_kind.items())},
    }


def score_offices(bench: Bench) -> Figures:
    """Score everyday questions on invented organisations' sheets, with an index for each organisation."""
    cases = [
        (index, case)
        for folder in sorted((Path(__file__).parent / "offices" / bench.split).iterdir())
        for index in [bench.index_of(folder / "sheets")]
        for case in replace(bench, data=folder).records("questions.jsonl")
    ]
    by_kind, outcomes = defaultdict(list), []
    for index, case in bench.each("Offices' sheets", cases := bench.sampled(cases)):
        text, wanted = index.ask(case["question"]).text, case["answer"]
        is_right = not wanted if text is None else bool(wanted) and shows(text, wanted)
        by_kind[case["kind"]].append(is_right)
        outcomes.append("right" if is_right else "declined" if text is None else "wrong")
    shares = {name: outcomes.count(name) / len(cases) for name in ("right", "wrong", "declined")}
    return {"questions": len(cases), **shares, "by_kind": {k: tally(v) for k, v in by_kind.items()}}


def shows(text: str, wanted: Sequence[str | float]) -> bool:
    """Tell whether a reply has each wanted name, date and number, and isn't a list of many more."""
    days = {day.read(first)[:3] for _, day in dates(text) for first in (False, True)}
    found = [abs(float(number.value)) for number in numbers(text)]

    def has(value: str | float) -> bool:
        if isinstance(value, str):
            day = date(value)
            return value.casefold() in text.casefold() or bool(day and day[:3] in days)
        return any(abs(number - abs(value)) <= _ROUNDING for number in found)

    is_padded = len(found) > 3 * len(wanted) and not any(isinstance(one, str) for one in wanted)
    return all(map(has, wanted)) and not is_padded


def has_values(answer: Answer, expected: Sequence[str]) -> bool:
    if answer.text is None:
        return not expected
    return matches(answer.working.values if answer.working else [answer.text], expected)


def table_name(row: TableQuestion) -> str:
    return f"t{zlib.crc32(row.table.encode()):08x}"


def indexed_tables(bench: Bench, name: str, rows: Iterable[TableQuestion]) -> tuple[Index, Path]:
    return bench.indexed(name, {table_name(row): row.table for row in rows}, ".csv")
