"""CUAD's contracts as files, with the clauses that its lawyers marked."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from qarac.lab.datasets.cases import bare
from qarac.lab.evaluation.bench import Bench, cached_folder

_DEV_ONE_IN = 3
_RUN = 60  # Letters and digits that a quote must share with a clause.


def contracts(bench: Bench) -> list[tuple[Path, dict[str, list[str]]]]:
    """Write a sample of the split's contracts, and return each with its clauses by category."""
    rows = {zlib.crc32(row["file"].encode()): row for row in bench.records("cuad/contracts.jsonl")}
    keys = bench.sampled(
        [key for key in rows if (key % _DEV_ONE_IN == 0) == (bench.split == "dev")]
    )
    folder = cached_folder(
        f"cuad-{bench.split}", {f"c{key:08x}": rows[key]["text"] for key in keys}
    )
    return [(folder / f"c{key:08x}.txt", rows[key]["clauses"]) for key in keys]


def overlaps(quote: str, clauses: Sequence[str]) -> bool:
    """Tell whether a quote has a whole clause, or a long run of one."""
    quoted = bare(quote)
    return any(
        text[at : at + _RUN] in quoted
        for text in filter(None, map(bare, clauses))
        for at in range(0, max(1, len(text) - _RUN), 10)
    )
