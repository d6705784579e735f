"""The `review` command."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from typer import Option

from qarac import InputError
from qarac.cli import citations
from qarac.cli.options import In, Json, Location, ModelName, Within, open_index
from qarac.cli.terminal import notify, safe, short_path, show, show_json, task_bar
from qarac.errors import writing_to
from qarac.reviewing.export import MEDIA_TYPES, WORDING, exported
from qarac.reviewing.grid import Review, ReviewCell
from qarac.reviewing.questions import checked_questions

_MAX_FILE_BYTES = 1_000_000
_SHOWN_CHARS = 300


def review(
    questions: Annotated[
        Path | None, Option(metavar="FILE", help="A text file with a question on each line.")
    ] = None,
    kind: Annotated[
        str | None,
        Option(
            "--as",
            metavar="KIND",
            help="Ask a list's questions: contract, report, paper, minutes or FILE.toml.",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write the grid to a .csv or .xlsx file.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the output file if it exists.")
    ] = False,
    folder: In = None,
    within: Within = None,
    location: Location = None,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Put the same questions to every document, and get a grid of answers with their quotes."""
    if questions is None and kind is None:
        raise InputError(
            "Give the questions with --questions FILE, or a list such as --as contract"
        )
    typed = _lines_of(questions) if questions else []
    checked_questions(typed, kind)
    if output:
        _check_output(output, overwrite)
    index = open_index(location, folder, model)
    with task_bar("Reviewing") as progress:
        grid = index.review(typed, kind=kind, within=within or None, progress=progress)
    grid = _without(grid, questions, output)
    if output:
        rows = tuple(replace(row, path=short_path(row.path)) for row in grid.rows)
        data = exported(replace(grid, rows=rows), output.suffix[1:].lower())
        with writing_to(output), output.open("wb" if overwrite else "xb") as file:
            file.write(data)
    if as_json:
        show_json(grid)
    else:
        show(*(() if output else _tables(grid)), _tally(grid))
    notify(*grid.notices)
    if output:
        notify(f"Wrote {output}.", style="")


def _lines_of(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"The questions in {path} can't be read: {error.strerror}") from error
    if len(data) > _MAX_FILE_BYTES:
        raise InputError(f"{path} is too large to be a list of questions")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} must be plain text in UTF-8, with a question a line") from error
    return [line for line in text.splitlines() if line.strip()]


def _check_output(output: Path, overwrite: bool) -> None:
    if output.suffix[1:].lower() not in MEDIA_TYPES:
        raise InputError(f"{output} must end in .csv or .xlsx")
    if os.path.isdir(output) or not os.path.isdir(output.parent):
        raise InputError(f"{output} must be a file in a folder that exists")
    if os.path.lexists(output) and not overwrite:
        raise InputError(f"{output} exists already. To replace it, add --overwrite.")


def _without(grid: Review, *paths: Path | None) -> Review:
    """Drop the rows of the review's own files, which may lie among the documents."""
    own = {os.path.realpath(path) for path in paths if path}
    return replace(grid, rows=tuple(row for row in grid.rows if row.path not in own))


def _tables(grid: Review) -> Iterator[RenderableType]:
    """Yield a table for each file, since a terminal has no room for the questions side by side."""
    for row in grid.rows:
        table = Table(show_header=False, show_lines=True, expand=True, border_style="dim")
        table.add_column(ratio=1, overflow="fold")
        table.add_column(ratio=3, overflow="fold")
        for question, cell in zip(grid.questions, row.cells, strict=True):
            table.add_row(safe(question), Group(*_said(cell)))
        yield from (safe(short_path(row.path), "bold cyan"), table, Text())


def _said(cell: ReviewCell) -> Iterator[Text]:
    if cell.state != "found":
        yield Text(WORDING[cell.state], "yellow" if cell.state == "unsure" else "dim")
    elif cell.answer.kind != "excerpt":
        yield safe(_shortened(cell.answer.text or ""), "bold")
    if cell.answer.reason:
        yield safe(cell.answer.reason, "dim")
    if cell.source:
        yield safe(f'"{_shortened(cell.source.quote)}"')
        if spot := citations.spot(cell.source):
            yield spot


def _shortened(text: str) -> str:
    line = textwrap.shorten(text, _SHOWN_CHARS, placeholder="…")
    return text[:_SHOWN_CHARS] + line if line == "…" else line


def _tally(grid: Review) -> str:
    counts = Counter(cell.state for row in grid.rows for cell in row.cells)
    return (
        f"{len(grid.rows):,} file{'s' * (len(grid.rows) != 1)}: {counts['found']:,} found, "
        f"{counts['unsure']:,} unsure, {counts['absent']:,} not in the document."
    )
