"""`qarac train`: from a recipe and data to a model's folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from accelerate import Accelerator, PartialState

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.encoder.model import ALIASES
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.lab import datasets
from qarac.lab.modules.base import load_model
from qarac.lab.training.loop import Observer, fit
from qarac.lab.training.recipe import Recipe, load_recipe
from qarac.lab.training.run_folder import RunFolder, Scores
from qarac.lab.training.tasks.crosstabs import CrosstabsTask
from qarac.lab.training.tasks.pairs import ReaderTask, RerankerTask, SplicerTask, VerifierTask
from qarac.lab.training.tasks.pronouns import PronounsTask
from qarac.lab.training.tasks.protocol import Task
from qarac.lab.training.tasks.qarac import QaracTask
from qarac.lab.training.tasks.ranker import RankerTask
from qarac.lab.training.tasks.seq2seq import Seq2SeqTask
from qarac.lab.training.tasks.steps import StepsTask
from qarac.lab.training.tasks.tapas import TapasTask
from qarac.lab.training.tasks.translation import TranslationTask

TASKS: dict[str, Callable[[Recipe, Path], Task]] = {
    "qarac": QaracTask,
    "pronouns": PronounsTask,
    "verifier": VerifierTask,
    "splicer": SplicerTask,
    "ranker": RankerTask,
    "crosstabs": CrosstabsTask,
    "tables": TapasTask,
    "translation": TranslationTask,
    "summaries": Seq2SeqTask,
    "questions": Seq2SeqTask,
    "reader": ReaderTask,
    "reranker": RerankerTask,
    "steps": StepsTask,
}


def train(
    recipe: Recipe | StrPath,
    data: StrPath,
    output: StrPath,
    *,
    observe: Observer = lambda step, losses, scores: None,
) -> list[Scores]:
    """Run a recipe, or resume it if `output` holds its checkpoint.

    The first of two stages is kept in `output/first-stage`, and the last one's scores are returned.

    Args:
        recipe: A recipe, the name of a built-in one, or the path of a TOML file.
        data: A folder that `qarac corpora` wrote, or else one with the recipe's sources, from which
            the corpora are first made in `output`.
        output: The folder for the model, its checkpoint and its curves.
        observe: Called after each step with its number, its losses, and any new scores.
    """
    if not isinstance(recipe, Recipe):
        recipe = load_recipe(Path(recipe))
    if recipe.task not in TASKS:
        raise InputError(f"There is no task {recipe.task!r}. Choose from: {', '.join(TASKS)}")
    if not isinstance(base := recipe.model.get("base"), str):
        raise InputError("The recipe's [model] must name a base")

    accelerator = Accelerator()
    folder = Path(data)
    with accelerator.main_process_first():
        pinned = Checkpoint(ALIASES.get(base, base), ["config.json"]).pinned_name
        recipe = replace(recipe, model=recipe.model | {"base": pinned})
        if not datasets.is_prepared(folder):
            folder = Path(output) / "corpora"
            if not datasets.is_prepared(folder):
                datasets.prepare(Path(data), folder, recipe.sources)

    first, *later = recipe.stages()
    if "needs" in recipe.then and not datasets.has(folder, recipe.then["needs"]):
        later = []

    def run(stage: Recipe, place: Path, start_from: Path | None = None) -> list[Scores]:
        torch.manual_seed(stage.seed)
        with accelerator.main_process_first():
            sets = Path(output) / "counterfactual"
            if stage.counterfactual and accelerator.is_main_process:
                datasets.with_counterfactuals(folder, sets)
        task = TASKS[stage.task](stage, sets if stage.counterfactual else folder)
        if start_from:
            load_model(start_from, task.module)
        before = first.steps if start_from else 0
        return fit(
            accelerator, task, stage, place, lambda step, *rest: observe(before + step, *rest)
        )

    if not later:
        return run(first, Path(output))
    earlier = Path(output) / "first-stage"
    RunFolder(Path(output), later[0]).refuse_if_finished()
    if not RunFolder(earlier, first).is_finished():
        run(first, earlier)
    return run(later[0], Path(output), earlier)


def is_main_process() -> bool:
    """Under `accelerate launch`, whether this is the one process that should report."""
    return bool(PartialState().is_main_process)
