from pathlib import Path

import pytest

import qarac
from qarac.inference.reader import load_reader
from qarac.inference.runtime.checkpoint import READER, Checkpoint

FP32 = qarac.Runtime(backend="fp32")


def test_the_default_reader_loses_nothing_by_finishing_only_its_finalists():
    passage = (Path(__file__).parents[3] / "examples" / "lease.txt").read_text()
    brief, whole = load_reader(READER, FP32), load_reader(Checkpoint(READER).folder, FP32)
    for question in ("How much is the deposit?", "Who maintains the roof?"):
        found, wanted = brief.read(question, passage), whole.read(question, passage)
        assert (found.start, found.end) == (wanted.start, wanted.end)
        assert found.margin == pytest.approx(wanted.margin, abs=1e-3)
