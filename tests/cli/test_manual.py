"""The manual's examples run, in order, as they are printed."""

import ast
import io
import re
import shlex
import shutil
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

import pytest
import typer
from reportlab.pdfgen.canvas import Canvas

import qarac
from qarac.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CARDS = [ROOT / "questions/README.md", *sorted(ROOT.glob("src/qarac/weights/*/README.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.M | re.S)
COMMAND = re.compile(r"(?:^|&& |-m |(\| ))qarac ((?:\"[^\"]*\"|[^|&#\n])*)", re.M)
# These need a large download, a data set, hours or another machine, and so are only parsed.
OUT_OF_REACH = re.compile(
    r"--(abstractive|cluster|device|multilingual)|^(adapt|audit|corpora|eval \w+ |serve|train)|"
    r"\bmy-(encoder|model|writer)|postgresql:|Seq2SeqWriter|TapasEngine|adapt\("
)
SCREEN = '<hierarchy><node text="{}" clickable="true" {} bounds="[0,0][99,99]"/></hierarchy>'


@pytest.fixture
def home(run, tmp_path):
    """The reader's own files, which the examples name."""
    for name in ("examples", "Documents/flat", "notes"):
        shutil.copytree(ROOT / "examples", tmp_path / name)
    switch = 'class="android.widget.Switch" checkable="true" checked="false"'
    for name, text in {
        "letter.md": "The rent is £1,850 a month.\n\nThe deposit is £3,000.",
        "policies/handbook.md": "# Holidays\n\nFull-time staff get 28 days of paid holiday a year.",
        "policies/welcome.md": "# Holidays\n\nFull-time staff get 25 days of paid holiday a year.",
        "manual/mixer.md": "# Mixer\n\n## Replacing the belt\n\n1. Unplug the mixer.\n"
        "2. Remove the back cover.\n3. Fit the new belt over both pulleys.",
        "manual-en/garden.txt": "The dog sleeps in the garden.\nTaxes rose.\nClose the door.",
        "manual-de/garten.txt": "Der Hund schläft im Garten.\nSchließe die Tür.",
        "first.xml": SCREEN.format("Display", ""),
        "second.xml": SCREEN.format("Dark theme", switch),
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    report = Canvas("report.pdf")
    report.drawString(72, 720, "Sales of bread rose by a fifth this year, and costs fell.")
    report.save()
    return tmp_path


def name_of(page):
    return str(page.relative_to(ROOT))


def without_figures(text):
    """Drop spacing, percentages and decimals, which differ between machines."""
    return " ".join(re.sub(r"\d+%|\d+\.\d+", "", text).split())


def is_as_shown(printed, shown):
    """In the manual, `...` stands for any output."""
    parts = (re.escape(part.strip()) for part in without_figures(shown).split("..."))
    return re.fullmatch(".*".join(parts), without_figures(printed))


def run_python(code, names):
    """Return what the code prints, or None if only its imports can be checked."""
    if OUT_OF_REACH.search(code):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom):
                assert {alias.name for alias in node.names} <= {*dir(import_module(node.module))}
        return None
    with redirect_stdout(io.StringIO()) as output:
        exec(code, names)
    return output.getvalue()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples(page, run, home, examples, monkeypatch):
    names = {"qarac": qarac, "index": examples}
    for language, code, shown in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        printed = run_python(code, names) if language == "python" else None
        for piped, line in COMMAND.findall(code) if language == "sh" else ():
            name, *words = shlex.split(line.replace("~", str(home)))
            if OUT_OF_REACH.search(line):
                typer.main.get_command(app).commands[name].make_context(name, words)
                continue
            typed = printed.encode() if piped else b""
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
            status, printed, errors = run(name, *words)
            is_negative = "Not found" in shown or "Refuted" in shown
            assert status == int(is_negative), (line, errors)
        if shown and printed is not None:
            assert is_as_shown(printed, shown), f"{code}printed:\n{printed}"


@pytest.mark.parametrize("page", PAGES + CARDS, ids=name_of)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^:)#]*)#?([^:)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES[1:])
    for name, command in typer.main.get_command(app).commands.items():
        assert f"qarac {name}" in manual
        for option in (option for parameter in command.params for option in parameter.opts):
            assert not option.startswith("--") or option in manual
