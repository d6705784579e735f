"""Workers serve any kind of parent, and never outlive it."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from qarac.errors import QaracError
from qarac.indexing.workers import CrashError, Workers

UNGUARDED = """
import multiprocessing, os, time
from qarac.indexing.workers import Workers

multiprocessing.current_process().daemon = True
try:
    with Workers(1) as pool:
        worker = pool.submit(os.getpid).result()
        call = pool.submit(time.sleep, 600)
        print(worker, flush=True)
        call.result()
except KeyboardInterrupt:
    print("stopped")
"""


def ends(worker):
    """Wait for a process to end. One whose parent is gone may stay listed, as a zombie."""
    for _ in range(600):
        try:
            if psutil.Process(worker).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.fixture
def script(tmp_path):
    """A daemonic script with no guard around its code, and its busy worker."""
    (tmp_path / "script.py").write_text(UNGUARDED)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "importlib.py").write_text("raise SystemExit")
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        cwd=tmp_path / "elsewhere",
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as parent:
        yield parent, int(parent.stdout.readline())
        parent.kill()


def test_a_worker_ends_when_its_parent_is_killed(script):
    parent, worker = script
    parent.kill()
    assert ends(worker)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal")
def test_ctrl_c_stops_the_work_quietly(script):
    parent, worker = script
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.communicate() == ("stopped\n", "")
    assert ends(worker)


def test_a_worker_ends_before_its_last_result_is_taken():
    with Workers(1) as pool:
        first, last = pool.submit(os.getpid), pool.submit(abs, -3)
        pool.finish()
        assert ends(first.result())
        assert last.result() == 3


def test_only_a_crash_replaces_a_worker():
    with Workers(1) as pool:
        before = pool.submit(os.getpid).result()
        with pytest.raises(ValueError, match="tea"):
            pool.submit(int, "tea").result()
        assert pool.submit(os.write, 1, b"noise").result() == 5
        assert pool.submit(os.getpid).result() == before
        crash, after = pool.submit(os._exit, 1), pool.submit(os.getpid)
        with pytest.raises(CrashError):
            crash.result()
        assert after.result() != before


def test_a_worker_that_cannot_start_is_not_blamed_on_the_call(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "nowhere")
    with Workers(1) as pool, pytest.raises(QaracError, match="can't start a worker"):
        pool.submit(os.getpid).result()
