import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest

import qarac
from qarac.inference.runtime.graph import Graph

DAMAGE = {
    "zeroed": lambda data: bytes(len(data)),
    "cut": lambda data: data[:-1],
    "one bit": lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:],
}


@pytest.fixture
def graphs(tmp_path, monkeypatch):
    monkeypatch.setenv("QARAC_CACHE", str(tmp_path))
    return tmp_path / "graphs"


@pytest.fixture(scope="module")
def folder(tiny):
    return tiny()[2]


def encode(folder):
    return qarac.load(folder).encode_answers(["hello"])


@pytest.mark.parametrize("name", ["weights.bin", "graph.onnx", "tokenizer.json", "config.json"])
@pytest.mark.parametrize("damage", [*DAMAGE, "deleted"])
def test_a_damaged_graph_is_built_again(folder, graphs, name, damage):
    before = encode(folder)
    (file,) = graphs.glob(f"*/{name}")
    whole = file.read_bytes()
    file.write_bytes(DAMAGE[damage](whole)) if damage in DAMAGE else file.unlink()
    np.testing.assert_array_equal(encode(folder), before)
    assert file.read_bytes() == whole


def test_the_next_build_clears_what_killed_ones_left_and_nothing_else(folder, graphs):
    encode(folder)
    (graphs / "notes").mkdir()
    kept = set(graphs.iterdir())
    script = f"""
import signal, onnx, qarac
onnx.save = lambda *_: signal.raise_signal(signal.SIGTERM)
qarac.load({str(folder)!r}, runtime=qarac.Runtime(backend="fp32")).encode_answers(["hello"])
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode in (-signal.SIGTERM, 3)
    (unfinished,) = set(graphs.iterdir()) - kept
    (draft := graphs / "draft-x1_y").mkdir()
    next(graphs.glob("*/graph.onnx")).unlink()

    encode(folder)

    assert not unfinished.exists()
    assert not draft.exists()
    assert set(graphs.iterdir()) == kept


def test_a_build_that_fills_the_disk_frees_it(folder, graphs, monkeypatch):
    def save(self, path):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Graph, "save", save)
    with pytest.raises(OSError, match="No space"):
        encode(folder)
    assert not list(graphs.glob("*/*"))


def test_several_can_build_one_graph_at_once(folder, graphs):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(encode, [folder] * 4)
    np.testing.assert_array_equal(others, [first] * 3)
    assert len(list(graphs.glob("*/weights.bin"))) == 1


def test_a_runtime_that_does_not_load_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(qarac.QaracError, match=r"ONNX Runtime can't be loaded .* Install"):
        encode(folder)


def test_a_session_that_does_not_start_gives_its_own_cause(folder, monkeypatch):
    def start(*_, **__):
        raise RuntimeError("bad allocation")

    monkeypatch.setattr(onnxruntime, "InferenceSession", start)
    with pytest.raises(qarac.QaracError, match=r"can't start the model .* bad allocation"):
        encode(folder)
