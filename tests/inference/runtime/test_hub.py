import hashlib
import http.server
import shutil
import threading

import pytest
from huggingface_hub import constants

import qarac
from qarac.inference.runtime.checkpoint import ENCODER, REVISIONS, Checkpoint


class Refusing(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(403)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, of a hub that refuses every request."""
    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path
        server.shutdown()


def snapshot(hub, repository, revision):
    return hub / f"models--{repository.replace('/', '--')}" / "snapshots" / revision


def zero_the_end(file):
    file.write_bytes(file.read_bytes()[:-64] + bytes(64))


@pytest.mark.parametrize(("offline", "cause"), [(False, "HTTP 403"), (True, "HF_HUB_OFFLINE")])
def test_a_failed_download_gives_its_real_cause(hub, monkeypatch, offline, cause):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
    with pytest.raises(qarac.QaracError, match=cause) as caught:
        Checkpoint(ENCODER).load()
    assert "connection" not in str(caught.value)


def test_damaged_weights_of_a_known_model_are_refused_in_a_cache_without_links(request):
    original = Checkpoint(ENCODER).folder
    folder = snapshot(request.getfixturevalue("hub"), ENCODER, REVISIONS[ENCODER])
    shutil.copytree(original, folder)
    assert Checkpoint(ENCODER).load().max_tokens == 512
    zero_the_end(folder / "model.safetensors")
    with pytest.raises(qarac.QaracError, match=r"model\.safetensors are damaged"):
        Checkpoint(ENCODER).load()


def test_damaged_weights_of_any_model_are_told_by_the_name_of_their_blob(hub, tiny):
    revision = "a" * 40
    folder = shutil.copytree(tiny()[2], snapshot(hub, "some/model", revision))
    file = folder / "model.safetensors"
    blob = file.rename(hub / hashlib.sha256(file.read_bytes()).hexdigest())
    file.symlink_to(blob)
    assert Checkpoint(f"some/model@{revision}").load().max_tokens == 130
    zero_the_end(blob)
    with pytest.raises(qarac.QaracError, match=f"{blob.name} are damaged"):
        Checkpoint(f"some/model@{revision}").load()
