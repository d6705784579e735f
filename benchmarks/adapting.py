"""Scores search on a collection's real questions, before and after `adapt`, which never sees them."""

import shutil
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import common

import qarac
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.answers import score_answers, score_search
from qarac.lab.evaluation.word_order import score_word_order
from qarac.lab.training.adaptation.adapt import MINUTES, adapt

QUESTIONS_ASKED = 150


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("collection", choices=["scifact", "covidqa"])
    parser.add_argument("--minutes", type=float, default=MINUTES)
    options = parser.parse_args()
    bench = common.bench(options)
    collection = getattr(collections, options.collection)(bench)
    with bench.indexed(collection.name, collection.documents)[0] as original:
        location = original.status().location

    with tempfile.TemporaryDirectory() as scratch:
        index = qarac.Index(shutil.copytree(location, Path(scratch, "index")))

        def score(when: str, model: qarac.Model) -> None:
            common.report(when=when, **score_search(bench, collection, index))
            common.report(when=when, **score_word_order(replace(bench, model=model)))
            if collection.questions[0].answers:
                common.report(
                    when=when,
                    **score_answers(replace(bench, sample=QUESTIONS_ASKED), collection, index),
                )

        score("before", bench.model)
        result, seconds = common.timed(adapt, index, options.minutes)
        common.report(minutes=seconds / 60, **asdict(result))
        if result.adopted:
            score("after", qarac.load(Path(scratch, "index", index.status().encoder)))


if __name__ == "__main__":
    main()
