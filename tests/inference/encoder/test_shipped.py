import subprocess
import sys

import numpy as np
import pytest

import qarac

TEXTS = [
    "A woman in a red coat is walking two dogs.",
    "NASA launched Voyager 1 on 5 September 1977.",
    "Zoë paid €12.50 at the café.",
    "The first, second, and third get gold, silver, and bronze, respectively.",
]


def test_texts_come_back_to_the_letter(model):
    assert model.decode(model.encode_answers(TEXTS)) == TEXTS


def test_a_sum_decodes_to_words_of_both_premises(model):
    premises = ["Regular exercise lowers blood pressure.", "Swimming is regular exercise."]
    (conclusion,) = model.decode(model.encode_answers(premises).sum(axis=0))
    assert {"swimming", "blood"} <= set(conclusion.lower().split())


def test_each_part_is_its_slice_of_the_whole(model):
    whole = model.encode_answers(TEXTS)
    assert list(model.parts) == ["topic", "stance", "wording"]
    for name, place in model.parts.items():
        assert np.allclose(model.encode_answers(TEXTS, part=name), whole[:, place])


def test_a_question_is_nearest_its_answer(model):
    question = model.encode_questions(["When did the probe leave Earth?"], part="topic")
    assert (model.encode_answers(TEXTS, part="topic") @ question.T).argmax() == 1


@pytest.mark.parametrize(
    ("sentence", "denial"),
    [
        ("A boy is playing outside.", "A boy is not playing outside."),
        ("The museum is open on Sundays.", "The museum is not open on Sundays."),
        ("Copper can conduct heat.", "Copper cannot conduct heat."),
    ],
)
def test_a_sentence_disagrees_with_its_denial(model, sentence, denial):
    assert model.consistency(sentence, denial) < 0 < model.consistency(sentence, sentence)


def test_nothing_in_gives_nothing_out(model):
    assert model.decode(model.encode_answers([])) == []


def test_long_text_is_cut_with_a_warning(model):
    with pytest.warns(qarac.TruncationWarning, match="can be decoded"):
        model.encode_answers(["word " * 200])


def test_bad_vectors_are_refused(model):
    (vector,) = model.encode_answers(TEXTS[:1])
    with pytest.raises(qarac.InputError, match="whole vectors"):
        model.decode(vector[model.parts["topic"]])
    vector[3] = np.nan
    with pytest.raises(qarac.InputError, match="NaN"):
        model.decode(vector)


def test_torch_is_never_imported():
    program = (
        "import sys, qarac; model = qarac.load(); model.decode(model.encode_answers(['Hello.']));"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_topic_settles_an_order_that_the_code_leaves_open(model):
    texts = [
        "The king of the north met the queen of the south near the edge of the sea.",
        "The king of the south near the edge of the north met the queen of the sea.",
    ]
    vectors = model.encode_answers(texts)
    assert np.allclose(*vectors[:, model.parts["wording"]])
    assert model.decode(vectors) == texts
