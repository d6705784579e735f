import csv
import io
import json
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_summarize_cites_and_has_json(run):
    outcome = run("summarize", EXAMPLES / "lease.txt", "-n", "2")
    assert (outcome.status, outcome.out.count("lease.txt, line")) == (0, 2)
    found = json.loads(run("summarize", EXAMPLES, "-q", "ending the lease", "--json").out)
    assert "six months" in found["text"]


def test_summarize_explains_itself(run, monkeypatch):
    assert "use --question" in run("summarize", "what is the rent").err
    monkeypatch.setitem(sys.modules, "qarac.lab.modules.writer", None)
    outcome = run("summarize", EXAMPLES, "--abstractive")
    assert outcome.status == 2
    assert "pip install '.[abstractive]'" in outcome.err


def test_mine_writes_text_that_stays_text(run, write):
    first = write("a.txt", '=The dog sleeps in the garden.\n"Good morning," she said.\nTaxes rose.')
    second = write("b.txt", "Der Hund schläft im Garten.\n„Guten Morgen“, sagte sie.")
    command = ("mine", first, second, "--model", "multilingual-light")

    rows = list(csv.DictReader(io.StringIO(run(*command).out), delimiter="\t"))
    assert {row["first"] for row in rows} == {
        "'=The dog sleeps in the garden.",
        '"Good morning," she said.',
    }

    assert len(json.loads(run(*command, "--output", "pairs.jsonl", "--json").out)) == 2
    lines = Path("pairs.jsonl").read_text().splitlines()
    assert {json.loads(line)["second"]["line"] for line in lines} == {1, 2}
    assert "one of the inputs" in run(*command, "--output", first).err
