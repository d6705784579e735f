"""Output: results on standard output, everything else on standard error, and no text as a command."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text

# Control characters other than tab and newline, overrides of text direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Exit(IntEnum):
    NOT_FOUND = 1
    BAD_INPUT = 2
    FAILED = 3


def safe(text: str, style: str = "") -> Text:
    """Text of the same length that a terminal can only display."""
    return Text(_UNSAFE.sub("\ufffd", text), style)


def short_path(path: str) -> str:
    """A path from the working folder if it lies inside it, and on one line."""
    full = Path(path)
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).replace(
        "\n", "\ufffd"
    )


def show(*lines: RenderableType) -> None:
    """Print results. Lines are wrapped only for a person at a terminal."""
    console = Console(highlight=False, markup=False, emoji=False)
    for line in lines:
        console.print(line, soft_wrap=not console.is_terminal)


def show_json(result: object) -> None:
    print(json.dumps(result, default=dataclasses.asdict, indent=2))


def notify(*messages: str, style: str = "yellow") -> None:
    for message in messages:
        Console(stderr=True).print(safe(message, style), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """A function of (task, done, total) that draws one bar, from its first unfinished call on."""
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    )
    row = bar.add_task("")

    def update(task: str, done: float, total: float) -> None:
        bar.update(row, description=task, completed=done, total=total)
        if done < total:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
