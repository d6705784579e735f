"""The folder of an unfinished adaptation, inside the index's own."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from qarac.inference.encoder.model import Model
from qarac.lab.training.adaptation.questions import Written
from qarac.lab.training.adaptation.snapshot import Snapshot


class Workplace:
    """The saved work of one adaptation. Work done for another encoder or other passages is deleted."""

    def __init__(self, index: Path, model: Model, snapshot: Snapshot) -> None:
        key = hashlib.sha256(json.dumps([model.identity, *snapshot.texts]).encode()).hexdigest()
        self.path = index / f"adapting-{key[:12]}"
        for stale in set(index.glob("adapting-*")) - {self.path}:
            shutil.rmtree(stale)

    def planned(self, name: str, decide: Callable[[], float]) -> float:
        """Return a number of the plan, which is decided once and then kept when the run resumes."""
        if not (self.path / f"{name}.json").exists():
            self._save(f"{name}.json", decide())
        return float(json.loads((self.path / f"{name}.json").read_bytes()))

    def questions(self) -> tuple[int, float, list[Written]]:
        """Return the number of sentences tried so far, the seconds spent, and the questions written."""
        batches = [json.loads(path.read_bytes()) for path in sorted(self.path.glob("questions-*"))]
        return (
            sum(tried for tried, _, _ in batches),
            sum(seconds for _, seconds, _ in batches),
            [Written(*row) for _, _, rows in batches for row in rows],
        )

    def add_questions(self, tried: int, seconds: float, written: Sequence[Written]) -> None:
        number = len(list(self.path.glob("questions-*")))
        self._save(f"questions-{number:06}.json", [tried, seconds, written])

    def clear(self) -> None:
        shutil.rmtree(self.path)

    def _save(self, name: str, value: object) -> None:
        self.path.mkdir(exist_ok=True)
        (draft := self.path / "draft").write_text(json.dumps(value), encoding="utf-8")
        draft.replace(self.path / name)
