import pytest
from hypothesis import given
from hypothesis import strategies as st

import qarac
from qarac.lab.evaluation import evaluate


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (
            "Open the Garden app, then tap Beds > Watering schedule.",
            [("open", "Garden", None), ("tap", "Beds", None), ("tap", "Watering schedule", None)],
        ),
        ("Touch and hold the seed packet.", [("long_press", "seed packet", None)]),
        ('In the Plot field, type "north corner".', [("type", "Plot", "north corner")]),
        (
            "Turn on Frost alerts. Turn Tips off.",
            [("switch_on", "Frost alerts", None), ("switch_off", "Tips", None)],
        ),
        (
            "Scroll down to Harvest, then go back.",
            [("scroll", "Harvest", "down"), ("back", None, None)],
        ),
        ("Swipe up.", [("scroll", None, "down")]),
        ("1. Tap Beds\n2. Tap Save", [("tap", "Beds", None), ("tap", "Save", None)]),
        ("Your beds appear in a list. This may take a minute.", []),
    ],
)
def test_steps(guide, text, steps):
    assert [(one.operation, one.object, one.argument) for one in guide.steps(text)] == steps


def test_described_text_is_not_taken_for_the_text_itself(guide):
    assert [one.is_literal for one in guide.steps("Enter your password. Type 4711.")] == [
        False,
        True,
    ]


def test_an_instruction_of_another_kind_is_pointed_out(guide):
    with pytest.warns(UserWarning, match="for you to do: Unplug the cable."):
        assert len(guide.steps("Unplug the cable. Tap Retry.")) == 1


@pytest.mark.parametrize("text", [" \n", "Tap it. " * 20_000])
def test_no_text_or_too_much(guide, text):
    with pytest.raises(qarac.InputError, match=r"empty|limit"):
        guide.steps(text)


@pytest.mark.filterwarnings("ignore:Some of this")
@given(st.text(max_size=60))
def test_an_object_is_always_words_of_its_sentence(guide, noise):
    text = f"Tap {noise} and then OK."
    for step in guide.steps(text):
        assert (step.object or "") in " ".join(text[step.start : step.end].split())


def test_the_shipped_models_stay_near_their_published_scores(data):
    figures = evaluate("steps", data, sample=40)
    assert figures["extraction"]["step_f1"] > 0.8
    assert figures["single_steps"]["all"]["qarac"] > figures["single_steps"]["all"]["strings"]
    assert figures["tasks"]["complete"] > 0.5
