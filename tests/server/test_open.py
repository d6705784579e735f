import os
import re
import signal
import socket
import subprocess
import sys

import httpx2
import pytest
from typer.testing import CliRunner

import qarac
from qarac.cli import app, serving


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_DATA_HOME is for Linux")
def test_open_serves_its_own_folder_and_starts_the_browser(tmp_path, eventually):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    settings = os.environ | {"XDG_DATA_HOME": str(tmp_path), "BROWSER": str(browser)}
    command = [sys.executable, "-m", "qarac", "open", "--port", "0"]
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as process:
        try:
            folder, opened = tmp_path / "qarac" / "documents", tmp_path / "opened"
            assert str(folder) in process.stderr.readline()
            url = re.search(r"http\S+", process.stderr.readline())[0]
            eventually(lambda: opened.exists() and opened.read_text().strip() == url)
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
                client.put("/api/files?path=a.txt", content=b"The key is red.")
                eventually(lambda: client.get("/api/documents").json()["documents"])
            assert (folder / "a.txt").read_text() == "The key is red."
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_open_takes_another_port_if_its_own_is_taken(docs, monkeypatch):
    servers = []
    monkeypatch.setattr(serving, "_run", servers.append)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(serving, "PORT", port := taken.getsockname()[1])
        serving.open_(docs, browser=False)
        with pytest.raises(qarac.InputError, match="another --port"):
            serving.open_(docs, port, browser=False)
    servers[0]._socket.close()
    assert not servers[0].url.endswith(f":{port}")


@pytest.mark.parametrize(
    ("words", "cause"), [(["open", "absent"], "no folder"), (["serve", "--uploads"], "--in FOLDER")]
)
def test_uploads_need_a_folder(words, cause):
    error = CliRunner().invoke(app, words).exception
    assert (type(error), cause in str(error)) == (qarac.InputError, True)
