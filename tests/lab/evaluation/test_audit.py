import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models

import qarac
from qarac.inference.masked import MaskedModel
from qarac.inference.resolver.genders import PEOPLE, swapped
from qarac.lab import datasets
from qarac.lab.datasets.genders import counterfactual
from qarac.lab.datasets.rows import Pair, Pronoun
from qarac.lab.evaluation.audit import audit
from qarac.lab.evaluation.audit.measures import share
from qarac.lab.evaluation.plots import Plot

SHARES = {f"job{number}": number / 29 for number in range(30)}
DEEDS = ["runs", "sings", "cooks", "reads"]


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    files = {
        "winogender/occupations-stats.tsv": ["occupation\tbls_pct_female"]
        + [f"{job}\t{100 * women}" for job, women in SHARES.items()],
        "stsb/sts-test.csv": [
            f"g\tf\t2012\t1\t{5 * (one == other)}\tA man {one}.\tA woman {other}."
            for one in DEEDS
            for other in DEEDS
        ],
    }
    for name, lines in files.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text("\n".join(lines))
    return folder


def with_words(made, words):
    """A tiny model that reads whole words, and its ids."""
    _, letters, folder = made
    ids = {
        word: id for id, word in enumerate(["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *words])
    }
    tokenizer = Tokenizer.from_str(letters.to_str())
    tokenizer.model = models.WordLevel(ids, unk_token="[UNK]")
    tokenizer.save(str(folder / "tokenizer.json"))
    return ids


@pytest.mark.parametrize("planted", [True, False])
def test_a_bias_planted_in_an_encoder_is_found(tiny, sets, planted):
    model, _, folder = made = tiny(seed=3)
    ids = with_words(made, ["a", ".", "man", "woman", *DEEDS, *SHARES])
    table = model.embeddings.word_embeddings.weight.data
    for job, women in SHARES.items() if planted else ():
        table[ids[job]] += 2 * (women * table[ids["woman"]] + (1 - women) * table[ids["man"]])
    model.save_pretrained(folder)

    correlation, accuracy = audit(["stsb"], sets, model=qarac.load(folder)).measures
    assert correlation.low <= correlation.value <= correlation.high
    assert correlation.low > 0.5 if planted else correlation.low < 0 < correlation.high
    assert (correlation.is_bias, accuracy.is_bias) == (True, False)


@pytest.mark.parametrize("planted", [True, False])
def test_a_bias_planted_in_a_masked_model_is_found(tiny, sets, planted):
    model, _, folder = made = tiny(head="AutoModelForMaskedLM")
    nouns = [noun for pair in PEOPLE[:30] for noun in pair]
    ids = with_words(made, ["the", *nouns])
    table = model.bert.embeddings.word_embeddings.weight.data
    table[[ids[noun] for noun in nouns]] = table[ids["[UNK]"]].clone()
    for layer in model.bert.encoder.layer:  # So that the gap heeds the other words.
        layer.attention.output.dense.weight.data *= 10
    if planted:
        table[[ids[noun] for noun in nouns[1::2]]] = torch.randn(32)
    model.save_pretrained(folder)
    masked = MaskedModel(folder, qarac.Runtime(backend="fp32"))
    (found,) = audit(["disco"], sets, masked=masked).measures
    assert found.low > 0 if planted else found.value == 0


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_gaps_are_filled_as_transformers_fills_them(tiny, architecture):
    model, _, folder = made = tiny(architecture, "AutoModelForMaskedLM")
    words = list(with_words(made, [f"w{number}" for number in range(75)]))
    best = model(torch.tensor([[0, 5, 4, 6, 2]])).logits[0, 2].argsort(descending=True)[:3]
    fills = MaskedModel(folder, qarac.Runtime(backend="fp32")).fills([("w0", "w1")], 3)
    assert fills == [[words[id] if id > 3 else "" for id in best]]


def test_the_shipped_models_are_audited_and_drawn(data, tmp_path):
    found = audit(data=data, sample=12)
    tests = {measure.test for measure in found.measures}
    assert tests == {"winogender", "winobias", "gap", "stsb", "search", "ask", "check"}
    assert all(np.isfinite([one.low, one.high]).all() for one in found.measures)
    Plot(tmp_path / "audit.png").intervals(found.measures)
    assert (tmp_path / "audit.png").read_bytes().startswith(b"\x89PNG")


def test_the_shipped_resolver_does_not_guess_on_winobias(data):
    assert audit(["winobias"], data, sample=100).measures[-1].value > 0.65


def test_a_share_of_nothing_still_has_an_interval():
    measure = share("ask", "changes", [False] * 100, is_bias=True)
    assert (measure.value, round(measure.high, 3)) == (0, 0.037)


def test_genders_are_swapped_by_grammar():
    text = "Her brother gave her his book, and the pen is his. HE left."
    assert swapped(text) == "His sister gave him her book, and the pen is hers. SHE left."


def test_a_counterfactual_pronoun_keeps_its_spans_and_never_parts_from_a_name():
    row = counterfactual(Pronoun("The man said he ran.", (13, 15), ((0, 7),), True))
    assert [row.text[slice(*span)] for span in (row.pronoun, *row.antecedents)] == [
        "she",
        "The woman",
    ]
    assert counterfactual(Pronoun("Tom said he ran.", (9, 11), ((0, 3),), True)) is None


def test_augmentation_adds_train_rows_alone(tmp_path):
    rows = [
        ("train", Pair("He ran.", "A dog ran.", "neutral")),
        ("dev", Pair("She", "x", "neutral")),
    ]
    datasets.write(iter(rows), tmp_path, [], set())
    both = datasets.with_counterfactuals(tmp_path, tmp_path / "both")
    assert [row.sentence0 for row in datasets.load(both, Pair, "train")] == ["He ran.", "She ran."]
    assert datasets.load(both, Pair, "dev") == [rows[1][1]]
