import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

import qarac
from qarac.inference.encoder.decoding import CodeReader
from qarac.inference.runtime.trained import saved_tensors
from qarac.lab.datasets import load
from qarac.lab.datasets.rows import Pair
from qarac.lab.datasets.sources import KINDS, SOURCES
from qarac.lab.modules.base import load_model
from qarac.lab.modules.tokens import Texts, padded
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.qarac import QaracTask
from qarac.lab.training.train import train

SECOND_STAGE = ["then.report_every=2", "then.batch={consistency=8}"]


@pytest.mark.parametrize(
    ("name", "more"), [("original", []), ("small", []), ("small", ["model.feedback=true"])]
)
def test_a_trained_model_runs_the_same_without_torch(name, more, corpora, changes, tmp_path):
    recipe = load_recipe(name, [*changes, *more, "learning_rate=0.02"])
    train(recipe, corpora, tmp_path)
    module = QaracTask(recipe, corpora).module.eval()
    load_model(tmp_path, module)
    model = qarac.load(tmp_path, runtime=qarac.Runtime(backend="fp32"))

    text = "the red dog"
    tokens = padded([model._topic.tokenizer.encode(text).ids], pad=1, limit=99)
    with torch.no_grad():
        vector = module.encoders.answer(Texts(tokens, tokens))
        question = module.encoders.question_topic(tokens)
        logits = module.decoder(vector, tokens.ids)[0, -1]
    np.testing.assert_allclose(
        model.encode_answers([text])[:, : vector.shape[1]], vector, atol=1e-4
    )
    np.testing.assert_allclose(model.encode_questions([text], part="topic"), question, atol=1e-4)

    ids, size = tokens.ids.numpy(), module.decoder.meaning_size
    meaning = vector.numpy()[:, None, :size]
    if name == "original":
        ours = model._decoder.call(ids=ids, meaning=meaning)["logits"]
    else:
        code = vector.numpy()[:, size:] * 2**12
        reader = CodeReader(
            model._wording,
            code[0],
            module.decoder.wording.read(torch.tensor(code), tokens.ids)[0].numpy(),
            verbatim=False,
        )
        for end in range(1, ids.shape[1]):
            reader.logits(model._decoder, ids[:, :end], meaning)
            reader.advance(np.array([0]), ids[:, : end + 1])
        ours = reader.logits(model._decoder, ids, meaning)
    np.testing.assert_allclose(ours[0], logits, atol=2e-3)
    assert len(model.decode(model.encode_answers([text, "a cat"]))) == 2


def test_a_stage_makes_its_sets_from_its_own_sources(corpora, changes, tmp_path, monkeypatch):
    def source(*kinds):
        splits = ("train", "dev")
        return lambda _: (
            (at, row) for kind in kinds for at in splits for row in load(corpora, kind, at)
        )

    monkeypatch.setitem(SOURCES, "all", source(*KINDS))
    monkeypatch.setitem(SOURCES, "pairs", source(Pair))
    only_pairs = "sources=['pairs'], batch={sentences=0, questions=0, reasoning=0}"
    settings = ["sources=['all']", "losses={consistency=1}", f"then={{{only_pairs}}}"]
    train(load_recipe("small", [*changes, *settings]), tmp_path, tmp_path / "run")
    (later,) = (tmp_path / "run").glob("corpora-*")
    assert [path.name for path in later.glob("*.train.jsonl")] == ["consistency.train.jsonl"]


def test_stages_go_on_from_a_model_and_each_moves_only_its_own_part(corpora, changes, tmp_path):
    train(load_recipe("small", [*changes, "then={}"]), corpora, tmp_path / "first")
    only_pairs = "batch={sentences=0, questions=0, reasoning=0}"
    idle = "encode_decode=0, question_answering=0, reasoning=0, ranking=0, anchor=0"
    stages = f"then=[{{{only_pairs}, losses={{{idle}}}}}, {{rates={{decoder=1}}}}]"
    held = 'rates={"encoders.stance"=1, encoders=0, decoder=0}'
    recipe = load_recipe("small", [*changes, stages, held, f"start={tmp_path / 'first'}"])
    train(recipe, corpora, tmp_path / "next")
    first, middle, last = (saved_tensors(tmp_path / at) for at in ("first", "next/stage-2", "next"))

    def moved(before, after):
        changed = (name for name in before if not np.array_equal(before[name], after[name]))
        return {name.split(".")[1][:6] if "encoders" in name else "decoder" for name in changed}

    assert moved(first, middle) == {"stance"}
    assert moved(middle, last) == {"stance", "decoder"}


