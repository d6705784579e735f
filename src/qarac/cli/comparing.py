"""The `compare` command."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text
from typer import Argument, Option

from qarac import Change, InputError, Source
from qarac.cli import citations
from qarac.cli.options import Json
from qarac.cli.terminal import Exit, notify, safe, show, show_json, task_bar
from qarac.comparing.files import review
from qarac.comparing.redline import redline, tally
from qarac.errors import writing_to

_CONTEXT_CHARS = 100  # How much is shown on each side of the words that differ.
_MAX_MARKED_CHARS = 600


def compare(
    old: Annotated[Path, Argument(help="The earlier edition: a file or a folder.")],
    new: Annotated[Path, Argument(help="The later edition.")],
    material: Annotated[bool, Option("--material", help="List only the material changes.")] = False,
    output: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write the whole text as a redline.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the output file if it exists.")
    ] = False,
    fail: Annotated[
        bool, Option("--fail", help="Exit with status 1 if any change is listed.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List what changed between two editions of a file or folder, the material changes first."""
    old, new = (Path(os.path.realpath(path)) for path in (old, new))
    if output:
        _check_output(output, (old, new), overwrite)
    with task_bar("Comparing") as progress:
        found = review(old, new, progress)
    changes = found.changes
    listed = [change for change in changes if change.material or not material]
    if output:
        page = redline(found, old, new)
        with writing_to(output), output.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.write(page)
    if as_json:
        show_json(listed)
    else:
        show(*_lines(() if output else listed), tally(changes))
    notify(*changes.notices)
    if output:
        notify(f"Wrote {output}.", style="")
    if fail and listed:
        raise typer.Exit(Exit.NOT_FOUND)


def _check_output(output: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A redline is an HTML file, so {output} must end in .html")
    if os.path.isdir(output) or not os.path.isdir(output.parent):
        raise InputError(f"{output} must be a file in a folder that exists")
    if any(Path(os.path.realpath(output)).is_relative_to(path) for path in inputs):
        raise InputError(f"{output} is one of the inputs, or is inside one")
    if os.path.lexists(output) and not overwrite:
        raise InputError(f"{output} exists already. To replace it, add --overwrite.")


def _lines(changes: Sequence[Change]) -> list[Text]:
    lines = []
    for number, change in enumerate(changes, 1):
        if number == 1 or change.material != changes[number - 2].material:
            lines += [
                Text("Material changes" if change.material else "Other changes", "bold"),
                Text(),
            ]
        lines.append(safe(f"{number}. {change.reason}", "bold"))
        is_edited = change.kind != "moved" or any(
            one and one.marks for one in (change.old, change.new)
        )
        for sign, style, source in (("-", "red", change.old), ("+", "green", change.new)):
            if source and (is_edited or sign == "-"):
                is_whole = change.old is None or change.new is None
                lines.append(
                    Text(f"{sign if is_edited else ' '} ", style) + _quote(source, style, is_whole)
                )
            if source:
                lines.append(Text("  ") + citations.place(source))
        lines.append(Text())
    return lines


def _quote(source: Source, style: str, is_whole: bool) -> Text:
    """Format a quote on one line, with its marked words in brackets and long stretches cut short."""
    if is_whole:
        return safe(_shortened(source.quote, _MAX_MARKED_CHARS // 2, _CONTEXT_CHARS), style)
    text, done = Text(), 0
    for start, end in source.marks:
        text += safe(
            _shortened(source.quote[done:start], _CONTEXT_CHARS * bool(done), _CONTEXT_CHARS)
        )
        words = _shortened(source.quote[start:end], _MAX_MARKED_CHARS, _CONTEXT_CHARS)
        text += safe(f"[{words}]", f"bold {style}")
        done = end
    return text + safe(_shortened(source.quote[done:], _CONTEXT_CHARS * (1 if done else 3), 0))


def _shortened(text: str, head: int, tail: int) -> str:
    """Put text on one line. If it is long, keep about `head` characters and the last `tail`."""
    line = re.sub(r"\s+", " ", text)
    if len(line) <= head + tail + _CONTEXT_CHARS // 2:
        return line
    start = f"{line[:head].rsplit(' ', 1)[0]} " if head else ""
    end = f" {line[-tail:].split(' ', 1)[-1]}" if tail else ""
    return f"{start}…{end}"
