"""Frames that stay loaded between questions."""

import threading

from qarac.store.protocol import Store
from qarac.store.records import Outline
from qarac.tables.cells.frame import Frame

_MOST_CHARACTERS = 20_000_000  # Of the tables' text. The latest stays whatever its size.
_MOST_FRAMES = 64


class FrameCache:
    """An outline names its document by content, so a frame is never out of date."""

    def __init__(self) -> None:
        self._frames: dict[Outline, Frame] = {}
        self._lock = threading.Lock()

    def frame(self, store: Store, outline: Outline) -> Frame:
        with self._lock:
            frames = self._frames
            frames[outline] = frame = frames.pop(outline, None) or Frame(store.table(outline))
            while len(frames) > _MOST_FRAMES or (
                len(frames) > 1 and sum(held.end - held.start for held in frames) > _MOST_CHARACTERS
            ):
                del frames[next(iter(frames))]
            return frame