def test_all_four_losses_fall(corpora, changes, tmp_path):
    """A tiny base's vectors are long, and at full weight their distance drowns the consistency loss."""
    longer = ["steps=40", "report_every=20", "dev_batches=4", "learning_rate=3e-3"]
    balance = ["losses.question_answering=0.02", "losses.consistency=30"]
    recipe = load_recipe("original", [*changes, *longer, *balance])
    history = train(recipe, corpora, tmp_path)
    assert [entry.step for entry in history] == [0, 20, 40]
    assert all(history[-1].dev[name] < before for name, before in history[0].dev.items())
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_resuming_is_exact(corpora, changes, tmp_path):
    """The run is broken off in each of its two stages."""
    steps = []

    def observe(step, losses, scores):
        steps.append(step)
        if step in (3, 9) and steps.count(step) == 1:
            raise KeyboardInterrupt

    changes = [*changes, *SECOND_STAGE]
    recipe = load_recipe("small", changes)
    whole = train(recipe, corpora, tmp_path / "whole")
    for refusal in ("another recipe", "already holds"):
        with pytest.raises(KeyboardInterrupt):
            train(recipe, corpora, tmp_path / "broken", observe=observe)
        with pytest.raises(qarac.InputError, match=refusal):
            train(load_recipe("small", [*changes, "seed=1"]), corpora, tmp_path / "broken")

    assert train(recipe, corpora, tmp_path / "broken", observe=observe) == whole
    assert steps == [1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 9, 10]
    first, second = (
        (tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "broken")
    )
    assert first == second
    with pytest.raises(qarac.InputError, match="already holds a trained model"):
        train(recipe, corpora, tmp_path / "whole")


def test_two_processes_under_accelerate_launch(corpora, changes, tmp_path, unused_port):
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
    ]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={unused_port}"]
    command = [
        "-m",
        "qarac",
        "train",
        "small",
        "--data",
        corpora,
        "--output",
        tmp_path / "two",
        "--json",
    ]
    environment = os.environ | {
        "ACCELERATE_USE_CPU": "1",
        "OMP_NUM_THREADS": "1",
        "GLOO_SOCKET_IFNAME": "lo",
    }
    done = subprocess.run(
        [*launch, *command, *(f"--set={change}" for change in changes)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr

    # Two processes with one dev batch each see what one process sees in two.
    alone = train(
        load_recipe("small", [*changes, "dev_batches=2", "steps=1", "then={}"]),
        corpora,
        tmp_path / "one",
    )
    first_stage = json.loads((tmp_path / "two" / "first-stage" / "history.json").read_text())
    assert first_stage[0]["dev"] == pytest.approx(alone[0].dev, abs=1e-4)
    assert json.loads(done.stdout)[-1]["step"] == 4
    assert qarac.load(tmp_path / "two").encode_answers(["a cat"], part="topic").shape == (1, 32)


def test_the_second_stage_moves_the_stance_and_holds_the_topic(corpora, changes, tmp_path):
    train(load_recipe("small", [*changes, *SECOND_STAGE]), corpora, tmp_path)
    before, after = (qarac.load(folder) for folder in (tmp_path / "first-stage", tmp_path))
    for part, is_held in (("topic", True), ("stance", False)):
        vectors = [model.encode_answers(["a red cat"], part=part) for model in (before, after)]
        assert np.array_equal(*vectors) == is_held


def test_each_pass_over_the_rows_draws_every_one():
    drawn = [
        row
        for number in range(16)
        for row in Draw("train", 0, number).similar_rows(range(64), 4, int)
    ]
    assert sorted(drawn) == list(range(64))
    assert drawn != sorted(drawn)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("step=3", "no setting step"),
        ("steps=many", "steps in the recipe should be a valid integer, not .many.$"),
        ("steps=0", "steps in the recipe should be greater than 0, not 0"),
        ("steps", "A change looks like"),
        ("model.width=3", "no setting width"),
        ("losses.beauty=1", "no loss beauty"),
        ("losses.anchor=high", "losses.anchor in the recipe should be a valid number"),
        ("batch.questions=-1", "questions in .batch. should be greater than or equal to 0"),
        ("batch={}", "setting sentences is missing from .batch."),
        ("model.wording_size=5", "In .model.: wording_size must be a multiple of 16"),
        ("then.speed=2", "no setting speed in .then."),
        ("task=juggling", "no task"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(corpora, changes, tmp_path, change, message):
    with pytest.raises(qarac.InputError, match=message):
        train(load_recipe("small", [*changes, change]), corpora, tmp_path)
