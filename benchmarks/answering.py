"""Measures the accuracy and speed of `ask` beside Haystack's, on one collection. Neither may decline."""

import compileall
import tempfile
from pathlib import Path
from statistics import fmean, median, stdev

import common
import haystack_peer
import torch

import qarac
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.metrics import token_f1

STARTS = 3


def first_answer_seconds(*command: str) -> float:
    """Time a new process that has a ready index."""
    return median(common.process_seconds(*command) for _ in range(STARTS))


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("collection", choices=["xquad", "nq", "covidqa"])
    parser.add_argument(
        "--start", action="store_true", help="also time a new process's first answer"
    )
    options = parser.parse_args()
    torch.set_num_threads(common.THREADS)

    bench = common.bench(options)
    collection = getattr(collections, options.collection)(bench)
    index, _ = bench.indexed(collection.name, collection.documents)
    texts = collection.documents.values()
    # XQuAD's paragraphs are Haystack's natural documents; elsewhere its splitter decides.
    store = haystack_peer.indexed(
        "\n\n".join(texts).split("\n\n") if options.collection == "xquad" else texts
    )
    systems = {
        "qarac": lambda question: index.ask(question, min_confidence=0).text,
        "haystack": haystack_peer.answerer(store),
    }

    questions = bench.sampled(collection.questions)
    f1, seconds = {}, {}
    for name, answer in systems.items():
        answer(questions[0].text)
        results = [common.timed(answer, question.text) for question in questions]
        f1[name] = [
            token_f1(text, q.answers) for (text, _), q in zip(results, questions, strict=True)
        ]
        seconds[name] = median(taken for _, taken in results)
        common.report(
            system=name, questions=len(questions), f1=fmean(f1[name]), median_seconds=seconds[name]
        )
    differences = [ours - theirs for ours, theirs in zip(f1["qarac"], f1["haystack"], strict=True)]
    common.report(
        f1_lead=fmean(differences),
        standard_error=stdev(differences) / len(differences) ** 0.5,
        warm_speedup=seconds["haystack"] / seconds["qarac"],
    )

    if options.start:
        question = questions[0].text
        with tempfile.TemporaryDirectory() as folder:
            saved = str(Path(folder, "store.json"))
            store.save_to_disk(saved)
            theirs = first_answer_seconds(haystack_peer.__file__, saved, question)
        compileall.compile_dir(qarac.__path__[0], quiet=1)  # As pip did for the peer.
        ours = first_answer_seconds(
            "-m", "qarac", "ask", "--index", index.status().location, question
        )
        common.report(
            qarac_start_seconds=ours, haystack_start_seconds=theirs, start_speedup=theirs / ours
        )


if __name__ == "__main__":
    main()
