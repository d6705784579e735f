import pytest

from qarac.errors import InputError
from qarac.inference.resolver import Resolver
from qarac.lab import datasets
from qarac.lab.datasets.rows import Question, Sentence
from qarac.lab.evaluation.bench import Bench
from qarac.lab.evaluation.coreference import score_gap

OLD = ["Zed7 is a town.", "It is old."]
BIG = ["Zed8 is a town.", "It is big."]


@pytest.fixture(scope="module")
def resolver(trained):
    return Resolver(trained[1])


def test_paragraphs_keep_their_shape(resolver):
    odd = [[], [""], ["", " ", "two\n\nparts", "\ud800"], OLD[:1]]
    assert resolver.resolve_sentences(odd) == odd
    assert resolver.resolve_sentences([]) == []


def test_a_string_is_not_a_paragraph(resolver):
    with pytest.raises(InputError, match="list of sentences"):
        resolver.resolve_sentences(OLD)


def test_wikiqa_answers_are_resolved_and_test_sentences_still_removed(
    trained, tmp_path, monkeypatch
):
    monkeypatch.setattr("qarac.inference.resolver.resolver.DEFAULT", trained[1])
    splits = {"train": [OLD, BIG], "dev": [], "test": [BIG[1:]]}
    for split, paragraphs in splits.items():
        lines = [
            f"Q{number}\twhat\t{sentence}\t{label}\n"
            for number, sentences in enumerate(paragraphs)
            for label, sentence in enumerate(sentences)
        ]
        header = "QuestionID\tQuestion\tSentence\tLabel\n"
        (tmp_path / f"WikiQA-{split}.tsv").write_text(header + "".join(lines))
    counts = datasets.prepare(tmp_path, tmp_path / "sets", ["wikiqa"])
    assert Resolver().resolve_sentences([BIG]) != [BIG]
    assert datasets.load(tmp_path / "sets", Question, "train") == [
        Question("what", "Zed7 is old.", (OLD[0],))
    ]
    assert counts["questions"].overlapping == 1
    assert Sentence(OLD[1]) in datasets.load(tmp_path / "sets", Sentence, "train")


def test_gap_is_scored_with_and_without_its_names(resolver, sources):
    figures = score_gap(Bench(data=sources, model=None, split="train"), resolver)
    assert figures["pronouns"] == 24
    assert figures["names_given"]["f1"] == 1
    assert figures["replaced"]["recall"] <= figures["names_hidden"]["recall"]
