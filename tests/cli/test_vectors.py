import io
import json
import sys

import numpy as np
import pytest

TEXT = "The lift at 4 Mill Lane was serviced in May."


@pytest.fixture
def stdin(monkeypatch):
    def stdin(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))

    return stdin


def test_encode_pipes_into_decode(run, stdin):
    stdin(f"{TEXT}\r\n\r\nOwls hunt at night.\r\n")
    stdin(run("encode").out)
    assert run("decode").out.splitlines() == [TEXT, "Owls hunt at night."]


def test_vectors_travel_in_a_numpy_file(run):
    assert run("encode", TEXT, "--output", "vectors.npy").out == ""
    assert json.loads(run("decode", "vectors.npy", "--json").out) == [TEXT]


def test_one_part_from_the_question_encoder(run, model):
    printed = json.loads(run("encode", "--question", "--part", "topic", "Who won?").out)
    assert np.allclose(printed, model.encode_questions(["Who won?"], part="topic"))


def test_similarity_tells_topic_from_agreement(run):
    scores = json.loads(
        run("similarity", "The dog is asleep.", "The dog is not asleep.", "--json").out
    )
    assert scores["topic"] > 0.5 > 0 > scores["consistency"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "No vectors"),
        ("[[1, 2, 3]]", "(1, 3)"),
        ("[[1], [2, 3]]", "rows of numbers"),
        ('{"a": 1}', "rows of numbers"),
        ("words", "rows of numbers"),
    ],
)
def test_bad_vectors_are_named(run, stdin, given, message):
    stdin(given)
    status, out, err = run("decode")
    assert (status, out, message in err) == (2, "", True)


def test_a_pickle_is_never_loaded(run):
    np.save("objects.npy", np.array([{}], object), allow_pickle=True)
    assert run("decode", "objects.npy").status == 2


def test_a_cut_text_is_reported(run):
    status, _, err = run("encode", "--part", "topic", "word " * 600)
    assert (status, "more than 512 tokens" in err) == (0, True)
