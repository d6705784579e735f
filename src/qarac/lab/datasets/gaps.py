"""Gap sentences (Zhang et al. 2020) from documents, and examples of summaries."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from qarac.errors import MissingExtraError
from qarac.lab.datasets import files
from qarac.lab.datasets.rows import GAP, Gapped, Rows, Summarised, with_dev
from qarac.summaries.material import in_files
from qarac.text.sentences import sentence_spans

MAX_EXAMPLES = 1000

_GAP_SHARE = 0.2
_MAX_WORDS = 260  # In one row, which leaves room in 512 tokens.
_MIN_SENTENCES = 3


def summaries(data: Path) -> Rows:
    """Read a person's own documents, and any `summaries.csv` with `document` and `summary`."""
    table = files.own(data, Summarised.corpus)
    examples = files.rows(table, _example, column="summary") if table else []
    documents = [
        [line.text for line in lines]
        for lines in in_files([data.resolve()]).documents
        if not (table and lines[0].evidence.files[0].path == table.resolve())
    ]
    return _rows([*documents, *(_sentences(row.source) for row in examples)], examples)


def scitldr(data: Path) -> Rows:
    """Read SciTLDR's train abstracts as documents, and their authors' summaries as examples."""
    lines = files.text_of(files.find(data / "scitldr", "train.jsonl"), "utf-8").splitlines()
    records = [json.loads(line) for line in lines]
    documents = [[sentence.strip() for sentence in row["source"]] for row in records]
    pairs = zip(documents, records, strict=True)
    return _rows(documents, [Summarised(" ".join(text), row["target"][0]) for text, row in pairs])


def gapped(sentences: Sequence[str]) -> Gapped:
    """Hide the sentences with the highest ROUGE-1 against the rest, and make them the target."""
    try:
        from rouge_score.rouge_scorer import RougeScorer
    except ModuleNotFoundError as error:
        raise MissingExtraError("ROUGE", "train") from error
    scorer, rows = RougeScorer(["rouge1"]), range(len(sentences))

    def principal(row: int) -> float:
        rest = " ".join(sentences[other] for other in rows if other != row)
        return float(scorer.score(rest, sentences[row])["rouge1"].fmeasure)

    hidden = sorted(sorted(rows, key=principal, reverse=True)[: round(_GAP_SHARE * len(rows)) or 1])
    shown = (GAP if row in hidden else sentences[row] for row in rows)
    return Gapped(" ".join(shown), " ".join(sentences[row] for row in hidden))


def _rows(documents: Iterable[Sequence[str]], examples: Sequence[Summarised]) -> Rows:
    yield from with_dev([gapped(run) for sentences in documents for run in _runs(sentences)])
    yield from with_dev(examples[:MAX_EXAMPLES])


def _runs(sentences: Sequence[str]) -> Iterator[list[str]]:
    runs: list[list[str]] = [[]]
    for sentence in sentences:
        if len(" ".join([*runs[-1], sentence]).split()) > _MAX_WORDS:
            runs.append([])
        runs[-1].append(sentence)
    return (run for run in runs if len(run) >= _MIN_SENTENCES)


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _example(record: files.Record) -> Summarised:
    return Summarised(str(record["document"]).strip(), str(record["summary"]).strip())
