"""The failures of a store that a caller may want to tell from others."""

from qarac.errors import QaracError


class BusyError(QaracError):
    """Another process holds the writer's lock, so the same call may succeed later."""

    def __init__(self, location: object) -> None:
        super().__init__(f"Another process is writing to the index at {location}")
