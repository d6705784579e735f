"""Measures indexing time, latency, memory and disk, as one index grows to a million passages. Linux only.

XQuAD's articles are real, and the questions are about them. The rest is filler: each passage is four
real sentences drawn at random, and its vector is generated as the sum of theirs.
"""

import multiprocessing
import random
import re
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, median, quantiles

import common
import numpy as np

import qarac
from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.bench import Bench, write_folder
from qarac.lab.evaluation.collections import Question
from qarac.lab.evaluation.metrics import token_f1
from qarac.store.signs import SignTable, sign_bits
from qarac.text.sentences import sentence_spans

PASSAGES_PER_FILE = 100
GAP = "  "
SENTENCE = re.compile(r"[A-Z][a-z].{78,240}\.")


class Filler(qarac.Model):
    """The shipped model, except that a filler passage's vector is the sum of its sentences' vectors."""

    def __init__(self, sentences: list[str]) -> None:
        shipped = qarac.load()
        super().__init__(shipped.name, shipped.source, qarac.Runtime())
        self.vectors = shipped.embed_texts(sentences)
        self._rows = {sentence: row for row, sentence in enumerate(sentences)}

    def encode_answers(self, texts: Iterable[str], *, part: str | None = None) -> Floats:
        texts = list(texts)
        rows = [[self._rows.get(part) for part in text.split(GAP)] for text in texts]
        real = [text for text, parts in zip(texts, rows, strict=True) if None in parts]
        encoded = iter(super().encode_answers(real, part=part))
        return np.array(
            [next(encoded) if None in parts else self.vectors[parts].sum(0) for parts in rows]
        )


def real_sentences(bench: Bench, count: int) -> list[str]:
    found = dict.fromkeys(
        " ".join(text[start:end].split())
        for collection in (collections.nq, collections.covidqa, collections.scifact)
        for text in collection(bench).documents.values()
        for start, end in sentence_spans(text)
    )
    return list(filter(SENTENCE.fullmatch, found))[:count]


def recall(vectors: Floats, queries: Floats, candidates: int, top: int) -> float:
    """Return the share of the `top` true neighbours that the scan of sign bits proposes."""
    table = SignTable([list(enumerate(map(bytes, sign_bits(vectors))))])
    return fmean(
        np.isin(np.argsort(vectors @ -query)[:top], table.nearest(query, candidates)).mean()
        for query in queries
    )


def fill(folder: Path, sentences: Sequence[str], passages: int) -> Path:
    rng = random.Random(folder.name)
    texts = {
        f"f{number}": "\n\n".join(
            GAP.join(rng.choices(sentences, k=4)) for _ in range(PASSAGES_PER_FILE)
        )
        for number in range(round(passages / PASSAGES_PER_FILE))
    }
    return write_folder(folder, texts)


def query(location: Path, questions: Sequence[Question]) -> dict[str, float]:
    """Time searches and answers. Run it in a new process, so that the memory and first search are fresh."""
    index = qarac.Index(location)
    _, first = common.timed(index.search, "a first search")
    searches = [common.timed(index.search, question.text) for question in questions]
    best_hits = [common.timed(index.search, question.text, 1)[1] for question in questions]
    searching_mb = peak_mb()
    asks = [common.timed(index.ask, question.text) for question in questions]
    return {
        "first_search_seconds": first,
        "search_ms": 1000 * median(seconds for _, seconds in searches),
        "search_p95_ms": 1000 * quantiles((seconds for _, seconds in searches), n=20)[-1],
        "one_hit_ms": 1000 * median(best_hits),
        "article_in_top_10": fmean(
            any(Path(hit.source.path).stem in question.documents for hit in hits)
            for (hits, _), question in zip(searches, questions, strict=True)
        ),
        "ask_ms": 1000 * median(seconds for _, seconds in asks),
        "ask_f1": fmean(
            token_f1(answer.text, question.answers)
            for (answer, _), question in zip(asks, questions, strict=True)
        ),
        "searching_peak_mb": searching_mb,
        "asking_peak_mb": peak_mb(),
    }


def peak_mb() -> float:
    """Return this process's peak memory. `getrusage` would give the parent's, which a child inherits."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--sentences", type=int, default=40_000)
    options = parser.parse_args()
    bench = common.bench(options)
    articles = collections.xquad(bench)
    questions = bench.sampled(articles.questions, 100)
    sentences = real_sentences(bench, options.sentences)
    model = Filler(sentences)

    asked = collections.nq(bench).questions[:300] + collections.scifact(bench).questions
    queries = model.embed_queries([question.text for question in asked])
    as_of_a_million = round(1000 * len(sentences) / 1e6)
    common.report(
        real_vectors=len(sentences),
        recall_of_10_in_1000=recall(model.vectors, queries, 1000, 10),
        recall_of_1_in_a_thousandth=recall(model.vectors, queries, as_of_a_million, 1),
    )

    with tempfile.TemporaryDirectory() as scratch:
        location = Path(scratch, "index")
        index = qarac.Index(location, model=model)
        index.add(real := write_folder(Path(scratch, "articles"), articles.documents))
        query(location, questions)  # Builds the graphs.
        seconds = 0.0
        for size in options.sizes:
            folder = fill(real.with_name(str(size)), sentences, size - index.status().passages)
            seconds += common.timed(index.add, folder)[1]
            passages = index.status().passages
            index.close()
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                figures = pool.submit(query, location, questions).result()
            disk = sum(path.stat().st_size for path in location.iterdir())
            common.report(passages=passages, index_seconds=seconds, disk_mb=disk / 1e6, **figures)
        common.report(indexing_peak_mb=peak_mb())


if __name__ == "__main__":
    main()
