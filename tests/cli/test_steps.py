import json

SCREEN = '<hierarchy><node text="Beds" clickable="true" bounds="[0,0][9,9]"/><node text="Tools"/></hierarchy>'


def test_json_is_a_list_of_steps(run):
    found = json.loads(run("steps", "Tap Beds, then scroll down.", "--json").out)
    assert [(step["operation"], step["object"], step["argument"]) for step in found] == [
        ("tap", "Beds", None),
        ("scroll", None, "down"),
    ]


def test_a_step_that_is_not_on_its_screen_exits_1(run, write):
    status, out, _ = run(
        "steps", "Tap Beds. Tap Payment methods.", "--screen", write("s.xml", SCREEN)
    )
    first, second = out.splitlines()
    assert (status, "[0,0][9,9]" in first, "not found" in second) == (1, True, True)


def test_a_device_is_not_touched_without_a_yes(run, write, monkeypatch):
    adb = write("adb", f"#!/bin/sh\necho \"$1\" >> calls\necho '{SCREEN}'\n")
    adb.chmod(0o755)
    monkeypatch.setenv("PATH", str(adb.parent))
    for reply, wanted in (("", 1), ("y\n", 0)):
        monkeypatch.setattr("sys.stdin", write("reply", reply).open())
        assert run("steps", "Tap Beds.", "--device").status == wanted
    assert (adb.parents[1] / "calls").read_text().split() == ["exec-out", "exec-out", "shell"]


def test_ask_prints_each_step_with_its_place(run, docs, write):
    write("app.md", "# Frost alerts\n\n1. Tap Settings.\n2. Turn on Frost alerts.\n")
    lines = run("ask", "--in", docs, "How do I turn on frost alerts?").out.splitlines()
    assert lines[2::2] == ["1. Tap Settings.", "2. Turn on Frost alerts."]
    assert "app.md, line 4" in lines[5]
