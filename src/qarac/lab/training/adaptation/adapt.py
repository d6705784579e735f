"""`adapt`. Each stage leaves its work in a folder, from which an interrupted run goes on."""

import math
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import filelock
import numpy as np
import torch

from qarac.aliases import TaskProgress
from qarac.errors import InputError, QaracError
from qarac.index import Index
from qarac.indexing.encoders import EncoderChoice, recorded
from qarac.indexing.indexer import encode_again
from qarac.indexing.tuning import Tuning, save_tuning
from qarac.inference.encoder.model import Model, load
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import MANIFEST, TENSORS, Trained
from qarac.lab.modules.base import load_model
from qarac.lab.training.adaptation import sets
from qarac.lab.training.adaptation.lexicon import save_with_lexicon
from qarac.lab.training.adaptation.questions import WRITER, Questioner, Written
from qarac.lab.training.adaptation.snapshot import Snapshot
from qarac.lab.training.adaptation.trial import Trial
from qarac.lab.training.adaptation.undoing import store_of
from qarac.lab.training.adaptation.workplace import Workplace
from qarac.lab.training.loop import fit, start
from qarac.lab.training.recipe import Recipe, load_recipe
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.qarac import QaracTask
from qarac.results import Adaptation, SearchScores
from qarac.search.hybrid import own_weight
from qarac.store.protocol import Store
from qarac.store.records import Codes, to_codes

MINUTES = 30.0

_FEWEST_SENTENCES = 200
_FEWEST_HELD_OUT = 10
_WRITING, _TRAINING = 0.15, 0.65  # Their shares of the time that encoding leaves.
_MOST_PASSES = 3
_SEEDS = 192  # Between saves.
_ENCODED = 256


def adapt(
    index: Index,
    minutes: float = MINUTES,
    *,
    writer: str | Path | None = None,
    runtime: Runtime | None = None,
    progress: TaskProgress = lambda task, done, total: None,
) -> Adaptation:
    """Tune the index's encoder and keyword weight, and keep them if they find held-out passages better.

    Args:
        minutes: The time that it plans for. An interrupted run keeps the plan that it had.
        writer: A folder that `qarac train questions` wrote, in place of the shipped one.
    """
    if not 0 < minutes < math.inf:
        raise InputError(f"The minutes must be more than 0, not {minutes}")
    started, runtime, store = time.monotonic(), runtime or Runtime(), store_of(index)
    with store.reading():
        model = EncoderChoice(None, runtime).matching(store)
    assert isinstance(model, Model)  # It was loaded by name.
    recipe, snapshot = _recipe(model), Snapshot(store)
    if len(snapshot.seeds) < _FEWEST_SENTENCES:
        raise InputError(
            f"Adapting needs {_FEWEST_SENTENCES} sentences of English prose, and the index has "
            f"{len(snapshot.seeds)}"
        )
    try:
        with filelock.FileLock(Path(store.location, "adapting.lock"), blocking=False):
            place = Workplace(Path(store.location), model, snapshot)
            run = _Run(store, model, snapshot, place, runtime, progress)
            seconds = place.planned("seconds", lambda: run.spare(60 * minutes, started))
            written = run.write(str(writer or WRITER), _WRITING * seconds)
            result = run.judge(run.train(recipe, written, _TRAINING * seconds), written)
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


