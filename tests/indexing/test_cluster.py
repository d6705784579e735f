import json
import subprocess
import sys
import time

import distributed
import numpy as np
import pytest

import qarac
from qarac.indexing import cluster as clustering
from qarac.inference.encoder.geometry import unit
from qarac.store import open_store

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers."""

    def start(role, *options):
        command = [
            sys.executable,
            "-m",
            "dask",
            role,
            "--scheduler-file",
            file,
            *LOOPBACK,
            *options,
        ]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    file = tmp_path / "scheduler.json"
    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_worker_dies_and_the_index_equals_a_local_one(
    cluster, index, write, docs, tmp_path, model, monkeypatch
):
    monkeypatch.setattr(clustering, "_JOB_BYTES", 200)
    for number in range(150):
        write(f"{number}.txt", f"Locker {number} belongs to the tenant of flat {number * 7}.")
    (
        write("hours.csv", "Name,Hours\nAna,12\nBo,7\n"),
        write("bad.pdf", "junk"),
        write("empty.md", ""),
    )
    address, (victim, _) = cluster
    report = index.add(
        docs, cluster=address, progress=lambda done, total: done > total / 3 and victim.kill()
    )
    assert victim.wait(1) != 0
    assert report == qarac.Index(tmp_path / "local", model=model).add(docs)

    ours, theirs = (open_store(tmp_path / name) for name in ("index", "local"))
    assert (ours.files(), ours.readings()) == (theirs.files(), theirs.readings())
    for digest in theirs.readings():
        one, other = ours.content(digest), theirs.content(digest)
        assert (one.passages, ours.outlines(digest)) == (other.passages, theirs.outlines(digest))
        assert (
            np.sum(unit(one.codes.astype("f")) * unit(other.codes.astype("f")), axis=1).min() > 0.98
        )


def test_an_address_that_is_none(index, write):
    with pytest.raises(qarac.QaracError, match="The cluster at"):
        index.add(write("a.txt", "Some text."), cluster="nonsense://")


def test_a_cluster_with_no_workers_says_so(index, write, monkeypatch):
    monkeypatch.setattr(clustering, "_TIMEOUT_SECONDS", 2)
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as empty,
        pytest.warns(UserWarning, match=r"no workers\. Waiting 2 seconds"),
        pytest.raises(qarac.QaracError, match=r"no workers\. Start one with `dask worker tcp:"),
    ):
        index.add(write("a.txt", "Some text."), cluster=empty.scheduler_address)
