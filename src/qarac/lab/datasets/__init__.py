"""`qarac corpora`: from publishers' files or a person's own, to the sets that training reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from qarac.errors import InputError
from qarac.lab.datasets import files
from qarac.lab.datasets.genders import counterfactual
from qarac.lab.datasets.overlap import tested_sentences, without
from qarac.lab.datasets.rows import Row, Rows, all_kinds
from qarac.lab.datasets.sources import SOURCES, maker, own_files

R = TypeVar("R", bound=Row)

FORMAT = 1
ORIGINAL = ("wikiqa", "avicenna", "snli")

_MANIFEST = "corpora.json"


@dataclass(frozen=True)
class Counts:
    """The sizes of one set. `overlapping` counts train rows removed for being in dev or test data."""

    train: int
    dev: int
    overlapping: int


def prepare(data: Path, output: Path, sources: Sequence[str] | None = None) -> dict[str, Counts]:
    """Write `SET.train.jsonl` and `SET.dev.jsonl` for each set, and return the sets' sizes.

    Args:
        data: The folder of the publishers' files or of a person's own.
        output: The folder to write to.
        sources: Names from `SOURCES`. The default is the folder's own files if it has any, and else
            the three corpora of the specification.
    """
    if not data.exists():
        raise InputError(f"There is no folder at {data}")
    sources = sources or (["own"] if own_files(data) else ORIGINAL)
    if unknown := [name for name in sources if name not in SOURCES]:
        raise InputError(f"There is no source {unknown[0]!r}. Choose from: {', '.join(SOURCES)}")
    rows = (row for name in sources for row in SOURCES[name](data))
    return write(rows, output, sources, tested_sentences(data))


def write(rows: Rows, output: Path, sources: Sequence[str], tested: set[str]) -> dict[str, Counts]:
    sets: dict[str, dict[str, dict[Row, None]]] = defaultdict(lambda: {"train": {}, "dev": {}})
    for split, row in rows:
        sets[row.corpus][split][row] = None
    output.mkdir(parents=True, exist_ok=True)
    counts = {}
    for corpus, splits in sets.items():
        train = [
            kept
            for row in splits["train"]
            if row not in splits["dev"] and (kept := without(row, tested))
        ]
        _save(output, corpus, "train", train)
        _save(output, corpus, "dev", splits["dev"])
        counts[corpus] = Counts(len(train), len(splits["dev"]), len(splits["train"]) - len(train))
    manifest = {"format": FORMAT, "sources": sources, "counts": counts}
    (output / _MANIFEST).write_text(json.dumps(manifest, default=asdict, indent=2), "utf-8")
    return counts


def with_counterfactuals(folder: Path, output: Path) -> Path:
    """Copy prepared sets, adding each train row again with its genders swapped."""
    output.mkdir(parents=True, exist_ok=True)
    for kind in filter(lambda kind: has(folder, kind.corpus), all_kinds()):
        train = load(folder, kind, "train")
        both = dict.fromkeys(copy for row in train for copy in (row, counterfactual(row)) if copy)
        _save(output, kind.corpus, "train", both)
        _save(output, kind.corpus, "dev", load(folder, kind, "dev"))
    return output


def is_prepared(folder: Path) -> bool:
    return (folder / _MANIFEST).is_file()


def has(folder: Path, corpus: str) -> bool:
    return (folder / f"{corpus}.train.jsonl").is_file()


def load(folder: Path, kind: type[R], split: str) -> list[R]:
    path = folder / f"{kind.corpus}.{split}.jsonl"
    found = files.rows(path, maker(kind), encoding="utf-8") if path.is_file() else []
    if not found:
        raise InputError(
            f"The {kind.corpus} set in {folder} has no {split} rows. "
            "Every set needs rows, enough for one in twelve to be kept for dev."
        )
    return found


def _save(folder: Path, corpus: str, split: str, rows: Iterable[Row]) -> None:
    lines = (json.dumps(asdict(row)) + "\n" for row in rows)
    (folder / f"{corpus}.{split}.jsonl").write_text("".join(lines), "utf-8")
