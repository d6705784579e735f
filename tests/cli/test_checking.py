import json


def test_check_exits_by_its_verdict(run, docs, write):
    write("manual.txt", "The warranty lasts two years.")
    assert run("check", "--in", docs, "The warranty lasts two years.").status == 0
    status, out, _ = run("check", "--in", docs, "The warranty lasts five years.")
    assert (status, out.split()[0]) == (1, "Refuted")
    assert "manual.txt, line 1" in out
    assert run("check", "--in", docs).status == 2
    draft = write("draft.txt", "The warranty lasts five years.")
    (found,) = json.loads(run("check", "--in", docs, "--file", draft, "--json").out)
    assert (found["verdict"], found["draft"]["line"]) == ("refuted", 1)


def test_conflicts_fail_until_they_are_dismissed(run, docs, write):
    write("a.txt", "The warranty lasts two years.")
    write("b.txt", "The warranty lasts five years.")
    (found,) = json.loads(run("conflicts", "--in", docs, "--json").out)
    status, out, _ = run("conflicts", "--in", docs, "--fail")
    assert status == 1
    assert all(text in out for text in (found["id"], "a.txt, line 1", "five years"))
    for _ in range(2):
        status, out, _ = run("conflicts", "--in", docs, "--fail", "--dismiss", found["id"])
        assert (status, out) == (0, "No conflicts, and 1 dismissed.\n")
    assert run("conflicts", "--in", docs, "--fail", "--restore").status == 1


def test_ask_shows_every_answer(run, docs, write):
    write("a.txt", "The warranty lasts two years.")
    write("b.txt", "The warranty lasts five years.")
    out = run("ask", "--in", docs, "How long does the warranty last?").out
    assert all(text in out for text in ("different answers", "a.txt", "b.txt"))
    _, first, second = run(
        "ask", "--in", docs, "--each", "How long does the warranty last?"
    ).out.splitlines()
    assert "two years" in first
    assert "five years" in second


def test_reason(run):
    status, out, _ = run("reason", "All men are mortal.", "Socrates is a man.", "--json")
    assert (status, json.loads(out)["text"]) == (0, "Socrates is mortal.")
    assert run("reason", "All roses are plants.", "All ferns are plants.")[:2] == (
        1,
        "Nothing follows.\n",
    )
