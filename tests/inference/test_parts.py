"""`Index` takes each model by name, by folder or as an object."""

import numpy as np
import pytest

import qarac
from qarac.inference import AnswerSpan, Entailment
from qarac.inference.verifier import load_verifier


class Letters:
    name = identity = "letters"
    is_multilingual = False

    def embed_texts(self, texts):
        counts = [[text.count(letter) + 0.1 for letter in "aeiouxyz"] for text in texts]
        return np.array(counts, np.float32).reshape(-1, 8)

    embed_queries = embed_texts

    def knows_word(self, word):
        return True


class Contrary:
    identity = "contrary"

    def classify(self, pairs):
        return [Entailment(0.9, 0.05, 0.05) for _ in pairs]

    def logits(self, question, passages):
        return [9.0 * ("oven" in passage) for passage in passages]

    def read(self, question, passage, *, skip=0):
        start = passage.find("tenant", skip)
        return AnswerSpan(start, start + 6, 18.0, 1.0) if start >= 0 else None

    def knows_word(self, word):
        return True


def test_an_encoder_of_ones_own(docs, write, tmp_path):
    write("z.txt", "Zyzzyx zyzzyx."), write("a.txt", "A banana.")
    index = qarac.Index(tmp_path / "index", model=Letters())
    index.add(docs)
    assert index.search("zzz", keyword_weight=0)[0].source.quote == "Zyzzyx zyzzyx."
    with pytest.raises(qarac.InputError, match="no weights"):
        index.pack(tmp_path / "pack", "1GB")


def test_the_other_models_as_objects(examples):
    own = dict.fromkeys(("reader", "reranker", "verifier"), Contrary())
    index = qarac.Index(examples.status().location, **own)
    assert index.check("The landlord maintains the roof.").verdict == "refuted"
    assert "oven" in index.search("rent", rerank=True)[0].passage
    assert index.ask("How much is the deposit?", min_confidence=0).text == "tenant"


def test_the_other_models_by_name(examples):
    index = qarac.Index(
        examples.status().location,
        reader="reader-1",
        reranker="cross-encoder/ms-marco-MiniLM-L6-v2",
        verifier="cross-encoder/nli-MiniLM2-L6-H768",
    )
    assert "5,550" in index.ask("How much is the deposit?", min_confidence=0).text
    assert index.check("The landlord maintains the roof.").supporting


def test_a_verifiers_labels_are_read_from_its_config(tiny):
    def verifier(*labels):
        settings = {"id2label": dict(enumerate(labels))}
        return load_verifier(tiny("bert", "AutoModelForSequenceClassification", **settings)[2])

    (one,) = verifier("contradiction", "entailment", "neutral").classify([("a cat", "a dog")])
    (other,) = verifier("ENTAILMENT", "NEUTRAL", "CONTRADICTION").classify([("a cat", "a dog")])
    assert one[:3] == pytest.approx((other.entailment, other.neutral, other.contradiction))
    with pytest.raises(qarac.InputError, match="must name the labels"):
        verifier("yes", "no").classify([("a cat", "a dog")])


def test_being_multilingual_is_measured(multilingual, model):
    base = qarac.load("sentence-transformers/all-MiniLM-L6-v2")
    assert [one.is_multilingual for one in (multilingual, model, base)] == [True, False, False]
