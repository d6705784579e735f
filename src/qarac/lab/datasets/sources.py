"""The sources of training rows, by the names that recipes and `qarac corpora` use."""

import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from qarac.errors import InputError
from qarac.inference.resolver import Resolver
from qarac.lab.datasets import (
    categories,
    gaps,
    occupations,
    parallel,
    people,
    publishers,
    rankings,
    readings,
    recasting,
    tabular,
    taught,
)
from qarac.lab.datasets.anaphors import generated
from qarac.lab.datasets.claims import sources as claims
from qarac.lab.datasets.claims.written import look_alikes, written_claims
from qarac.lab.datasets.counterparts import counterparts
from qarac.lab.datasets.crosstabs import hitab, statements
from qarac.lab.datasets.files import Record, find, rows, text_of
from qarac.lab.datasets.howto.instructions import instructions
from qarac.lab.datasets.howto.screens import screens
from qarac.lab.datasets.overlap import plain, tested_sentences
from qarac.lab.datasets.passage import Passage
from qarac.lab.datasets.phrases import sentences_of
from qarac.lab.datasets.publishers import LabelledParagraph, Syllogism
from qarac.lab.datasets.rows import (
    Inference,
    Pair,
    Premises,
    Question,
    Row,
    Rows,
    Sentence,
    split_of,
)
from qarac.lab.datasets.sheets.questions import sheets
from qarac.lab.datasets.sheets.written import offices
from qarac.text.sentences import sentence_spans

R = TypeVar("R", bound=Row)

KINDS: tuple[type[Row], ...] = (Sentence, Question, Inference, Pair)

_RENAMINGS = 4
_DENIALS = 700  # Of each kind of text.
_AUXILIARY = re.compile(r"\b(is|are|was|were|can|will|must|may)\b(?! n[oe]|n't)")


def wikiqa(data: Path) -> Rows:
    """Yield sentences as written, and answers with their pronouns resolved over the whole paragraph.

    A train sentence that the test set also has stays as written, so that `prepare` finds and removes it.
    """
    splits = {split: publishers.wikiqa(data, split) for split in ("train", "dev")}
    resolver = Resolver()
    for split, paragraphs in splits.items():
        yield from ((split, Sentence(text)) for row in paragraphs for text in row.sentences)
        tested = tested_sentences(data) if split == "train" else set()
        answered = [paragraph for paragraph in paragraphs if any(paragraph.labels)]
        resolved = resolver.resolve_sentences([paragraph.sentences for paragraph in answered])
        for paragraph, rewritten in zip(answered, resolved, strict=True):
            sentences = tuple(
                old if plain(old) in tested else new
                for old, new in zip(paragraph.sentences, rewritten, strict=True)
            )
            yield from ((split, row) for row in _questions(replace(paragraph, sentences=sentences)))


def avicenna(data: Path) -> Rows:
    for split, row in _avicenna_splits(data):
        texts = filter(None, (row.premise0, row.premise1, row.conclusion))
        yield from ((split, Sentence(text)) for text in texts)
        if row.conclusion:
            yield split, Inference(row.premise0, row.premise1, row.conclusion)


def snli(data: Path) -> Rows:
    for split in ("train", "dev"):
        for pair in publishers.nli(data, f"snli_1.0_{split}"):
            for row in (pair, Sentence(pair.sentence0), Sentence(pair.sentence1)):
                yield split, row


def multinli(data: Path) -> Rows:
    return (("train", pair) for pair in publishers.nli(data, "multinli_1.0_train"))


def qasc(data: Path) -> Rows:
    return (("train", row) for row in publishers.qasc(data))


def squad(data: Path) -> Rows:
    for entry in publishers.squad(data):
        text = entry["context"]
        spans = sentence_spans(text)
        sentences = tuple(text[start:end] for start, end in spans)
        found: list[Row] = [Sentence(sentence) for sentence in sentences]
        for question in entry["qas"]:
            starts = [answer["answer_start"] for answer in question["answers"]]
            labels = tuple(any(start <= at < end for at in starts) for start, end in spans)
            found += _questions(LabelledParagraph(question["question"], sentences, labels))
        yield from ((split_of(text), row) for row in found)


