import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import qarac
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.text.language import is_foreign

LEASE = "Die Miete beträgt 900 Euro im Monat. Haustiere sind in der Wohnung nicht erlaubt."
OVEN = "The oven must be cleaned every Friday. It heats up in ten minutes."


@pytest.fixture
def mixed(write, docs, tmp_path, multilingual):
    write("vertrag.txt", LEASE)
    write("oven.txt", OVEN)
    assert not qarac.Index(tmp_path / "mixed", model=multilingual).add(docs).notices
    return qarac.Index(tmp_path / "mixed", model=multilingual)


def test_the_index_remembers_its_encoder(mixed, tmp_path):
    hits = qarac.Index(tmp_path / "mixed").search("¿Cuándo hay que limpiar el horno?")
    assert hits[0].source.quote == "The oven must be cleaned every Friday."


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("How much is the rent?", "Die Miete beträgt 900 Euro im Monat."),
        ("Are pets allowed in the flat?", "Haustiere sind in der Wohnung nicht erlaubt."),
        ("烤箱什么时候清洗？", "The oven must be cleaned every Friday."),
    ],
)
def test_ask_gives_a_sentence_and_says_so(mixed, question, sentence):
    answer = mixed.ask(question)
    assert (answer.text, answer.is_sentence) == (sentence, True)
    assert "knows only English" in answer.notices[0]


def test_english_is_still_read_and_other_matters_declined(mixed):
    assert mixed.ask("When must the oven be cleaned?").text.endswith("Friday")
    assert mixed.ask("Wer hat die Weltmeisterschaft im Fußball gewonnen?").text is None


@pytest.mark.parametrize(
    "claim", ["The rent is 900 euros a month.", "Der Ofen wird jeden Freitag gereinigt."]
)
def test_check_says_that_it_cannot_tell(mixed, claim):
    result = mixed.check(claim)
    assert result.verdict == "unknown"
    assert "can't tell" in result.notices[0]


def test_conflicts_say_what_they_left_out(mixed):
    assert "not in English: 1." in mixed.conflicts().notices[0]


def test_the_english_encoder_gives_a_hint(index, write, docs):
    write("oven.txt", OVEN)
    assert not index.add(docs).notices
    write("vertrag.txt", LEASE * 2)
    assert "--reencode --multilingual" in index.add(docs).notices[0]


@pytest.mark.parametrize(
    "text",
    ["ERR_4012", "rent", "Müller GmbH invoice total", "Who is José Ángel Gutiérrez?", "3.12.1", ""],
)
def test_names_and_codes_pass_as_english(text):
    assert not is_foreign(text)


@pytest.fixture
def pooled(tiny):
    """A tiny model laid out as LaBSE is, and the vector that it should give."""
    model, tokenizer, folder = tiny()
    dense = torch.nn.Linear(32, 32)
    for name, settings in (("1_Pooling", {"pooling_mode_cls_token": True}), ("2_Dense", {})):
        (folder / name).mkdir()
        (folder / name / "config.json").write_text(json.dumps(settings))
    save_file(
        {f"linear.{k}": v for k, v in dense.state_dict().items()},
        folder / "2_Dense/model.safetensors",
    )
    vector = dense(model(torch.tensor([tokenizer.encode("the cat sat").ids]))[0][0, 0]).tanh()
    return folder, (vector / vector.norm()).detach().numpy()


def test_own_pooling_and_dense_layer_match_torch(pooled):
    folder, expected = pooled
    model = qarac.load(folder, runtime=qarac.Runtime(backend="fp32"))
    np.testing.assert_allclose(model.encode_questions(["the cat sat"])[0], expected, atol=1e-5)


def test_an_index_from_before_own_pooling_still_opens(pooled, write, docs, tmp_path):
    write("oven.txt", OVEN)
    plain = qarac.Model(str(pooled[0]), Checkpoint(pooled[0]), qarac.Runtime())
    before = qarac.Index(tmp_path / "old", model=plain)
    before.add(docs)
    assert qarac.Index(tmp_path / "old").search("oven") == before.search("oven")
