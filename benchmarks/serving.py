"""Measures `qarac serve` under 16 clients beside the library's best rate, and again as files change.

The collection is XQuAD's English articles. Linux only, since it reads the server's memory in /proc.
"""

import http.client
import itertools
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import common

import qarac
from qarac.lab.evaluation.bench import write_folder
from qarac.lab.evaluation.collections import xquad

CLIENTS = 16
OK = 200

Asker = Callable[[str], int]


def load(askers: Sequence[Asker], questions: Sequence[str], seconds: float) -> tuple[float, int]:
    """Return the answers a second, and the number of errors. Every run asks in the same order."""
    queue, start = itertools.cycle(questions), time.perf_counter()

    def work(ask: Asker) -> Counter[int]:
        statuses: Counter[int] = Counter()
        while time.perf_counter() - start < seconds:
            statuses[ask(next(queue))] += 1
        return statuses

    with ThreadPoolExecutor(len(askers)) as pool:
        statuses = sum(pool.map(work, askers), Counter())
    return statuses[OK] / (time.perf_counter() - start), statuses.total() - statuses[OK]


def client(port: int) -> Asker:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def ask(question: str) -> int:
        body = json.dumps({"question": question})
        connection.request("POST", "/api/ask", body, {"Content-Type": "application/json"})
        with connection.getresponse() as reply:
            reply.read()
            return reply.status

    return ask


@contextmanager
def every(seconds: float, work: Callable[[], object]) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(seconds):
            work()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
            running.result()


def served(location: Path, questions: Sequence[str], seconds: float, *flags: str) -> None:
    command = [sys.executable, "-m", "qarac", "serve", "--index", location, "--port", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.findall(r":(\d+)/", server.stderr.readline())[0])
            status, memory = Path(f"/proc/{server.pid}/status"), []

            def note_memory() -> None:
                memory.append(int(re.findall(r"VmRSS:\s*(\d+)", status.read_text())[0]) // 1000)

            load([client(port) for _ in range(CLIENTS)], questions, seconds / 4)
            with every(seconds / 6.01, note_memory):
                rate, errors = load([client(port) for _ in range(CLIENTS)], questions, seconds)
        finally:
            server.terminate()
    common.report(server=flags, answers_a_second=rate, errors=errors, memory_mb=memory)


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    bench = common.bench(options)
    collection = xquad(bench)
    questions = [question.text for question in bench.sampled(collection.questions, 200)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, location = Path(scratch, "documents"), Path(scratch, "index")
        index = qarac.Index(location)
        index.add(write_folder(folder, collection.documents))

        def ask(question: str) -> int:
            index.ask(question)
            return OK

        load([ask] * CLIENTS, questions, options.seconds / 4)
        for threads in sorted({1, common.THREADS, CLIENTS}):
            rate, _ = load([ask] * threads, questions, options.seconds / 2)
            common.report(library_threads=threads, answers_a_second=rate)
        served(location, questions, options.seconds)

        turns = enumerate(itertools.cycle(sorted(folder.iterdir())))

        def change() -> None:
            number, file = next(turns)
            file.write_text(f"{file.read_text()}\n\nThis is revision {number}.")
            (folder / f"new-{number}.txt").write_text(f"This is note {number}.")
            (folder / f"new-{number - 3}.txt").unlink(missing_ok=True)

        with every(1, change):
            served(location, questions, options.seconds, "--watch")
        indexed = sum("This is revision" in hit.passage for hit in index.search("revision", 1000))
        common.report(edits=next(turns)[0], edited_passages_found=indexed)


if __name__ == "__main__":
    main()
