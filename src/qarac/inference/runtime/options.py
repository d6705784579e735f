"""How models run: the choices that apply to all of them."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from qarac.errors import InputError


def cache_folder() -> Path:
    """Return the folder where qarac keeps what it can make again."""
    return Path(os.environ.get("QARAC_CACHE") or platformdirs.user_cache_dir("qarac"))


def _threads() -> int:
    if chosen := os.environ.get("QARAC_THREADS"):
        if not chosen.isdecimal():
            raise InputError(f"QARAC_THREADS must be a whole number, not {chosen!r}")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, kw_only=True)
class Runtime:
    """How to run the models. Each default can be set in the environment.

    Attributes:
        backend: "int8" or "fp32" on the CPU, or "cuda" (`QARAC_BACKEND`).
        threads: How many cores to use; all of them by default (`QARAC_THREADS`).
    """

    backend: str = field(default_factory=lambda: os.environ.get("QARAC_BACKEND") or "int8")
    threads: int = field(default_factory=_threads)

    def __post_init__(self) -> None:
        if self.backend not in ("int8", "fp32", "cuda"):
            raise InputError(f"The backend must be int8, fp32 or cuda, not {self.backend!r}")
        if self.threads < 1:
            raise InputError("At least one thread is needed")
