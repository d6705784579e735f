"""Names for the plain types that many packages pass around."""

import os
from collections.abc import Callable

StrPath = str | os.PathLike[str]

Span = tuple[int, int]
"""The start and end of a stretch of text."""

Progress = Callable[[float, float], None]
"""Called now and then with the work done so far and the total."""

TaskProgress = Callable[[str, float, float], None]
"""Called now and then with the name of the current task, the work done so far and the total."""