class _Run:
    def __init__(
        self,
        store: Store,
        model: Model,
        snapshot: Snapshot,
        place: Workplace,
        runtime: Runtime,
        progress: TaskProgress,
    ) -> None:
        self._store, self._model, self._snapshot = store, model, snapshot
        self._place, self._runtime, self._progress = place, runtime, progress

    def spare(self, budget: float, started: float) -> float:
        """The seconds that are left once every passage has been encoded again."""
        texts = list(self._snapshot.texts)
        sample = texts[:: len(texts) // _ENCODED + 1]
        encode = partial(self._model.encode_answers, part="topic")
        encode(sample[:2])
        encoding = _timed(partial(encode, sample)) * self._snapshot.total / len(sample)
        if (needed := 2 * encoding + time.monotonic() - started) > budget:
            raise InputError(f"This index needs at least --minutes {math.ceil(needed / 60)}")
        return budget - needed + encoding

    def write(self, writer: str, seconds: float) -> list[Written]:
        seeds, place = self._snapshot.seeds, self._place
        questioner = None
        while True:
            tried, spent, written = place.questions()
            held = sum(sets.is_held_out(one.passage) for one in written)
            if tried >= len(seeds) or (spent >= seconds and held >= _FEWEST_HELD_OUT):
                break
            self._progress("Writing questions", max(spent / seconds, tried / len(seeds)), 1)
            questioner, began = (
                questioner or Questioner(self._store, self._model, writer),
                time.monotonic(),
            )
            batch = list(questioner.about(seeds[tried : tried + _SEEDS]))
            place.add_questions(_SEEDS, time.monotonic() - began, batch)
        if not _FEWEST_HELD_OUT <= held <= len(written) - _FEWEST_HELD_OUT:
            place.clear()
            raise InputError(f"The documents gave {len(written)} questions, too few to adapt on")
        return written

    def train(self, recipe: Recipe, written: list[Written], seconds: float) -> Model:
        folder = self._place.path / "model"
        if not (folder / MANIFEST).exists():
            queries = sets.prepare(self._place.path / "corpora", written, self._snapshot.seeds)
            torch.manual_seed(recipe.seed)
            task = QaracTask(recipe, self._place.path / "corpora")
            if isinstance(self._model.source, Trained):
                load_model(self._model.source.folder, task.module)
            most = _MOST_PASSES * queries / recipe.batch["questions"]
            steps = self._place.planned(
                "steps", lambda: math.ceil(min(most, seconds / _pace(task)))
            )
            fit(
                start(),
                task,
                replace(recipe, steps=int(steps)),
                folder,
                lambda step, *_: self._progress("Training", step, steps),
            )
        save_with_lexicon(folder, self._snapshot, tuned := self._place.path / "tuned")
        return load(tuned, runtime=self._runtime)

    def judge(self, tuned: Model, written: list[Written]) -> Adaptation:
        held = [one for one in written if sets.is_held_out(one.passage)]
        trial, codes = Trial(self._store, self._snapshot, held), self._encoded(tuned)
        with self._store.reading():
            weight = own_weight(self._store)
        before = trial.scores(self._model, self._snapshot.codes, weight)
        after = trial.scores(tuned, codes)
        is_better = after.vectors > before.vectors and after.hybrid >= before.hybrid
        if is_better:
            self._adopt(tuned, after, dict(zip(self._snapshot.texts, codes, strict=True)))
        return Adaptation(
            adopted=is_better,
            before=before,
            after=after,
            questions=len(written),
            held_out=len(held),
        )

    def _encoded(self, model: Model) -> Codes:
        texts, rows = list(self._snapshot.texts), []
        for done in range(0, len(texts), _ENCODED):
            self._progress("Encoding", done, len(texts))
            rows.append(to_codes(model.embed_texts(texts[done : done + _ENCODED])))
        return np.concatenate(rows)

    def _adopt(self, tuned: Model, scores: SearchScores, known: dict[str, Codes]) -> None:
        """The index changes in one transaction, the last step."""
        store = self._store
        home = Path(store.location, f"adapted-{tuned.identity[-12:]}")
        home.mkdir(exist_ok=True)
        for name in (TENSORS, MANIFEST):
            shutil.copyfile(Path(tuned.name, name), home / name)
        replaced = recorded(store, self._model).name
        save_tuning(store, tuned.identity, Tuning(scores.keyword_weight, replaced))
        with store.writing(create=False):
            progress = partial(self._progress, "Storing")
            encode_again(store, load(home, runtime=self._runtime), progress, known)


def _pace(task: QaracTask) -> float:
    """Seconds a step. Batches differ in length, so it takes several."""

    def step(number: int) -> None:
        losses = task.module(*task.batch(Draw("train", 0, number)))
        torch.autograd.backward([loss for loss in losses.values() if loss.requires_grad])
        task.module.zero_grad()

    task.module.eval()
    return float(np.mean([_timed(partial(step, number)) for number in range(6)][1:]))


def _timed(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began
