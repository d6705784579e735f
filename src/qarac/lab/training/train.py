"""`qarac train`: from a recipe and data to a model's folder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from accelerate import Accelerator, PartialState

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.encoder.model import ALIASES
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.trained import Trained, locate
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

    Earlier stages are kept in `output/first-stage`, `stage-2` and so on. The last one's scores are returned.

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
    with accelerator.main_process_first():
        pinned = Checkpoint(ALIASES.get(base, base), ["config.json"]).pinned_name
        recipe = replace(recipe, model=recipe.model | {"base": pinned})
        first_sets = _prepared(Path(data), Path(output) / "corpora", recipe.sources)

    *earlier, last = recipe.stages(partial(datasets.has, first_sets))

    def run(stage: Recipe, place: Path, start: Path | None, before: int) -> list[Scores]:
        torch.manual_seed(stage.seed)
        with accelerator.main_process_first():
            folder, sets = first_sets, Path(output) / "counterfactual"
            if stage.sources != recipe.sources:
                folder = _prepared(Path(data), Path(output) / f"corpora-{before}", stage.sources)
            if stage.counterfactual and accelerator.is_main_process:
                datasets.with_counterfactuals(folder, sets)
        task = TASKS[stage.task](stage, sets if stage.counterfactual else folder)
        if start:
            load_model(start, task.module)
        return fit(
            accelerator, task, stage, place, lambda step, *rest: observe(before + step, *rest)
        )

    RunFolder(Path(output), last).refuse_if_finished()
    start, before = _folder_of(recipe.start, recipe.task) if recipe.start else None, 0
    for number, stage in enumerate(earlier, 1):
        place = Path(output) / ("first-stage" if number == 1 else f"stage-{number}")
        if not RunFolder(place, stage).is_finished():
            run(stage, place, start, before)
        start, before = place, before + stage.steps
    return run(last, Path(output), start, before)


def _prepared(data: Path, output: Path, sources: list[str]) -> Path:
    """Return the data if it is already training sets, and else the sets that are made from it."""
    if datasets.is_prepared(data):
        return data
    if not datasets.is_prepared(output):
        datasets.prepare(data, output, sources)
    return output


def _folder_of(name: str, task: str) -> Path:
    if not isinstance(source := locate(name, task), Trained):
        raise InputError(f"A recipe's start must be a model from `qarac train`, and {name} is not")
    return source.folder


def is_main_process() -> bool:
    """Under `accelerate launch`, whether this is the one process that should report."""
    return bool(PartialState().is_main_process)