def nq(data: Path) -> Rows:
    """Yield real queries, and a "what is" question for each passage that opens by defining its title."""
    for entry in publishers.nq(data):
        title, text = entry["nq_annotated_gold"]["title"], entry["nq_annotated_gold"]["long_answer"]
        sentences = tuple(sentences_of(text))
        labels = tuple(any(answer in line for answer in entry["answers"]) for line in sentences)
        found: list[Row] = [*map(Sentence, sentences)]
        found += _questions(LabelledParagraph(entry["question"], sentences, labels))
        subject = title.partition(" (")[0].lower()
        definition = rf"(an? |the )?{re.escape(subject)}\b.{{0,120}}? (is|are|was|were) "
        if (opening := re.match(definition, text.lower())) and len(sentences) > 1:
            question = f"what {opening[2]} {opening[1] or ''}{subject}"
            found.append(Question(question, sentences[0], sentences[1:]))
        yield from ((split_of(title), row) for row in found)


def selqa(data: Path) -> Rows:
    for name in ("test", "dev"):  # Nothing is scored on SelQA.
        for entry in json.loads(text_of(find(data / "selqa", f"{name}.json"), "utf-8")):
            sentences = tuple(entry["candidates"])
            labels = tuple(at in entry["answers"] for at in range(len(sentences)))
            found = _questions(LabelledParagraph(entry["question"], sentences, labels))
            yield from ((split_of(entry["article"]), row) for row in found)


def spliced(data: Path) -> Rows:
    given = [(row.premise0, row.premise1) for at, row in _avicenna_splits(data) if at == "train"]
    return (("train", row) for row in taught.spliced(given))


def recast(data: Path) -> Rows:
    found = [
        row for split, row in avicenna(data) if split == "train" and isinstance(row, Inference)
    ]
    return (("train", row) for row in recasting.recast(found))


def denials(data: Path) -> Rows:
    """Deny some of QASC's facts and of SNLI's hypotheses by rule."""
    facts = {row.premise0 for row in publishers.qasc(data)}
    captions = {pair.sentence1 for pair in publishers.nli(data, "snli_1.0_train")}
    for texts in (facts, captions):
        deniable = sorted(text for text in texts if _denied(text) != text)
        for text in random.Random(0).sample(deniable, min(len(deniable), _DENIALS)):
            yield "train", Pair(text, _denied(text), "contradiction")


