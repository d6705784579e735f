import json
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy

import qarac
from qarac.inference.reader import load_reader
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.tensors import tensor_readers


def test_a_graph_is_built_once(tiny, monkeypatch):
    *_, folder = tiny(seed=1)
    first = qarac.load(folder).encode_answers(["hello"])
    monkeypatch.setattr(Checkpoint, "load", lambda self: pytest.fail("built again"))
    np.testing.assert_array_equal(qarac.load(folder).encode_answers(["hello"]), first)


def test_new_weights_in_the_same_folder_are_noticed(tiny):
    *_, folder = tiny(seed=2)
    before = qarac.load(folder).encode_answers(["hello"])
    tiny(seed=3)[0].save_pretrained(folder)
    assert not np.allclose(qarac.load(folder).encode_answers(["hello"]), before, atol=0.01)


def test_a_model_for_another_job_is_refused(tiny):
    with pytest.raises(qarac.InputError, match="not made for this job"):
        load_reader(tiny()[2])


def test_another_architecture_is_refused(tiny):
    *_, folder = tiny()
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(qarac.InputError, match="not a BERT"):
        qarac.load(folder).encode_answers(["hello"])


def test_cut_off_weights_are_named(tiny):
    *_, folder = tiny()
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:2000])
    with pytest.raises(qarac.InputError, match="can't be read"):
        qarac.load(folder).encode_answers(["hello"])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(qarac.InputError, match="no model folder"):
        qarac.load(tmp_path / "absent")


def test_cuda_never_falls_back_silently(tiny):
    import onnxruntime

    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("CUDA is available")
    with pytest.raises(qarac.InputError, match="onnxruntime-gpu"):
        qarac.load(tiny()[2], runtime=qarac.Runtime(backend="cuda")).encode_answers(["hello"])


def test_long_text_is_cut_with_a_warning(model):
    with pytest.warns(qarac.TruncationWarning):
        model.encode_answers(["word " * 600])


def test_answering_uses_neither_torch_nor_the_network(examples):
    examples.ask("What is the rent?")
    script = f"""
import sys
def refuse(event, _):
    assert not event.startswith(("socket.connect", "socket.getaddrinfo")), event
sys.addaudithook(refuse)
import qarac
from qarac.inference.runtime.tensors import tensor_readers
assert qarac.Index({examples.status().location!r}).ask("How much is the deposit?").text
assert not {{"torch", "onnx", "huggingface_hub"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_long_tensor_is_read_whole(tmp_path):
    table = np.arange(80_002, dtype=np.float32).reshape(-1, 2)
    safetensors.numpy.save_file({"table": table}, tmp_path / "weights")
    assert np.array_equal(tensor_readers(tmp_path / "weights")["table"](), table)
