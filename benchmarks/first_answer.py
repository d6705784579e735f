"""Measures how soon `ask --in` answers on a new folder, and what answering early costs.

With a folder of PDFs and a question, it times new processes: that first answer, a full `index`, and
Haystack's indexing and first answer. Without them, it scores the everyday manuals early and in full.
"""

import compileall
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

import common

import qarac
from qarac.lab.datasets.cases import cases
from qarac.lab.evaluation.everyday import score_cases

ROUNDS = 3


def on_a_new_copy(folder: Path, *command: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, folder.name))
        seconds = common.process_seconds("-m", "qarac", *command, "--in", str(copy))
        shutil.rmtree(qarac.Index.of(copy).status().location)
    return seconds


def time_first_answers(folder: Path, question: str) -> None:
    compileall.compile_dir(qarac.__path__[0], quiet=1)  # As pip did for the peer.
    early = median(on_a_new_copy(folder, "ask", question) for _ in range(ROUNDS))
    full = on_a_new_copy(folder, "index")
    common.report(first_answer=early, full_index=full, times_sooner=full / early)
    peer = Path(__file__).with_name("haystack_peer.py")
    theirs = common.process_seconds(str(peer), str(folder), question)
    common.report(haystack=theirs, times_sooner=theirs / early)


def score_early_answers(bench) -> None:
    """Score the collections that are large enough for their vectors to be deferred."""
    early = replace(bench, defer=True)
    large = {
        folder: asked
        for folder, asked in cases(bench.data / "everyday").items()
        if early.index_of(folder).status().unencoded
    }
    for name, one in {"early": early, "full": bench}.items():
        common.report(index=name, collections=[at.name for at in large], **score_cases(one, large))


if __name__ == "__main__":
    parser = common.arguments(__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("question", nargs="?", default="What is this about?")
    options = parser.parse_args()
    if options.folder:
        time_first_answers(options.folder.resolve(), options.question)
    else:
        score_early_answers(common.bench(options))
