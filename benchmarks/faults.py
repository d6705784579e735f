"""Injects faults into the `qarac` command. Each must end in a clear error or a recovery.

Afterwards the index must equal one that was built without faults. POSIX only. With a `--postgres` URL, the
kills and the two writers are tried there too, and `--restart` is the command that restarts its server.
"""

import argparse
import http.server
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import common

from qarac.indexing.locations import cached_location
from qarac.store import open_store

FILES = 300
WORDS = ["boiler", "cellar", "tenant", "garden", "invoice", "roof", "lease", "meter", "window"]
# A privileged user may write anywhere, so the command gives that up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


class Rig:
    """A folder of documents, a clean index of them, and ways to run `qarac` on them."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.documents, self.rng = folder, folder / "documents", random.Random(0)
        self.documents.mkdir()
        for number in range(FILES):
            words = " ".join(self.rng.choices(WORDS, k=12))
            (self.documents / f"{number}.txt").write_text(f"Note {number} is about the {words}.")
        self.clean = self.new()
        self.run("index", self.documents, index=self.clean)  # The first run builds the graph too.
        _, self.seconds = common.timed(partial(self.run, "index", self.documents, index=self.new()))

    def new(self, url: str | None = None) -> str:
        name = f"faults_{uuid.uuid4().hex}"
        return f"{url}?schema={name}" if url else str(self.folder / name)

    def start(
        self, *words: object, index: str = "", under: Sequence[str] = (), **options
    ) -> subprocess.Popen:
        command = [*under, sys.executable, "-m", "qarac", *map(str, words)]
        command += ["--index", index] if index else []
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, **pipes, **options)

    def run(self, *words: object, **options) -> str:
        return self.ending(self.start(*words, **options))

    def error(self, *words: object, **options) -> str:
        said = self.run(*words, **options)
        assert said, "the fault went unnoticed"
        return said

    def ending(self, process: subprocess.Popen) -> str:
        """Wait for a process, and return its one line of error, or "" if it succeeded."""
        said = process.communicate()[1].strip()
        if process.returncode == 0:
            return ""
        last = said.rpartition("\n")[2]
        is_clear = (
            last.startswith("Error: ") and "Unexpected" not in last and "Traceback" not in said
        )
        assert is_clear, said
        assert process.returncode in (2, 3)
        return last.replace(str(self.folder), "FOLDER")

    def recover(self, index: str) -> None:
        assert not self.run("index", self.documents, index=index)
        assert contents(index) == contents(self.clean), "something was lost or doubled"


def contents(location: str) -> object:
    store = open_store(location)
    with store.reading():
        passages = {digest: store.content(digest).passages for digest in store.readings()}
        counts = store.count_passages(), [store.frequency((word,), 10**6) for word in WORDS]
        found = store.roots(), store.files(), passages, counts
    store.close()
    return found


def kills(rig: Rig, count: int, url: str | None = None) -> str:
    """Kill `index` at random moments until a run finishes. Only kills of a running process count."""
    landed, index = 0, rig.new(url)
    while landed < count:
        process = rig.start("index", rig.documents, index=index)
        time.sleep(rig.rng.uniform(0.3, 1.1) * rig.seconds)
        process.kill()
        process.communicate()
        landed += process.returncode < 0
        if process.returncode >= 0 or landed == count:
            rig.recover(index)
            index = rig.new(url)
    return f"recovered from {landed}"


def two_writers(rig: Rig, url: str | None = None) -> str:
    index = rig.new(url)
    writers = [rig.start("index", rig.documents, index=index) for _ in range(2)]
    endings = [rig.ending(writer) for writer in writers]
    rig.recover(index)
    return max(endings) or "one followed the other"


def askers(rig: Rig) -> str:
    """Search a new folder with `--in` from several processes at once, and then an unchanged one."""
    for _ in range(2):
        started = [rig.start("search", "boiler", "--in", rig.documents) for _ in range(4)]
        assert not max(map(rig.ending, started))
    shutil.rmtree(cached_location(rig.documents.resolve()))
    return "all answered"


def full_disk(rig: Rig) -> str:
    """Imitate a full disk by a limit on each file's size."""
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (300_000, 300_000))
    error = rig.error("index", rig.documents, index=(index := rig.new()), preexec_fn=limit)
    rig.recover(index)
    return error


def read_only_folder(rig: Rig) -> str:
    index = Path(shutil.copytree(rig.clean, rig.new()))
    for path in (*index.iterdir(), index):
        path.chmod(0o555)
    assert not rig.run("search", "boiler", index=str(index), under=UNPRIVILEGED)
    error = rig.error("index", "--reencode", index=str(index), under=UNPRIVILEGED)
    for path in (index, *index.iterdir()):
        path.chmod(0o755)
    rig.recover(str(index))
    return error


def database_restart(rig: Rig, url: str, command: str) -> str:
    index = rig.new(url)
    process, store = rig.start("index", rig.documents, index=index), open_store(index)
    while process.poll() is None and not (store.exists() and store.files()):
        time.sleep(0.01)
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)
    error = rig.ending(process)
    rig.recover(index)
    return error or "it had finished"


class CutOff(http.server.BaseHTTPRequestHandler):
    """A hub that promises a file, and hangs up."""

    def do_HEAD(self) -> None:
        self.send_response(200)
        headers = {"X-Repo-Commit": "0" * 40, "ETag": '"1"', "Content-Length": "9999"}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    do_GET = do_HEAD

    def log_message(self, *_: object) -> None:
        pass


def cut_off_download(rig: Rig) -> str:
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), CutOff) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        bare = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(rig.folder / "hub"),
            "QARAC_CACHE": str(rig.folder / "cache"),
            "no_proxy": "127.0.0.1",
        }
        error = rig.error("index", rig.documents, index=(index := rig.new()), env=bare)
        hub.shutdown()
    assert not list((rig.folder / "hub").rglob("snapshots/*/*")), (
        "half a file was kept as the model"
    )
    rig.recover(index)
    return error


def damaged(rig: Rig, file: Path, index: str) -> str:
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 4] + rig.rng.randbytes(len(data) // 2))
    error = rig.error("search", "boiler", index=index)
    assert "damaged" in error
    return error


def damaged_index(rig: Rig) -> str:
    index = shutil.copytree(rig.clean, rig.new())
    error = damaged(rig, Path(index, "index.sqlite"), index)
    assert rig.error("index", index=index) == error
    return error


def damaged_pack(rig: Rig) -> str:
    rig.run("pack", "--budget", "12MB", "--output", pack := rig.new(), index=rig.clean)
    return damaged(rig, Path(pack), pack)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--postgres", metavar="URL")
    parser.add_argument("--restart", metavar="COMMAND")
    options = parser.parse_args()
    faults: dict[str, Callable[[Rig], str]] = {"kills": partial(kills, count=options.kills)}
    file_faults = full_disk, read_only_folder, cut_off_download, damaged_index, damaged_pack
    for fault in (two_writers, askers, *file_faults):
        faults[fault.__name__] = fault
    if url := options.postgres:
        faults["postgres_kills"] = partial(kills, count=max(1, options.kills // 10), url=url)
        faults["postgres_two_writers"] = partial(two_writers, url=url)
        if options.restart:
            faults["database_restart"] = partial(database_restart, url=url, command=options.restart)
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch))
        for name, fault in faults.items():
            common.report(fault=name, outcome=fault(rig))


if __name__ == "__main__":
    main()
