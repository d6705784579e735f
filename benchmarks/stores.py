"""Scores search on SciFact from SQLite, and from a copy of that index in PostgreSQL."""

import common

import qarac
from qarac.lab.evaluation.answers import score_search
from qarac.lab.evaluation.collections import scifact


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("url", help="a postgresql:// location that holds no other index")
    options = parser.parse_args()
    bench = common.bench(options)
    collection = scifact(bench)
    embedded, _ = bench.indexed(collection.name, collection.documents)
    status, seconds = common.timed(embedded.copy, options.url)
    common.report(passages=status.passages, copy_seconds=seconds)
    for name, index in (("sqlite", embedded), ("postgresql", qarac.Index(options.url))):
        figures, seconds = common.timed(score_search, bench, collection, index)
        common.report(store=name, **figures, seconds_a_search=seconds / figures["questions"] / 3)


if __name__ == "__main__":
    main()
