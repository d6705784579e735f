"""Tracks the progress of the server's long tasks, and stops them when it shuts down."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

from qarac.aliases import Progress
from qarac.errors import QaracError


@dataclass
class Activity:
    """The state of the server's long tasks, which all its threads share.

    Attributes:
        tasks: The fraction done of each running task: "indexing", "comparing" or "checking".
        updates: Goes up whenever the index has been brought up to date.
        problem: Why the last update failed, if it did.
    """

    tasks: dict[str, float] = field(default_factory=dict)
    updates: int = 0
    problem: str | None = None
    stopping: Event = field(default_factory=Event)

    @contextmanager
    def doing(self, task: str) -> Iterator[Progress]:
        """Track a task. If the server is stopping, the task's next report of progress raises an error."""

        def progress(done: float, total: float) -> None:
            if self.stopping.is_set():
                raise QaracError("The server is stopping")
            self.tasks[task] = done / total if total else 0.0

        try:
            progress(0, 1)
            yield progress
        finally:
            self.tasks.pop(task, None)
