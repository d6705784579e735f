"""The `check` and `conflicts` commands."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text
from typer import Argument, Option

from qarac import Check, Checks, Conflict, Conflicts, DocumentCheck, InputError, Source
from qarac.checking.checking import FOREIGN
from qarac.cli import citations
from qarac.cli.options import In, Json, Location, ModelName, Within, open_index
from qarac.cli.terminal import Exit, notify, safe, short_path, show, show_json, task_bar

_COLOURS = {"supported": "green", "refuted": "red", "disputed": "yellow", "unknown": "default"}


def check(
    claim: Annotated[list[str] | None, Argument(help="One statement, in plain words.")] = None,
    draft: Annotated[
        Path | None, Option("--file", metavar="DRAFT", help="Check each statement of this file.")
    ] = None,
    each: Annotated[bool, Option("--each", help="Check against each document alone.")] = False,
    folder: In = None,
    location: Location = None,
    within: Within = None,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Say whether the documents support a claim or refute it, and quote them."""
    if bool(claim) == bool(draft):
        raise InputError("Give either a claim or --file")
    if draft and each:
        raise InputError("--each takes one claim, and not a file")
    index, text = open_index(location, folder, model), " ".join(claim or ())
    checks: Sequence[Check]
    if draft:
        with task_bar("Checking") as progress:
            checks = drafted = index.check_file(draft, within=within or None, progress=progress)
        (show_json if as_json else _show_draft)(drafted)
        if as_json:
            notify(*(line.plain for line in _unchecked(drafted)))
    elif each:
        with task_bar("Checking") as progress:
            rows = index.check_each(text, within=within or None, progress=progress)
        (show_json if as_json else _show_each)(rows)
        checks = [row.check for row in rows]
    else:
        checks = [index.check(text, within=within or None)]
        (show_json if as_json else _show_check)(checks[0])
    notify(*dict.fromkeys(notice for result in checks for notice in result.notices))
    if not checks or any(result.verdict != "supported" for result in checks):
        raise typer.Exit(Exit.NOT_FOUND)


def conflicts(
    folder: In = None,
    location: Location = None,
    within: Within = None,
    dismiss: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Hide this conflict until its text changes. Can be repeated."),
    ] = None,
    restore: Annotated[bool, Option("--restore", help="Show dismissed conflicts again.")] = False,
    fail: Annotated[bool, Option("--fail", help="Exit with status 1 on any conflict.")] = False,
    min_confidence: Annotated[
        float | None, Option(help="The confidence needed. Lower finds more, and more false alarms.")
    ] = None,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """List the sentences in your documents that contradict each other, most likely first."""
    index = open_index(location, folder, model)
    if restore:
        index.restore_dismissed()
    if dismiss:
        index.dismiss(*dismiss)
    with task_bar("Comparing") as progress:
        found = index.conflicts(
            within=within or None,
            min_confidence=min_confidence,
            progress=progress,
            on_found=_preview,
        )
    (show_json if as_json else _show_conflicts)(found)
    notify(*found.notices)
    if fail and found:
        raise typer.Exit(Exit.NOT_FOUND)


def _show_check(result: Check) -> None:
    verdict = Text(result.verdict.capitalize(), f"bold {_COLOURS[result.verdict]}")
    unknown = "." if FOREIGN in result.notices else ": your documents don't say."
    note = f"  (confidence {result.confidence:.0%})" if result.sources else unknown
    show(Text.assemble(verdict, (note, "dim")))
    for part in result.parts:
        show("", safe(f'"{part.claim}"'))
        _show_check(part)
    if result.working:
        show(safe(result.working.operation, "dim"))
    for heading, sources in (("For:", result.supporting), ("Against:", result.refuting)):
        if sources and not result.parts:
            show("", Text(heading, "bold"), *citations.quoted(sources))


def _show_each(rows: Sequence[DocumentCheck]) -> None:
    for row in rows:
        show(safe(short_path(row.path), "bold cyan"))
        _show_check(row.check)
        show("")


def _unchecked(checks: Checks) -> Iterator[Text]:
    for source in checks.unchecked:
        yield (
            Text("Not checked: ", "dim")
            + citations.quote(source, "")
            + " "
            + citations.spot(source)
        )


def _preview(conflict: Conflict) -> None:
    """Show a person each conflict as it is found. A long run's sorted list comes only at its end."""
    if sys.stderr.isatty():
        quotes = (textwrap.shorten(side.quote, 90) for side in (conflict.first, conflict.second))
        notify('Found: "{}" against "{}"'.format(*quotes), style="dim")


def _show_draft(checks: Checks) -> None:
    for number, result in enumerate(checks, 1):
        if result.draft:
            show(Text(f"{number}. ") + citations.place(result.draft))
            show(citations.quote(result.draft, ""))
        _show_check(result)
        show("")
    show(*_unchecked(checks))
    counts = Counter[str](result.verdict for result in checks)
    counts.update(["not checked"] * len(checks.unchecked))
    summary = ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(counts.items()))
    show(f"{summary}." if checks else "The file has no statements to check.")


def _show_conflicts(found: Conflicts) -> None:
    for number, conflict in enumerate(found, 1):
        note = f"  (confidence {conflict.confidence:.0%})"
        show(Text.assemble((f"{number}. Conflict {conflict.id}", "bold"), (note, "dim")))
        _show_sides(conflict)
        show("")
    count = {0: "No conflicts", 1: "1 conflict"}.get(len(found), f"{len(found):,} conflicts")
    dismissed = f", and {found.dismissed:,} dismissed" if found.dismissed else ""
    show(f"{count}{dismissed}.{' To leave one out, add --dismiss ID.' * bool(found)}")


def _show_sides(conflict: Conflict) -> None:
    """Print both quotes, and then each other sentence that repeats one side."""
    shown: set[Source] = set()
    for pair in (conflict, *conflict.repeats):
        for source, marks in ((pair.first, pair.first_marks), (pair.second, pair.second_marks)):
            if source not in shown:
                also = Text("Also " * (len(shown) >= 2), "dim")
                show(also + citations.marked(source, marks), Text("  ") + citations.place(source))
                shown.add(source)
