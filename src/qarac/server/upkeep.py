"""Keeps an index up to date in a background thread, while the server answers questions."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from qarac.errors import InputError, QaracError, in_words
from qarac.index import Index
from qarac.packs.archive import is_pack
from qarac.results import Status
from qarac.server.activity import Activity
from qarac.server.downloads import fetch
from qarac.server.uploads import UNFINISHED
from qarac.store.errors import BusyError

_TICK_MS = 500
_RETRY_SECONDS = 2

_log = logging.getLogger(__name__)


class Upkeep:
    """The background work of a server.

    Args:
        folder: A folder to index first. Without it, the index must exist.
        watch: Whether to keep following edits in all the indexed folders.
        models: Hub models to download meanwhile, if the cache lacks them.

    Attributes:
        folder: The folder's full path.
        ready: An event that is set once the first update has stored its text.
    """

    def __init__(
        self,
        index: Index,
        folder: Path | None = None,
        *,
        watch: bool = False,
        models: Sequence[str] = (),
    ) -> None:
        if folder is None:
            location = index.status().location
            if watch and is_pack(Path(location)):
                raise InputError(f"{location} is a pack, which has no folders to watch")
        elif not folder.expanduser().exists():
            raise InputError(f"There is no file or folder at {folder}")
        self.index, self.ready = index, Event()
        self.folder = folder.expanduser().resolve() if folder else None
        self.activity = Activity(indexing=bool(folder) or watch, watching=watch)
        self._models = models
        self._seen: Status | None = None
        self._is_held_up = False
        self._has_new_text = Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        if self._models:  # A download can't be interrupted, so nothing waits for its thread.
            Thread(target=fetch, args=(self._models, self.activity), daemon=True).start()
        threads = [Thread(target=work, daemon=True) for work in (self._run, self._encode)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self.activity.stopping.set()
            self._has_new_text.set()
            for thread in threads:
                thread.join()

    def _run(self) -> None:
        try:
            if self.activity.indexing:
                self._catch_up()
        finally:
            self.activity.indexing = False
            self.ready.set()
            self._has_new_text.set()
        if "downloading" not in self.activity.tasks:  # Watching must not wait for the models.
            with suppress(Exception):  # A real question reports errors.
                self.index.ask("Which models does a question load?", infer=False)
        while (self.activity.watching or self._is_held_up) and not self.activity.stopping.is_set():
            if self.folder and not self.activity.updates:  # There may be no index to follow yet.
                self._catch_up()
            else:
                with self._reported():
                    self._follow()
            if self.activity.problem:
                self.activity.stopping.wait(_RETRY_SECONDS)

    def _encode(self) -> None:
        """Encode what updates have deferred. It has its own thread, so that it never holds them up."""
        while not self.activity.stopping.is_set() and self._has_new_text.wait():
            self._has_new_text.clear()
            with self._reported():
                if (self._seen or not self.folder) and self.index.status().unencoded:
                    with self.activity.doing("encoding") as progress:
                        self.index.finish(progress=progress)
                        self.activity.updates += 1

    def _catch_up(self) -> None:
        with self._reported():
            if self.folder:
                self._update([self.folder])
            elif present := _inodes([Path(root) for root in self.index.status().folders]):
                self._update(list(present))

    def _follow(self) -> None:
        """Update the index as files change. Return if the watcher must be restarted, or an update fails."""
        status = self.index.status()
        roots = [Path(folder) for folder in status.folders]
        present = _inodes(roots)
        batches = watchfiles.watch(
            *present,
            watch_filter=lambda _, path: (
                not (
                    Path(path).is_relative_to(status.location)
                    or Path(path).name.startswith(UNFINISHED)
                )
            ),
            stop_event=self.activity.stopping,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, has_changes in enumerate(self._changed(batches)):
            # An editor saves a watched file by replacing it, and a drive may come or go.
            if _inodes(roots) != present:
                return
            if present and (has_changes or number == 0):  # The first pass catches unwatched edits.
                if self.index.status().folders != status.folders:  # Another process changed them.
                    return
                self._update(list(present))
                if self.activity.problem:
                    return

    def _changed(self, batches: Iterator[Collection[object]]) -> Iterator[bool]:
        """Tell whether each batch has changes. A name that isn't UTF-8 ends the watcher, and counts."""
        try:
            yield from map(bool, batches)
        except (UnicodeEncodeError, WatchfilesRustInternalError) as error:
            if not isinstance(error, UnicodeEncodeError) and "decode path" not in str(error):
                raise
            if not self.activity.stopping.wait(_RETRY_SECONDS):
                yield True

    def _update(self, paths: Sequence[Path]) -> None:
        with self._reported(), self.activity.doing("indexing") as progress:
            report = self.index.add(*paths, defer=True, progress=progress)
            self._has_new_text.set()
            state = replace(self.index.status(), complete=True, unencoded=0)
            seen, self._seen = self._seen, state
            self.activity.problem, self._is_held_up = None, False
            if report.added or report.changed or report.renamed or self._seen != seen:
                self.activity.updates += 1

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Nobody else would see it, and the thread must go on.
            problem = in_words(error) if isinstance(error, QaracError | OSError) else repr(error)
            if self.activity.stopping.is_set():
                return
            if problem != self.activity.problem:
                _log.warning("The index can't be brought up to date: %s", problem)
            self.activity.problem, self._is_held_up = problem, isinstance(error, BusyError)


def _inodes(paths: Sequence[Path]) -> dict[Path, int]:
    return {path: path.stat().st_ino for path in paths if path.exists()}
