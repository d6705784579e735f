"""Prints results on standard output and all else on standard error, with control characters removed."""

import dataclasses
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text

from qarac.text.display import printable


class Exit(IntEnum):
    NOT_FOUND = 1
    BAD_INPUT = 2
    FAILED = 3


def safe(text: str, style: str = "") -> Text:
    """Return styled text of the same length, with anything that could control a terminal replaced."""
    return Text(printable(text), style)


def short_path(path: str) -> str:
    """Return a path on one line, relative to the working folder if it lies inside it."""
    full = Path(path)
    short = full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full
    return str(short).replace("\n", "\ufffd")


def show(*lines: RenderableType) -> None:
    """Print results. Lines are wrapped only for a person at a terminal."""
    console = Console(highlight=False, markup=False, emoji=False)
    for line in lines:
        console.print(line, soft_wrap=not console.is_terminal)


def show_json(result: object) -> None:
    print(json.dumps(result, default=dataclasses.asdict, indent=2))


def show_either(as_json: bool, result: object, *lines: RenderableType) -> None:
    """Print `result` as JSON, or else the `lines` that describe it."""
    show_json(result) if as_json else show(*lines)


def notify(*messages: str, style: str = "yellow") -> None:
    for message in messages:
        Console(stderr=True).print(safe(message, style), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """Yield a function of (task, done, total) that draws a bar, once it reports unfinished work."""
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


@contextmanager
def task_bar(task: str) -> Iterator[Callable[[float, float], None]]:
    """Yield a function of (done, total) that draws the progress bar of a single task."""
    with progress_bar() as progress:
        yield lambda done, total: progress(task, done, total)
