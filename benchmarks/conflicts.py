"""Times `conflicts` beside indexing at two sizes, and measures whether stance vectors find more pairs.

`--sample N` is the number of SQuAD 2.0 dev paragraphs in the larger collection.
"""

import tempfile
from pathlib import Path

import common
import numpy as np

import qarac
from qarac.checking.pairing import MIN_COSINE
from qarac.inference.encoder.geometry import unit
from qarac.lab.evaluation.bench import Bench, sentences_in, write_folder
from qarac.lab.evaluation.contradictions import articles, planted


def speed(bench: Bench) -> None:
    paragraphs = [
        (article["title"], paragraph["context"])
        for article in bench.articles("squad2/dev-v2.0.json")
        for paragraph in article["paragraphs"]
    ][: bench.sample]
    for size in (len(paragraphs) // 10, len(paragraphs)):
        documents: dict[str, str] = {}
        for title, text in paragraphs[:size]:
            documents[title] = f"{documents.get(title, title.replace('_', ' '))}\n\n{text}"
        with tempfile.TemporaryDirectory() as scratch:
            index = qarac.Index(Path(scratch, "index"))
            _, indexing = common.timed(index.add, write_folder(Path(scratch, "docs"), documents))
            _, first = common.timed(index.conflicts)
            _, again = common.timed(index.conflicts)
        common.report(paragraphs=size, indexing=indexing, first_run=first, second_run=again)


def stance(bench: Bench) -> None:
    """Count how often a planted dev sentence's opposite is among its two best candidates."""
    rows = [row for row in planted(bench) if row.cue]
    found: dict[float, int] = dict.fromkeys((0, 0.1, 0.3), 0)
    for name, text in articles(bench, rows).items():
        sentences = [" ".join(sentence.split()) for sentence in sentences_in(text)]
        topics = unit(bench.model.embed_texts(sentences))
        for row in (row for row in rows if row.article == name):
            cosines = topics @ unit(bench.model.embed_texts([row.sentence]))[0]
            near = [number for number in np.argsort(-cosines)[:12] if cosines[number] >= MIN_COSINE]
            agreement = np.array(
                [bench.model.consistency(row.sentence, sentences[n]) for n in near]
            )
            for weight in found:
                best = np.argsort(weight * agreement - cosines[near])[:2]
                found[weight] += any(row.cue in sentences[near[place]] for place in best)
    common.report(planted=len(rows), proposed_by_stance_weight=found)


if __name__ == "__main__":
    options = common.arguments(__doc__).parse_args()
    stance(Bench(data=options.data, split="dev"))
    speed(common.bench(options))
