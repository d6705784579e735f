"""Prints answers in the terminal."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.table import Table
from rich.text import Text

from qarac import Answer, DocumentAnswer, Group, Source, Working
from qarac.cli import citations
from qarac.cli.terminal import safe, short_path, show
from qarac.errors import writing_to
from qarac.text.display import as_cell

_ROWS_SHOWN = 12
_STYLES = {"value": "bold yellow", "condition": "bold", "label": ""}


def show_each(rows: Sequence[DocumentAnswer]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Document", "Answer", "Confidence", "Where"):
        table.add_column(heading, overflow="fold")
    for row in rows:
        name = safe(short_path(row.path), "cyan")
        if row.answer.text is None:
            table.add_row(name, Text("not found", "dim"))
            continue
        for answer in (row.answer, *row.answer.alternatives):
            text = safe(f"{answer.text}{' (inferred)' * answer.inferred}", "bold")
            if answer.kind == "excerpt":
                text = citations.preview(1, answer.sources[0])[1][3:]
            table.add_row(name, text, f"{answer.confidence:.0%}", citations.spot(answer.sources[0]))
    show(table if rows else "There are no documents to ask.")


def _show_working(working: Working, source: Source) -> None:
    whole = replace(source, row=None, line=None)
    show("", safe(working.operation), Text("  ") + citations.place(whole))
    if working.groups or not working.rows:
        return
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    table.add_column("row", justify="right", style="dim")
    for cell in working.rows[0].cells:
        table.add_column(safe(cell.column), overflow="fold")
    for row in working.rows[:_ROWS_SHOWN]:
        cells = (safe(cell.text, _STYLES[cell.role]) for cell in row.cells)
        table.add_row(str(row.source.row), *cells)
    show("", table)
    if working.count > _ROWS_SHOWN:
        show(Text(f"  ... and {working.count - _ROWS_SHOWN:,} more", "dim"))


def _show_groups(groups: Sequence[Group], confidence: float) -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(overflow="fold")
    table.add_column(justify="right", style="bold", overflow="fold")
    for group in groups:
        table.add_row(safe(group.label), safe(group.value))
    show(table, Text(f"(confidence {confidence:.0%})", "dim"))


def save_values(answer: Answer, path: Path) -> None:
    """Write an answer as CSV, with a row for each group or value."""
    working = answer.working
    rows = [(group.label, group.value) for group in working.groups] if working else []
    values = working.values if working else [answer.text or ""]
    with writing_to(path), path.open("w", encoding="utf-8-sig", newline="") as file:
        lines = [("Group", "Value"), *rows] if rows else [("Value",), *zip(values)]
        csv.writer(file).writerows(map(as_cell, line) for line in lines)


def _show_instructions(answer: Answer) -> None:
    show(Text(f"Steps  (confidence {answer.confidence:.0%})", "dim"), "")
    for number, step in enumerate(answer.instructions, 1):
        show(safe(f"{number}. {step.text}", "bold"), Text("   ") + citations.place(step.source))


def _show_found(answer: Answer) -> None:
    if answer.is_sentence:
        show(Text(f"The best sentence  (confidence {answer.confidence:.0%})", "dim"), "")
        show(*citations.quoted(answer.sources))
        return
    if answer.kind == "excerpt":
        first, *copies = answer.sources
        confidence = Text(f"  (confidence {answer.confidence:.0%})", "dim")
        show(citations.block(first), "", Text("  ") + citations.place(first) + confidence)
        show(*(Text("  also ") + citations.place(copy) for copy in copies))
        return
    if answer.instructions:
        _show_instructions(answer)
        return
    note = f"  ({'inferred, ' * answer.inferred}confidence {answer.confidence:.0%})"
    if answer.working and answer.working.groups:
        _show_groups(answer.working.groups, answer.confidence)
    else:
        show(safe(answer.text or "", "bold") + Text(note, "not bold dim"))
    if answer.working:
        _show_working(answer.working, answer.sources[0])
        return
    if answer.conclusion:
        show("", safe(f"{answer.conclusion} This follows from:"))
    is_span = answer.text not in ("yes", "no")
    show("", *citations.quoted(answer.sources, (answer.text or "") * is_span))


def show_answer(answer: Answer, *, in_full: bool = False) -> None:
    """Print an answer and its sources. `in_full` prints whole excerpts, not just their best words."""
    if answer.text is None:
        searched = bool(answer.excerpts)
        verdict = "Not found in your documents." if searched else "Nothing could be searched."
        show(Text.assemble((verdict, "bold"), safe(f" {answer.reason}" if answer.reason else "")))
        _show_excerpts("The closest excerpts:", answer.excerpts, in_full)
        return
    if answer.alternatives:
        show(Text("Your documents give different answers.", "bold yellow"), "")
    _show_found(answer)
    for other in answer.alternatives:
        show("")
        _show_found(other)
    if answer.kind == "excerpt":
        _show_excerpts("Other excerpts:", answer.excerpts[1:], in_full)
    elif in_full:
        _show_excerpts("Excerpts:", answer.excerpts, in_full)


def _show_excerpts(title: str, excerpts: Sequence[Source], in_full: bool) -> None:
    if excerpts:
        show("", Text(title, "dim"))
    for number, excerpt in enumerate(excerpts, 1):
        place, words = citations.preview(number, excerpt)
        show(*(("", place, citations.block(excerpt)) if in_full else (place, words)))
