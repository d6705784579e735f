"""Keeps an index up to date in a background thread, while the server answers questions."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import watchfiles

from qarac.errors import InputError, QaracError
from qarac.index import Index
from qarac.packs.archive import is_pack
from qarac.server.activity import Activity

_TICK_MS = 500
_RETRY_SECONDS = 2

_log = logging.getLogger(__name__)


class Upkeep:
    """The background work of a server.

    Args:
        folder: A folder to index first. Without it, the index must exist.
        watch: Whether to keep following edits in all the indexed folders.

    Attributes:
        ready: An event that is set once the first update is over.
    """

    def __init__(self, index: Index, folder: Path | None = None, *, watch: bool = False) -> None:
        if folder is None:
            location = index.status().location
            if watch and is_pack(Path(location)):
                raise InputError(f"{location} is a pack, which has no folders to watch")
        elif not folder.expanduser().exists():
            raise InputError(f"There is no file or folder at {folder}")
        self.index, self.activity, self.ready = index, Activity(), Event()
        self._folder, self._watch = folder, watch

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = Thread(target=self._run, name="upkeep", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.activity.stopping.set()
            thread.join()

    def _run(self) -> None:
        if self._folder:
            self._update([self._folder])
        self.ready.set()
        with suppress(
            QaracError, OSError
        ):  # This only loads the models. A real question reports errors.
            self.index.ask("Which models does a question load?", infer=False)
        while self._watch and not self.activity.stopping.is_set():
            with self._reported():
                self._follow()
            if self.activity.problem:
                self.activity.stopping.wait(_RETRY_SECONDS)

    def _follow(self) -> None:
        """Update the index as files change. Return if the watcher must be restarted, or an update fails."""
        status = self.index.status()
        roots = [Path(folder) for folder in status.folders]
        present = _inodes(roots)
        batches = watchfiles.watch(
            *present,
            watch_filter=lambda _, path: not Path(path).is_relative_to(status.location),
            stop_event=self.activity.stopping,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(batches):
            # An editor saves a watched file by replacing it, and a drive may come or go.
            if _inodes(roots) != present:
                return
            if present and (changes or number == 0):  # The first pass catches unwatched edits.
                if self.index.status().folders != status.folders:  # Another process changed them.
                    return
                self._update(list(present))
                if self.activity.problem:
                    return

    def _update(self, paths: Sequence[Path]) -> None:
        with self._reported(), self.activity.doing("indexing") as progress:
            self.index.add(*paths, progress=progress)
            self.activity.problem = None
            self.activity.updates += 1

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (QaracError, OSError) as error:
            if str(error) != self.activity.problem and not self.activity.stopping.is_set():
                _log.warning("The index can't be brought up to date: %s", error)
            self.activity.problem = str(error)


def _inodes(paths: Sequence[Path]) -> dict[Path, int]:
    return {path: path.stat().st_ino for path in paths if path.exists()}
