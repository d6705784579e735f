import dataclasses
import json
import re
from pathlib import Path

import pytest

import qarac

ROOT = Path(__file__).parents[2]
KEY = "The spare key is kept under the blue flowerpot."


def test_index_status_search_and_remove(run, docs, write):
    write("house.txt", KEY), write("song.mp3", "")
    assert run("index", "docs").out.splitlines() == [
        "added    docs/house.txt",
        "skipped  docs/song.mp3: not a format that qarac reads",
        "Files: 1 added, 1 skipped. Passages encoded: 1.",
    ]
    assert json.loads(run("status", "--json").out)["files"] == 1
    assert run("search", "spare", "key").out == f"1. docs/house.txt, line 1\n{KEY}\n\n"
    assert run("remove", docs).out == "removed  docs/house.txt\n"
    status, _, err = run("search", "key")
    assert (status, "index is empty" in err) == (1, True)


def test_json_is_the_librarys_result(run, docs, write):
    write("house.txt", KEY)
    run("index", docs)
    expected = dataclasses.asdict(qarac.Index().ask("Where is the key?"))
    assert json.loads(run("ask", "Where is the key?", "--json").out) == json.loads(
        json.dumps(expected)
    )


def test_an_excerpt_is_shown_whole_and_the_others_on_request(run, docs, write):
    write(
        "backup.md", "# Backups\n\n## Restoring\n\nTo restore a backup, run:\n\n    restore --all\n"
    )
    write("house.txt", f"{KEY} It opens the back door.\nThe alarm is in the hall.")
    asked = "ask", "--in", docs, "how do i restore a backup"
    brief, full = run(*asked).out, run(*asked, "--excerpts").out
    assert "restore --all" in brief.partition("Other excerpts:")[0]
    assert "Restoring" in brief
    assert ("in the hall" in brief, "in the hall" in full) == (False, True)


def test_a_grouped_answer_is_a_table_that_can_be_saved(run, docs, write):
    write("hours.csv", "Team,Hours\n=Design,4\nSales,5\n=Design,6\n")
    out = run("ask", "--in", docs, "total hours by team", "--output", "teams.csv").out
    assert [line.split() for line in out.splitlines()[:2]] == [["=Design", "10"], ["Sales", "5"]]
    saved = Path("teams.csv").read_text("utf-8-sig")
    assert saved.splitlines() == ["Group,Value", "'=Design,10", "Sales,5"]
    assert run("ask", "--in", docs, "total hours", "--output", "teams.csv")[0] == 2


def test_declining_exits_1_and_shows_the_nearest(run, docs, write):
    write("house.txt", KEY)
    status, out, _ = run("ask", "--in", docs, "What is the capital of Peru?")
    assert (status, out.startswith("Not found in your documents."), KEY in out) == (1, True, True)
    assert not Path("index").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["ask", "Why?"],
        ["index", "absent"],
        ["ask", "--in", ".", "--index", "x", "Why?"],
        ["eval", "nonsense"],
    ],
)
def test_bad_input_exits_2_with_one_line(run, arguments):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n"), err[:7]) == (2, "", 1, "Error: ")


def test_documents_cannot_command_the_terminal(run, docs, write):
    write(
        "evil\x1b[2J.jsonl",
        json.dumps({"text": f"{KEY} \x1b]0;owned\x07 \x9b2J [bold red]loud[/] \u202e" * 3}),
    )
    write("bad\x1b[2J.pdf", "junk")
    printed = "".join(
        text
        for arguments in (
            ["index", docs],
            ["search", "loud"],
            ["ask", "Where is the key?"],
            ["status"],
        )
        for text in run(*arguments)[1:]
    )
    assert "[bold red]loud[/]" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_an_answer_from_a_table_shows_its_working(run, docs, write):
    write("hours.csv", "Name,Team,Hours\n[red]Ana,Design,12\nBo,Design,7.5\nCy,Platform,20\n")
    lines = run("ask", "--in", docs, "What is the total of Hours for Design?").out.splitlines()
    assert lines[0].startswith("19.5  (confidence")
    assert lines[2] == "sum of Hours where Team is Design, 2 rows"
    assert lines[-2].split() == ["2", "[red]Ana", "Design", "12"]
    missing = run("ask", "--in", docs, "What is the total of Hours for Legal?")
    assert missing.status == 1
    assert 'Nothing in hours.csv matches "Legal".' in missing.out


def test_help_opens_with_the_main_commands(run):
    listed = re.findall(r"^\W ([a-z]+)  ", run("--help").out, re.MULTILINE)
    assert listed[:7] == ["open", "index", "ask", "review", "check", "conflicts", "compare"]
