"""What the benchmarks share. Import it before any peer, so that none of them reports usage."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import qarac
from qarac.lab.evaluation.bench import Bench

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

T = TypeVar("T")
THREADS = qarac.Runtime().threads


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("QARAC_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data)
    parser.add_argument("--sample", type=int, help="use only this many items")
    return parser


def bench(options: argparse.Namespace) -> Bench:
    return Bench(data=options.data, sample=options.sample)


def timed(work: Callable[..., T], *inputs: object) -> tuple[T, float]:
    start = time.perf_counter()
    return work(*inputs), time.perf_counter() - start


def process_seconds(*arguments: str) -> float:
    """Time a new Python process, with cached models. It runs offline, to skip hub checks."""
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": str(THREADS)}
    run = partial(subprocess.run, env=environment, capture_output=True, check=False)
    done, seconds = timed(run, [sys.executable, *arguments])
    if not done.stdout:
        raise RuntimeError(done.stderr.decode())
    return seconds


def report(**figures: object) -> None:
    rounded = {
        name: round(value, 3) if isinstance(value, float) else value
        for name, value in figures.items()
    }
    print(json.dumps(rounded), flush=True)
