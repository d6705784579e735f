"""Frames that stay loaded between questions."""

import threading

from qarac.store.protocol import Store
from qarac.store.records import Outline
from qarac.tables.cells.frame import Frame

_MAX_CHARACTERS = 20_000_000  # Of the tables' text. The latest stays whatever its size.
_MAX_FRAMES = 64


class FrameCache:
    """A least-recently-used cache. An outline names its document by content, so no frame goes stale."""

    def __init__(self) -> None:
        self._frames: dict[Outline, Frame] = {}
        self._lock = threading.Lock()

    def frame(self, store: Store, outline: Outline) -> Frame:
        with self._lock:
            frames = self._frames
            frames[outline] = frame = frames.pop(outline, None) or Frame(store.table(outline))
            while len(frames) > _MAX_FRAMES or (
                len(frames) > 1 and sum(held.end - held.start for held in frames) > _MAX_CHARACTERS
            ):
                del frames[next(iter(frames))]
            return frame
