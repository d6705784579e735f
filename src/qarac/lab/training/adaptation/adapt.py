"""`qarac adapt`. Each stage saves its work in a folder, so an interrupted run can resume."""

import math
import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import filelock
import numpy as np
import torch
from accelerate import Accelerator

from qarac.aliases import TaskProgress
from qarac.errors import InputError, QaracError, writing_to
from qarac.index import Index
from qarac.indexing.encoders import EncoderChoice, recorded
from qarac.indexing.tuning import Tuning, save_tuning
from qarac.indexing.vectors import encode_again
from qarac.inference.encoder.model import Model, load
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import MANIFEST, TENSORS, Trained
from qarac.lab.modules.base import load_model
from qarac.lab.modules.corrected import CorrectedTrainerModel
from qarac.lab.training.adaptation import sets
from qarac.lab.training.adaptation.budget import Budget, OutOfTimeError, timed
from qarac.lab.training.adaptation.held_out import HeldOutSearch
from qarac.lab.training.adaptation.lexicon import save_with_lexicon
from qarac.lab.training.adaptation.questions import WRITER, Questioner, Written
from qarac.lab.training.adaptation.snapshot import Snapshot
from qarac.lab.training.adaptation.undoing import store_of
from qarac.lab.training.adaptation.workplace import Workplace
from qarac.lab.training.loop import fit
from qarac.lab.training.recipe import Recipe, load_recipe
from qarac.lab.training.run_folder import RunFolder
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.qarac import QaracTask
from qarac.results import Adaptation, SearchScores
from qarac.store.protocol import Store
from qarac.store.records import Codes, to_codes

MINUTES = 30.0

_MIN_SENTENCES = 200
_MIN_HELD_OUT = 10
_WRITING_SHARE, _TRAINING_SHARE = 0.15, 0.8  # Of the time that is spare when each begins.
_MAX_EPOCHS = 3
_SEEDS_PER_SAVE = 192
_ENCODING_BATCH = 256


def adapt(
    index: Index,
    minutes: float = MINUTES,
    *,
    writer: str | Path | None = None,
    runtime: Runtime | None = None,
    progress: TaskProgress = lambda task, done, total: None,
) -> Adaptation:
    """Tune the index's encoder, and keep the result only if it finds held-out passages clearly better.

    Args:
        index: The index to adapt. It must be in a folder, and have an English encoder.
        minutes: The time limit. An interrupted run keeps the plan that it had, as far as this allows.
        writer: A folder that `qarac train questions` wrote, in place of the shipped question writer.
        runtime: Where and how the encoder runs.
        progress: Called with the name of the current stage, the work done and the total.
    """
    budget, runtime, store = Budget(minutes), runtime or Runtime(), store_of(index)
    with store.reading():
        model = EncoderChoice(None, runtime).matching(store)
    assert isinstance(model, Model)  # It was loaded by name.
    recipe, snapshot = _recipe(model), Snapshot(store)
    if len(snapshot.seeds) < _MIN_SENTENCES:
        raise InputError(
            f"Adapting needs {_MIN_SENTENCES} sentences of English prose, and the index has "
            f"{len(snapshot.seeds)}"
        )
    budget.reserve(_encoding_seconds(model, snapshot))
    folder = Path(store.location)
    try:
        with writing_to(folder), filelock.FileLock(folder / "adapting.lock", blocking=False):
            place = Workplace(folder, model, snapshot)
            run = _Run(store, model, snapshot, place, budget, runtime, progress)
            seconds = place.planned("seconds", budget.spare)
            written = run.write(str(writer or WRITER), _WRITING_SHARE * seconds)
            result = run.judge(run.train(recipe, written), written)
            place.clear()
    except filelock.Timeout:
        raise QaracError(f"Another process is adapting the index at {store.location}") from None
    return result


def _recipe(model: Model) -> Recipe:
    source, recipe = model.source, load_recipe("adapt")
    if isinstance(source, Trained) and model.has_decoder and not model.is_multilingual:
        return replace(recipe, model=source.settings)
    if model.is_multilingual or type(source) is not Checkpoint:
        raise InputError(
            f"Only an English QARAC encoder can be adapted, and the index has {model.name}"
        )
    return replace(recipe, model=recipe.model | {"base": source.pinned_name})