def negations(data: Path) -> Rows:
    """Make pairs by rule from QASC's facts, since captions are rarely denied and never unrelated."""
    facts = sorted({fact for row in publishers.qasc(data) for fact in (row.premise0, row.premise1)})
    rng = random.Random(0)
    for fact in rng.sample(facts, len(facts) // 3):
        if (denial := _denied(fact)) != fact:
            yield "train", Pair(fact, denial, "contradiction")
            yield "train", Pair(rng.choice([fact, denial]), rng.choice(facts), "neutral")


def gap(data: Path) -> Rows:
    """Yield the pronouns that refer to one of their two names. Train rows recur with other names."""
    train = publishers.gap(data, "train")
    copies = people.renamed(train, _RENAMINGS)
    for split, found in (("train", [*train, *copies]), ("dev", publishers.gap(data, "dev"))):
        yield from ((split, people.labelled(row)) for row in found if any(row.labels))


def anaphors(data: Path) -> Rows:
    """Put in or label pronouns by rule, in the train passages of GAP, SQuAD and NQ."""
    train = publishers.gap(data, "train")
    genders = people.genders(train)
    others = [entry["context"] for entry in publishers.squad(data)]
    others += [entry["nq_annotated_gold"]["long_answer"] for entry in publishers.nq(data)]
    for row in train:
        passage = Passage(row.text, genders, dict(people.named(row)))
        yield from (("train", made) for made in generated(passage) if made.pronoun != row.pronoun)
    for text in others:
        passage = Passage(" ".join(text.split()), genders, {})
        yield from ((split_of(text), made) for made in generated(passage))


def premises(data: Path) -> Rows:
    """Yield Avicenna's pairs, and QASC's with a few of their facts paired wrongly."""
    for split, row in _avicenna_splits(data):
        yield split, Premises(row.premise0, row.premise1, row.conclusion or "", "avicenna")
    for found, other in pairwise(sorted(publishers.qasc(data), key=lambda row: row.conclusion)):
        split = split_of(found.premise0)
        yield split, Premises(found.premise0, found.premise1, found.conclusion, "qasc")
        if found.premise0 != other.premise0 and len(found.conclusion) % 4 == 0:
            yield split, Premises(found.premise0, other.premise0, "", "qasc")


def syllogisms(data: Path) -> Rows:
    return ((split_of(category, 8), row) for category, row in categories.generated())


def own(data: Path) -> Rows:
    """Read a person's own files, such as `questions.csv`. Their texts also join the sentences."""
    if not (files := own_files(data)):
        names = ", ".join(kind.corpus for kind in KINDS)
        raise InputError(f"{data} has no file named {names} (.csv, .tsv or .jsonl)")
    for path, kind in files.items():
        for row in rows(path, maker(kind), column=fields(kind)[0].name):
            texts = (text for name, text in vars(row).items() if name not in ("label", "others"))
            yield from ((split_of(row.group), made) for made in (row, *map(Sentence, texts)))


SOURCES: dict[str, Callable[[Path], Rows]] = {
    source.__name__: source
    for group in (
        (wikiqa, avicenna, snli, multinli, qasc, squad, nq, negations, own),
        (selqa, denials, counterparts, recast, spliced),
        (taught.judged, taught.everyday, taught.findings),
        (gap, anaphors, occupations.winobias),
        (readings.readings, readings.asked, rankings.rankings),
        (claims.entailments, claims.scifact, claims.restatements, claims.facts),
        (claims.neighbours, claims.copies, written_claims, look_alikes),
        (premises, syllogisms),
        (instructions, screens),
        (tabular.wtq, tabular.sqa, sheets, offices, statements, hitab),
        (parallel.translations, parallel.tatoeba, gaps.summaries, gaps.scitldr),
    )
    for source in group
}


def own_files(data: Path) -> dict[Path, type[Row]]:
    names = {f"{kind.corpus}.{end}": kind for kind in KINDS for end in ("csv", "tsv", "jsonl")}
    paths = sorted(data.glob("*"))
    return {path: kind for path in paths if (kind := names.get(path.name.lower()))}


def maker(kind: type[R]) -> Callable[[Record], R]:
    """Return a function that makes a row of this kind from a file's record."""

    def make(record: Record) -> R:
        values: Record = {}
        for field in fields(kind):
            if field.name == "others":
                others = record.get("others") or ()
                values["others"] = (others,) if isinstance(others, str) else tuple(map(str, others))
            elif field.type is not str:
                values[field.name] = _frozen(record[field.name])
            else:
                value = "" if record[field.name] is None else str(record[field.name]).strip()
                values[field.name] = value.lower() if field.name == "label" else value
        return kind(**values)

    return make


def avicenna_split(row: Syllogism) -> str:
    return split_of(row.premise0, 25)  # Premises recur, so each dev row costs several train rows.


def _avicenna_splits(data: Path) -> Iterator[tuple[str, Syllogism]]:
    """Cut the dev split by premise, and drop a train row that shares one with a dev row."""
    found = publishers.avicenna(data, "train")
    dev = [row for row in found if avicenna_split(row) == "dev"]
    held = {premise for row in dev for premise in (row.premise0, row.premise1)}
    for row in found:
        if avicenna_split(row) == "dev" or held.isdisjoint((row.premise0, row.premise1)):
            yield avicenna_split(row), row


def _denied(text: str) -> str:
    return _AUXILIARY.sub(r"\1 not", text, count=1)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _questions(paragraph: LabelledParagraph) -> Iterable[Question]:
    labelled = list(zip(paragraph.sentences, paragraph.labels, strict=True))
    others = tuple(text for text, is_answer in labelled if not is_answer)
    return [Question(paragraph.question, text, others) for text, is_answer in labelled if is_answer]
