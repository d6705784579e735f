import io
import socket
import sys
from pathlib import Path

import pytest
import typer

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def converse(run, monkeypatch, examples):
    def converse(*lines):
        monkeypatch.setattr(sys, "stdin", typed := io.StringIO("\n".join(lines)))
        typed.isatty = lambda: converse.is_terminal
        return run("ask", "--index", examples.status().location)

    converse.is_terminal = False
    return converse


def test_the_prompt_follows_up_and_steps_back(converse):
    oven = "+ How long does the oven take to heat up?"
    status, out, err = converse("How much is the deposit?", oven, "/back", "/documents", oven[2:])
    order = [out.index(text) for text in ("£5,550", "Not found", "lease.txt\n50 minutes")]
    assert (status, order) == (0, sorted(order))
    assert "Back at: How much is the deposit?" in err


def test_a_bad_line_does_not_end_the_prompt(converse):
    status, out, err = converse(
        "+ why", "/back", "/what", "", "x" * 3000, "Who maintains the roof?"
    )
    assert (status, "landlord" in out) == (0, True)
    assert all(hint in err for hint in ("Ask a question first", "/quit", "the limit is"))


def test_next_shows_each_excerpt_in_full(converse, examples):
    question = "How much is the deposit?"
    excerpts = examples.ask(question).excerpts
    _, out, err = converse("/next", question, *["/next"] * (len(excerpts) + 1))
    order = [out.index(f"\n{excerpt.quote}\n") for excerpt in excerpts]
    assert order == sorted(order) != []
    assert ("Ask a question first" in err, err.count("no more excerpts")) == (True, 1)


def test_open_hands_the_source_last_shown_to_the_system(converse, examples, monkeypatch):
    opened, question = [], "Who maintains the roof?"
    monkeypatch.setattr(typer, "launch", lambda path, locate: opened.append((path, locate)))
    answer = examples.ask(question)
    first, second = answer.excerpts[answer.kind == "excerpt" :][:2]
    _, out, err = converse(question, "/open", "/open 1", "/next", "/next", "/open", "/open 9")
    assert opened == [(source.path, False) for source in (answer.sources[0], first, second)]
    assert (out.count("Opening "), "no excerpt 9" in err) == (3, True)


def test_open_never_runs_a_program(run, index, write, monkeypatch):
    index.add(script := write("keys.py", "# The spare key is under the blue pot."))
    opened = []
    monkeypatch.setattr(typer, "launch", lambda path, locate: opened.append((path, locate)))
    monkeypatch.setattr(sys, "stdin", io.StringIO("Where is the spare key?\n/open"))
    run("ask", "--index", index.status().location)
    assert opened == [(str(script), True)]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_STATE_HOME is for Linux")
def test_history_is_kept_where_only_its_owner_reads_it(converse, monkeypatch, tmp_path):
    import readline

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (tmp_path / "qarac").mkdir()
    converse.is_terminal = True
    readline.add_history("An earlier question")
    converse("/quit")
    readline.clear_history()
    converse("/quit")
    assert readline.get_history_item(1) == "An earlier question"
    assert (tmp_path / "qarac" / "history").stat().st_mode & 0o777 == 0o600


def test_serve_names_a_port_that_is_taken(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run("serve", "--in", EXAMPLES, "--port", taken.getsockname()[1])
    assert (status, "Choose another" in err) == (2, True)
