"""The folder of a training run: its checkpoint, its curves and the model. Nothing in it is a pickle."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save, save_file
from torch import nn

from qarac.errors import InputError
from qarac.inference.runtime.tensors import SCALE
from qarac.inference.runtime.trained import FORMAT, MANIFEST, TENSORS
from qarac.lab.modules.base import trained_tensors
from qarac.lab.training.recipe import Recipe

_MAX_UNQUANTISED_ROWS = 8  # So small a matrix is an output layer or marks, and keeps its precision.


@dataclass(frozen=True)
class Scores:
    """The mean of each loss and score: on the steps since the last report, and on dev data."""

    step: int
    train: dict[str, float]
    dev: dict[str, float]


class RunFolder:
    def __init__(self, path: Path, recipe: Recipe) -> None:
        self.path = path
        self._recipe = recipe
        self._checkpoint = path / "checkpoint.safetensors"

    def is_finished(self) -> bool:
        """Whether the folder holds the model of this very recipe."""
        manifest = self.path / MANIFEST
        if not manifest.exists():
            return False
        saved = json.loads(manifest.read_bytes())
        return Recipe(task=saved["task"], model=saved["model"], **saved["training"]) == self._recipe

    def refuse_if_finished(self) -> None:
        if (self.path / MANIFEST).exists() and not self._checkpoint.exists():
            raise self._occupied("already holds a trained model")

    def resume(self, module: nn.Module, optimizer: torch.optim.Optimizer) -> list[Scores]:
        """Restore the last checkpoint, if there is one, and return the history up to it."""
        self.refuse_if_finished()
        if not self._checkpoint.exists():
            return []
        try:
            with safe_open(self._checkpoint, "pt") as saved:
                if Recipe(**json.loads(saved.metadata()["recipe"])) != self._recipe:
                    raise self._occupied("holds a run of another recipe")
                names = set(saved.keys())
                for name, parameter in trained_tensors(module).items():
                    parameter.data.copy_(saved.get_tensor(name))
                    # A view would keep the file mapped, and Windows then refuses to replace it.
                    optimizer.state[parameter] = {
                        kind: saved.get_tensor(f"{name}:{kind}").to(parameter.device, copy=True)
                        for kind in ("step", "exp_avg", "exp_avg_sq")
                        if f"{name}:{kind}" in names  # A part that no loss uses has no moments.
                    }
                return [Scores(**entry) for entry in json.loads(saved.metadata()["history"])]
        except SafetensorError as error:
            raise InputError(f"{self._checkpoint} can't be read: {error}") from error

    def save_checkpoint(
        self, module: nn.Module, optimizer: torch.optim.Optimizer, history: list[Scores]
    ) -> None:
        tensors = {}
        for name, parameter in trained_tensors(module).items():
            tensors[name] = parameter.data
            for kind, value in optimizer.state[parameter].items():
                tensors[f"{name}:{kind}"] = value
        entries = json.dumps(history, default=asdict, indent=1)
        recipe = json.dumps(asdict(self._recipe))
        metadata = {"format": str(FORMAT), "recipe": recipe, "history": entries}
        self._replace(self._checkpoint.name, lambda path: save_file(tensors, path, metadata))
        self._replace("history.json", lambda path: path.write_text(entries, "utf-8"))
        self._replace("curves.png", lambda path: _plot(history, path))

    def save_model(self, module: nn.Module) -> None:
        """Write the model as the runtime loads it, and delete the checkpoint."""
        tensors = {}
        for name, parameter in trained_tensors(module).items():
            values = parameter.data.half()
            is_large = values.ndim == 2 and len(values) > _MAX_UNQUANTISED_ROWS
            if is_large and name.startswith(tuple(self._recipe.int8)):
                scale = values.float().abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
                tensors[name + SCALE], values = scale, (values / scale).round().to(torch.int8)
            tensors[name] = values
        recipe = asdict(self._recipe)
        task, model, _ = (recipe.pop(name) for name in ("task", "model", "then"))
        manifest = {"format": FORMAT, "task": task, "model": model, "training": recipe}
        self._replace(TENSORS, lambda path: path.write_bytes(save(tensors)))
        text = json.dumps(manifest, indent=2) + "\n"
        self._replace(MANIFEST, lambda path: path.write_text(text, "utf-8"))
        self._checkpoint.unlink(missing_ok=True)  # A run that was stopped early may have none.

    def _occupied(self, reason: str) -> InputError:
        return InputError(f"{self.path} {reason}. Choose another output folder.")

    def _replace(self, name: str, write: Callable[[Path], object]) -> None:
        """Write a file atomically, so that a killed run leaves either the old one or the new one."""
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.path / f"draft-{name}"
        write(draft)
        draft.replace(self.path / name)


def _plot(history: list[Scores], path: Path) -> None:
    from matplotlib.figure import Figure

    names = list(history[-1].dev)
    rows = -(-len(names) // 4)
    figure = Figure(figsize=(12, 2.6 * rows), layout="constrained")
    for number, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, 4, number, title=name.replace("_", " "), xlabel="step")
        for split in ("train", "dev"):
            curve = {entry.step: getattr(entry, split) for entry in history}
            points = [(step, scores[name]) for step, scores in curve.items() if scores]
            axes.plot(*zip(*points, strict=True), marker=".", label=split)
    figure.axes[0].legend()
    figure.savefig(path, dpi=80)
