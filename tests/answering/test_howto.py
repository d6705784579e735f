import pytest

MANUAL = """# Greenhouse controller

## Frost alerts

The controller can warn you before a cold night.

1. Open the Garden app.
2. Tap Settings > Alerts.
3. Turn on Frost alerts.

A snowflake appears at the top of the screen.

## Replacing the filter

1. Unplug the pump.
2. Unscrew the blue cap and pull out the old filter.
3. Push the new filter in until it clicks.

## Warranty

The warranty lasts three years. Claims go to the shop that sold it.
"""


@pytest.fixture
def manual(index, write):
    index.add(write("controller.md", MANUAL))
    return index


def test_a_how_to_question_gets_numbered_cited_steps(manual):
    answer = manual.ask("How do I get warned about frost?")
    assert (
        answer.text
        == "1. Open the Garden app.\n2. Tap Settings > Alerts.\n3. Turn on Frost alerts."
    )
    assert [source.line for source in answer.sources] == [7, 8, 9]
    assert [step.object for step in answer.instructions[1].steps] == ["Settings", "Alerts"]


def test_the_steps_need_not_be_on_a_screen(manual):
    answer = manual.ask("how to change the filter")
    assert [one.source.line for one in answer.instructions] == [15, 16, 17]


@pytest.mark.parametrize("question", ["How do I pair my headphones?", "How long is the warranty?"])
def test_other_questions_get_no_procedure(manual, question):
    assert not manual.ask(question).instructions


def test_a_warning_stays_with_its_procedure(index, write):
    steps = "Brush the stones every evening. Never pour water on them, because they will crack."
    index.add(write("oven.md", f"# Cleaning the oven\n\n{steps}"))
    brush, never = index.ask("How do I clean the oven?").instructions
    assert (brush.text[:5], never.text[:10]) == ("Brush", "Never pour")


def test_a_long_procedure_is_given_whole(index, write):
    lines = (
        f"{n}. Tap Zone {n} and wait until the valve of that zone has closed." for n in range(1, 16)
    )
    index.add(write("valves.md", "# Closing the valves\n\n" + "\n".join(lines)))
    assert index.status().passages > 2
    assert len(index.ask("How do I close the valves?").instructions) == 15


def test_a_step_keeps_its_command(index, write):
    steps = "1. Stop the pump:\n\n       pumpctl stop\n\n2. Open the drain valve.\n"
    index.add(write("tank.md", f"# Emptying the tank\n\n{steps}"))
    answer = index.ask("How do I empty the tank?")
    assert answer.text == "1. Stop the pump:\npumpctl stop\n2. Open the drain valve."


def test_two_procedures_are_not_run_together(index, write):
    lists = (
        "On Linux:\n\n1. Open a shell.\n2. Run make.\n\nOn Windows:\n\n1. Open it.\n2. Click Run."
    )
    index.add(write("a.md", f"# Installing the viewer\n\n{lists}"))
    assert index.ask("How do I install the viewer on Windows?").kind == "excerpt"
