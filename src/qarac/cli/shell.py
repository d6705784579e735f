"""Does for Windows' shells what others do themselves: expands `~` and wildcards, and pipes UTF-8.

Typer would expand every argument there, even a question or the pattern of `--exclude`.
"""

import glob
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path


def arguments() -> list[str]:
    """Return the command's arguments, with the home folder in place of a leading `~/`."""
    home = ("~/", f"~{os.sep}")
    return [str(Path.home()) + word[1:] if word.startswith(home) else word for word in sys.argv[1:]]


def with_wildcards(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command expand `*` and `?` in each of its lists of paths."""

    @wraps(command)
    def expanding(**values: object) -> None:
        for name, value in values.items():
            if isinstance(value, list) and all(isinstance(item, Path) for item in value):
                values[name] = [match for path in value for match in _matches(path)]
        command(**values)

    return expanding


def _matches(path: Path) -> list[Path]:
    """Return what a path stands for. Brackets are no wildcard, since names often have them."""
    if os.path.exists(path):
        return [path]
    found = glob.glob(str(path).replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return sorted(map(Path, found)) or [path]


def pipe_in_utf8() -> None:
    """Read and write pipes and files in UTF-8. A terminal keeps its own encoding."""
    for stream, encoding in (sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")
