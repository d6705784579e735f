"""The `mine` command."""

import dataclasses
import json
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import qarac
from qarac.cli import citations
from qarac.cli.options import ModelName
from qarac.cli.terminal import Exit, notify, show_json, task_bar
from qarac.errors import writing_to
from qarac.mining.mine import THRESHOLD
from qarac.text.display import as_cell

_COLUMNS = ("score", "first", "second", "first_place", "second_place")


def mine(
    first: Annotated[Path, Argument(help="A file or folder.")],
    second: Annotated[Path, Argument(help="A file or folder in another language.")],
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write here: JSON Lines if it ends in .jsonl, and else TSV."),
    ] = None,
    min_score: Annotated[
        float, Option(help="The score that a pair needs. Lower finds more, with more errors.")
    ] = THRESHOLD,
    model: ModelName = None,
    as_json: Annotated[bool, Option("--json", help="Print the pairs as a JSON list.")] = False,
) -> None:
    """Find pairs of sentences that translate each other in two collections, best first."""
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise qarac.InputError(f"{output} must be a file in a folder that exists")
    if output and output.resolve() in (first.resolve(), second.resolve()):
        raise qarac.InputError(f"{output} is one of the inputs")
    with task_bar("Encoding") as progress:
        found = qarac.mine(first, second, min_score=min_score, model=model, progress=progress)
        best = next(found, None)
    pairs: Iterable[qarac.Translation] = chain([best] if best else [], found)
    if as_json:
        show_json(pairs := list(pairs))
    if output:
        with writing_to(output), output.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines((_jsonl if output.suffix.lower() == ".jsonl" else _tsv)(pairs))
        notify(f"Wrote {output}.", style="")
    elif not as_json:
        sys.stdout.writelines(_tsv(pairs))
    if best is None:
        notify("No translations found.")
        raise typer.Exit(Exit.NOT_FOUND)


def _jsonl(pairs: Iterable[qarac.Translation]) -> Iterator[str]:
    return (json.dumps(dataclasses.asdict(pair), ensure_ascii=False) + "\n" for pair in pairs)


def _tsv(pairs: Iterable[qarac.Translation]) -> Iterator[str]:
    yield "\t".join(_COLUMNS) + "\n"
    for pair in pairs:
        sources = pair.first, pair.second
        texts = [source.quote for source in sources] + [citations.place(at).plain for at in sources]
        yield "\t".join([f"{pair.score:.4f}", *map(_cell, texts)]) + "\n"


def _cell(text: str) -> str:
    """Format a TSV cell on one line, so that a spreadsheet never takes it for a formula or open quote."""
    line = as_cell(text)
    return '"' + line.replace('"', '""') + '"' if line.startswith('"') else line
