"""Does qarac's main job through its command, with nothing but the default install.

It indexes files of many formats, asks, checks a claim and serves. CI runs it at the lowest versions.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pptx
import xlsxwriter

ROOT = Path(__file__).parents[1]
QARAC = sys.executable, "-m", "qarac"
TEXTS = {
    "alarm.yaml": "alarm:\n  code: 4471\n",
    "flour.xml": "<order><item>Rye flour</item></order>",
    "keys.rst": "Keys\n====\n\nThe spare key is under the flowerpot.\n",
    "talk.srt": "1\n00:00:01,000 --> 00:00:03,000\nKnead the dough gently.\n",
    "van.eml": "From: ana@example.org\nSubject: Van\n\nThe van is serviced in June.\n",
    "README": "The loft is 12 metres long.",
    "policy.pdf": """%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 69>> stream
BT /F 12 Tf 72 400 Td (The insurance excess is $350 a claim.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>""",
}


def fill(folder: Path) -> None:
    for samples in ("examples", "tests/documents/samples"):
        shutil.copytree(ROOT / samples, folder, dirs_exist_ok=True)
    for name, text in TEXTS.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "café.txt").write_text("Le café est fermé le dimanche et les jours fériés.", "cp1252")
    with xlsxwriter.Workbook(folder / "shifts.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("Driver", "Mileage"), ("Ana", 120), ("Bo", 75)]):
            sheet.write_row(number, 0, row)
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "A second shop opens in May"
    deck.save(str(folder / "plans.pptx"))


def run(*arguments: str | Path) -> dict:
    done = subprocess.run([*QARAC, *arguments, "--json"], stdout=subprocess.PIPE)
    assert done.returncode == 0, done
    return json.loads(done.stdout)


def ask_the_server(question: str) -> dict:
    command, fetch = [*QARAC, "serve", "--port", "0"], build_opener(ProxyHandler({})).open
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(
                found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line))
            )
            assert b"<html" in fetch(url, timeout=60).read()
            body = json.dumps({"question": question}).encode()
            request = Request(f"{url}/api/ask", body, {"Content-Type": "application/json"})
            return json.load(fetch(request, timeout=120))
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as scratch:
    os.environ |= {"QARAC_CACHE": f"{scratch}/cache", "QARAC_INDEX": f"{scratch}/index"}
    fill(folder := Path(scratch, "documents"))
    report = run("index", folder)
    assert len(report["added"]) == len(list(folder.iterdir())), report["skipped"]
    assert "195" in run("ask", "What is the total mileage?")["text"]
    assert run("check", "The loft is 1,200 cm long.")["verdict"] == "supported"
    assert "$350" in ask_the_server("What is the insurance excess?")["text"]
