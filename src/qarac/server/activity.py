"""Tracks the progress of the server's long tasks, and stops them when it shuts down."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

from qarac.aliases import Progress
from qarac.errors import QaracError

_ADVICE = re.compile(r"(?P<cause>.*)\. (?P<advice>[^.]*qarac index.*)", re.DOTALL)


@dataclass
class Activity:
    """The state of the server's long tasks, which all its threads share.

    Attributes:
        tasks: The fraction done of each running task, such as "indexing", "encoding" or "downloading".
        updates: Goes up whenever an update has changed the index.
        problem: Why the last update failed, if it did.
        indexing: True from start-up until the first update is over.
        watching: Whether the server follows edits.
    """

    tasks: dict[str, float] = field(default_factory=dict)
    updates: int = 0
    problem: str | None = None
    indexing: bool = False
    watching: bool = False
    stopping: Event = field(default_factory=Event)

    @contextmanager
    def doing(self, task: str, cancelled: Event | None = None) -> Iterator[Progress]:
        """Track a task. Its next report of progress raises once it is `cancelled`, or the server stops."""

        def progress(done: float, total: float) -> None:
            if self.stopping.is_set():
                raise QaracError("The server is stopping")
            if cancelled and cancelled.is_set():
                raise QaracError("The request was cancelled")
            self.tasks[task] = done / total if total else 0.0

        try:
            progress(0, 1)
            yield progress
        finally:
            self.tasks.pop(task, None)

    def advised(self, message: str) -> str:
        """Replace a message's closing advice to run `qarac index`, if the server does that itself."""
        is_at_work = self.indexing or not self.tasks.keys().isdisjoint({"indexing", "encoding"})
        if not (is_at_work or self.watching) or not (parts := _ADVICE.fullmatch(message)):
            return message
        cause, advice = parts.groups()
        if self.problem:
            return f"{cause}. Indexing failed: {self.problem}"
        if self.indexing and advice.endswith("FOLDER"):  # The index is not even created yet.
            return "Still indexing. Try again shortly."
        return f"{cause}." if not is_at_work and "FOLDER" in advice else f"Still indexing. {cause}."
