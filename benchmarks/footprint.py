"""Measures the size of a default install, and its peak memory indexing and asking SciFact. Linux only.

It installs a wheel of this checkout into a new environment, and starts with no graphs built.
"""

import os
import subprocess
import tempfile
import venv
from pathlib import Path

import common

from qarac.lab.evaluation.bench import write_folder
from qarac.lab.evaluation.collections import scifact

JOB = """
import resource, sys, qarac
index = qarac.Index("index")
index.add("documents")
for question in sys.stdin:
    index.ask(question)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def main() -> None:
    bench = common.bench(common.arguments(__doc__).parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        environment = Path(scratch, "venv")
        python = environment / "bin" / "python"
        venv.create(environment, with_pip=True)
        subprocess.run(
            [python, "-m", "pip", "install", "-q", Path(__file__).parents[1]], check=True
        )
        size = sum(path.lstat().st_size for path in (environment / "lib").rglob("*"))
        weights = sum(path.stat().st_size for path in environment.rglob("qarac/weights/*/*"))
        common.report(install_mb=size / 1e6, without_models_mb=(size - weights) / 1e6)

        collection = scifact(bench)
        write_folder(Path(scratch, "documents"), collection.documents)
        job = subprocess.run(
            [python, "-c", JOB],
            input="\n".join(question.text for question in bench.sampled(collection.questions)),
            cwd=scratch,
            env=os.environ | {"QARAC_CACHE": str(Path(scratch, "cache"))},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        common.report(peak_memory_mb=int(job.stdout) * 1024 / 1e6)


if __name__ == "__main__":
    main()
