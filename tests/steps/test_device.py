import pytest

import qarac
from qarac import Step


def statuses(guide, steps, confirm=lambda action: True):
    return [action.status for action in guide.carry_out(steps, confirm)]


def test_each_step_is_done_on_the_screen_that_the_last_one_left(guide, phone, dump):
    alerts = dump(("Frost alerts", "on"), ("Weekly tips", "off"))
    done = phone(dump("Beds", "Alerts"), alerts, alerts, dump("Roses"))
    text = "Tap Alerts. Turn on Frost alerts. Turn on Weekly tips. Go back. Long press Roses. Scroll down."
    assert statuses(guide, guide.steps(text)) == ["done", "already", *["done"] * 4]
    assert done() == [
        ["tap", "400", "150"],
        ["tap", "900", "150"],
        ["keyevent", "KEYCODE_BACK"],
        ["swipe", "400", "50", "400", "50", "800"],
        ["swipe", "500", "1500", "500", "500", "400"],
    ]


@pytest.mark.parametrize(
    "text", ["a; touch made", "$(touch made) `touch made`", 'it\'s "5%s" & *\\', "-n"]
)
def test_typed_text_reaches_the_shell_as_text(guide, phone, dump, tmp_path, text):
    done = phone(dump(("Note", "field")))
    assert statuses(guide, [Step(operation="type", object="Note", argument=text)]) == ["done"]
    assert "".join(typed.replace("%s", " ") for _, typed in done()[1:]) == text
    assert not (tmp_path / "bin/made").exists()


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (Step(operation="tap", object="Payment methods"), "unsure"),
        (Step(operation="type", argument="password", is_literal=False), "manual"),
        (Step(operation="type", argument="größe"), "manual"),
        (Step(operation="type", argument="one\ntwo"), "manual"),
    ],
)
def test_it_stops_without_acting(guide, phone, dump, step, status):
    done = phone(dump("Beds", ("Note", "field")))
    assert statuses(guide, [step, Step(operation="back")]) == [status]
    assert not done()


def test_nothing_is_done_without_consent(guide, phone, dump):
    done = phone(dump("Beds"))
    assert statuses(guide, guide.steps("Tap Beds. Go back."), lambda action: False) == ["refused"]
    assert not done()


@pytest.mark.parametrize(
    ("sought", "status", "swipes"), [("Harvest", "done", 2), ("Invoices", "unsure", 3)]
)
def test_scrolling_goes_on_until_the_object_or_the_end(guide, phone, dump, sought, status, swipes):
    done = phone(dump("Beds"), dump("Seeds"), dump("Harvest"))
    assert statuses(guide, [Step(operation="scroll", object=sought)]) == [status]
    assert len(done()) == swipes


def test_a_lost_device(guide, phone, dump):
    phone(dump("Beds"), lost_after=1)
    with pytest.raises(qarac.QaracError, match="device offline"):
        statuses(guide, guide.steps("Tap Beds. Go back."))


def test_a_missing_adb(guide, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(qarac.InputError, match="adb isn't on the PATH"):
        statuses(guide, [Step(operation="back")])


@pytest.mark.parametrize("declaration", ["", "<?xml version='1.0' encoding='UTF-8' ?>"])
def test_a_xiaomi_prints_a_stack_trace_first(guide, phone, dump, declaration):
    trace = (
        "java.io.FileNotFoundException: /data/system/theme_config/theme_compatibility.xml\n"
        "\tat java.io.FileInputStream.<init>(FileInputStream.java:160)\n"
    )
    done = phone(trace + declaration + dump("Beds"))
    assert statuses(guide, [Step(operation="tap", object="Beds")]) == ["done"]
    assert done() == [["tap", "400", "50"]]
