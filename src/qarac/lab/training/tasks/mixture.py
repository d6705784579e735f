"""A set whose rows come from several origins, in the numbers that a recipe's `[batch]` gives."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from qarac.errors import InputError
from qarac.lab import datasets
from qarac.lab.datasets.rows import Claim, Premises, Ranked, Read, TableQuestion
from qarac.lab.training.tasks.protocol import Draw

R = TypeVar("R", Claim, Premises, Ranked, Read, TableQuestion)


class Mixture(Generic[R]):
    def __init__(
        self,
        folder: Path,
        kind: type[R],
        sizes: Mapping[str, int],
        keep: Callable[[R], bool] = lambda row: True,
    ) -> None:
        self._sizes = sizes
        self._rows: dict[tuple[str, str], list[R]] = defaultdict(list)
        for split in ("train", "dev"):
            for row in filter(keep, datasets.load(folder, kind, split)):
                self._rows[split, row.origin].append(row)
        origins = sorted({origin for split, origin in self._rows if split == "train"})
        for origin, size in sizes.items():
            if origin not in origins or not isinstance(size, int) or size < 0:
                raise InputError(f"[batch] must give numbers of rows from: {', '.join(origins)}")

    def drawn(self, draw: Draw, length: Callable[[R], int] | None = None) -> list[R]:
        """Draw a batch. With `length`, the rows of each origin are of similar length."""
        return [
            row
            for origin, size in self._sizes.items()
            if size and (rows := self._rows[draw.split, origin])
            for row in (draw.similar_rows(rows, size, length) if length else draw.rows(rows, size))
        ]
