"""Frames that stay loaded between questions."""

import threading

from qarac.store.protocol import Store
from qarac.store.records import Outline
from qarac.tables.cells.frame import Frame
from qarac.tables.cells.joining import Join, join

_MAX_CHARACTERS = 20_000_000  # Of the tables' text. The latest stays whatever its size.
_MAX_FRAMES = 64


class FrameCache:
    """A least-recently-used cache. An outline names its document by content, so no frame goes stale."""

    def __init__(self) -> None:
        self._frames: dict[Outline, Frame] = {}
        self._joins: dict[tuple[Outline, Outline], Join | None] = {}
        self._lock = threading.Lock()

    def joined(self, store: Store, outline: Outline, other: Outline) -> Join | None:
        """Return a table joined to another, if it refers to that one's rows."""
        if (key := (outline, other)) not in self._joins:
            if len(self._joins) >= _MAX_FRAMES:
                self._joins = {}
            self._joins[key] = join(
                self.frame(store, outline).table, self.frame(store, other).table
            )
        return self._joins.get(key)

    def frame(self, store: Store, outline: Outline) -> Frame:
        with self._lock:
            frames = self._frames
            frames[outline] = frame = frames.pop(outline, None) or Frame(store.table(outline))
            while len(frames) > _MAX_FRAMES or (
                len(frames) > 1 and sum(held.end - held.start for held in frames) > _MAX_CHARACTERS
            ):
                del frames[next(iter(frames))]
            return frame
