"""Measures whether search gains from resolving pronouns first, on two of SQuAD's training articles.

Each paragraph is a document, and the resolver reads each article whole.
"""

import common

from qarac.inference.resolver import Resolver
from qarac.lab.evaluation.answers import score_search
from qarac.lab.evaluation.collections import Collection, Question


def main() -> None:
    bench = common.bench(common.arguments(__doc__).parse_args())
    articles = bench.articles("squad2/train-v2.0-first10.json")[:2]
    written = [[entry["context"] for entry in article["paragraphs"]] for article in articles]
    questions = [
        Question(asked["question"], (), frozenset([f"d{number}-{place}"]))
        for number, article in enumerate(articles)
        for place, entry in enumerate(article["paragraphs"])
        for asked in entry["qas"]
        if asked["answers"]
    ]
    for name, texts in (("written", written), ("resolved", Resolver().resolve_sentences(written))):
        documents = {
            f"d{number}-{place}": text
            for number, paragraphs in enumerate(texts)
            for place, text in enumerate(paragraphs)
        }
        collection = Collection(f"pronouns-{name}", documents, questions)
        common.report(text=name, **score_search(bench, collection))


if __name__ == "__main__":
    main()