def _encoding_seconds(model: Model, snapshot: Snapshot) -> float:
    """Estimate from a sample how long it takes to encode every passage again."""
    texts = list(snapshot.texts)
    sample = texts[:: len(texts) // _ENCODING_BATCH + 1]
    model.embed_texts(sample[:2])
    return timed(partial(model.embed_texts, sample))[1] * snapshot.total / len(sample)


@dataclass
class _Run:
    """The stages of one adaptation, and what they share."""

    store: Store
    model: Model
    snapshot: Snapshot
    place: Workplace
    budget: Budget
    runtime: Runtime
    progress: TaskProgress

    def write(self, writer: str, seconds: float) -> list[Written]:
        """Write questions until the time is up and enough are held out, or the sentences run out."""
        seeds, place = self.snapshot.seeds, self.place
        questioner = None
        while True:
            tried, spent, written = place.questions()
            held = sum(sets.is_held_out(item.passage) for item in written)
            if tried >= len(seeds) or (spent >= seconds and held >= _MIN_HELD_OUT):
                break
            if self.budget.spare() <= spent * _SEEDS_PER_SAVE / max(tried, 1):
                raise OutOfTimeError
            self.progress("Writing questions", max(spent / seconds, tried / len(seeds)), 1)
            questioner = questioner or Questioner(self.store, self.model, writer)
            asking = questioner.about(seeds[tried : tried + _SEEDS_PER_SAVE])
            batch, taken = timed(partial(list[Written], asking))
            place.add_questions(_SEEDS_PER_SAVE, taken, batch)
        if not _MIN_HELD_OUT <= held <= len(written) - _MIN_HELD_OUT:
            place.clear()
            raise InputError(f"The documents gave {len(written)} questions, too few to adapt on")
        return written

    def train(self, recipe: Recipe, written: list[Written]) -> Model:
        folder = self.place.path / "model"
        if not (folder / MANIFEST).exists():
            queries = sets.prepare(self.place.path / "corpora", written, self.snapshot.seeds)
            torch.manual_seed(recipe.seed)
            task = QaracTask(recipe, self.place.path / "corpora")
            if isinstance(self.model.source, Trained):
                load_model(self.model.source.folder, task.module)
                assert isinstance(task.module, CorrectedTrainerModel)  # The recipe has an anchor.
                task.module.anchor_here()
            most = _MAX_EPOCHS * queries / recipe.batch["questions"]
            steps = self.place.planned("steps", lambda: self._steps(task, most))
            self._fit(task, replace(recipe, steps=int(steps)), folder)
        save_with_lexicon(folder, self.snapshot, tuned := self.place.path / "tuned")
        return load(tuned, runtime=self.runtime)

    def _steps(self, task: QaracTask, most: float) -> int:
        """Return the number of steps that there is time for."""
        pace = _pace(task)
        if (steps := _TRAINING_SHARE * self.budget.spare() / pace) < 1:
            raise OutOfTimeError
        return math.ceil(min(most, steps))

    def _fit(self, task: QaracTask, recipe: Recipe, folder: Path) -> None:
        """Train. If the steps prove slower than was planned, keep the model as it is when time is up."""

        def observe(step: int, *_: object) -> None:
            self.progress("Training", step, recipe.steps)
            if self.budget.spare() <= 0:
                raise OutOfTimeError

        try:
            fit(Accelerator(), task, recipe, folder, observe)
        except OutOfTimeError:
            RunFolder(folder, recipe).save_model(task.module)

    def judge(self, tuned: Model, written: list[Written]) -> Adaptation:
        """Score both encoders on the held-out questions, and adopt the tuned one if it wins."""
        held = [item for item in written if sets.is_held_out(item.passage)]
        search, codes = HeldOutSearch(self.store, self.snapshot, held), self._encoded(tuned)
        before, after = search.gains(self.model, self.snapshot.codes), search.gains(tuned, codes)
        if wins := after.beats(before):
            self._adopt(tuned, after.scores, dict(zip(self.snapshot.texts, codes, strict=True)))
        return Adaptation(
            adopted=wins,
            before=before.scores,
            after=after.scores,
            questions=len(written),
            held_out=len(held),
        )

    def _encoded(self, model: Model) -> Codes:
        texts, rows = list(self.snapshot.texts), []
        for done in range(0, len(texts), _ENCODING_BATCH):
            self.progress("Encoding", done, len(texts))
            rows.append(to_codes(model.embed_texts(texts[done : done + _ENCODING_BATCH])))
        return np.concatenate(rows)

    def _adopt(self, tuned: Model, scores: SearchScores, known: dict[str, Codes]) -> None:
        """Make the tuned encoder the index's. The index changes in one transaction, the last step."""
        store = self.store
        home = Path(store.location, f"adapted-{tuned.identity[-12:]}")
        home.mkdir(exist_ok=True)
        for name in (TENSORS, MANIFEST):
            shutil.copyfile(Path(tuned.name, name), home / name)
        replaced = recorded(store, self.model).name
        save_tuning(store, tuned.identity, Tuning(scores.keyword_weight, replaced))
        with store.writing(create=False):
            progress = partial(self.progress, "Storing")
            encode_again(store, load(home, runtime=self.runtime), progress, known)


def _pace(task: QaracTask) -> float:
    """Measure the seconds that a step takes. Batches differ in length, so several are timed."""

    def step(number: int) -> None:
        losses = task.module(*task.batch(Draw("train", 0, number)))
        torch.autograd.backward([loss for loss in losses.values() if loss.requires_grad])
        task.module.zero_grad()

    task.module.eval()
    return float(np.mean([timed(partial(step, number))[1] for number in range(6)][1:]))
