import dataclasses
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from PIL import Image

import qarac
from qarac.server.messages import KindName
from qarac.summaries.kinds import NAMES


def plain(result):
    return json.loads(json.dumps(result, default=dataclasses.asdict))


def source_of(client, question):
    return client.post("/api/ask", json={"question": question}).json()["sources"][0]


def test_routes_give_the_librarys_results(client, bakery):
    def post(route, **body):
        return client.post(f"/api/{route}", json=body).json()

    question, claim = "How much is the deposit?", "The rent is £2,400 a month."
    premises = {"premise0": "All men are mortal.", "premise1": "Socrates is a man."}
    assert post("ask", question=question) == plain(bakery.ask(question))
    assert post("search", query="oven", limit=2)["hits"] == plain(bakery.search("oven", 2))
    assert post("check", claim=claim) == plain(bakery.check(claim))
    assert post("check-draft", text=claim) == plain(bakery.check_text(claim))
    assert post("reason", **premises) == plain(qarac.reason(**premises))
    assert client.post("/api/conflicts").json()["conflicts"] == plain(bakery.conflicts()) != []
    assert client.get("/api/status").json() == plain(bakery.status())
    assert post("summarize", sentences=2) == plain(bakery.summarize(sentences=2))
    followed = bakery.explore(question, after=bakery.explore("the lease"))
    assert post("explore", questions=["the lease", question]) == plain(followed)


def test_a_summary_takes_each_built_in_kind(client, bakery):
    assert set(get_args(KindName)) == {*NAMES, "general"}
    lease = source_of(client, "How much is the deposit?")["document"]
    for kind in ("contract", "general"):
        reply = client.post("/api/summarize", json={"within": [lease], "kind": kind}).json()
        assert (reply["kind"], reply) == (kind, plain(bakery.summarize(within=lease, kind=kind)))


def test_dismissed_conflicts_are_listed_and_restored_one_at_a_time(serve, index, docs, write):
    write("a.txt", "The rent is £900 a month.\n\nStaff get 25 days of paid holiday a year.")
    write("b.txt", "The rent is £700 a month.\n\nStaff get 30 days of paid holiday a year.")
    write("c.txt", "The rent is £500 a month.")
    client = serve(index, docs)

    def listed():
        reply = client.post("/api/conflicts").json()
        return [[row["id"] for row in reply[key]] for key in ("conflicts", "hidden")]

    found = index.conflicts()
    holiday, rent = (row.id for row in sorted(found, key=lambda row: len(row.repeats)))
    client.post("/api/conflicts/dismiss", json={"ids": [rent, holiday]})
    assert listed() == [[], [row.id for row in found]]
    for _ in range(2):
        assert client.post("/api/conflicts/restore", json={"ids": [rent]}).status_code == 204
        assert listed() == [[rent], [holiday]]
    index.restore_dismissed(*index.conflicts().hidden)
    assert index.conflicts() == found


def test_a_document_is_served_by_its_id(client):
    source = source_of(client, "How much is the deposit?")
    whole = client.get(f"/api/documents/{source['document']}").json()
    assert whole["text"][source["start"] : source["end"]] == source["quote"]
    span = {"start": source["start"], "end": source["end"]}
    part = client.get(f"/api/documents/{source['document']}", params=span).json()
    assert source["quote"] in part["text"] != whole["text"]
    assert whole["text"][part["start"] :].startswith(part["text"])


def test_two_documents_are_compared_by_their_ids_only(client, bakery):
    old, new = (
        bakery.search("holiday", within=name)[0].source for name in ("handbook.md", "welcome.md")
    )
    reply = client.post("/api/compare", json={"old": old.document, "new": new.document}).json()
    assert reply["changes"] == plain(bakery.compare(old.path, new.path)) != []
    for name, status in ((new.path, 422), ("0" * 16, 404)):
        assert (
            client.post("/api/compare", json={"old": old.document, "new": name}).status_code
            == status
        )


def test_a_path_names_no_document(client, bakery):
    path = source_of(client, "How much is the deposit?")["path"]
    for name in ("lease.txt", path.replace("/", "%2F"), "0" * 16, "*"):
        assert client.get(f"/api/documents/{name}").status_code == 404
    assert client.get("/page/%2e%2e/app.py").status_code == 404
    assert client.post("/api/search", json={"query": "rent", "within": [path]}).status_code == 422


def test_a_pdf_page_has_the_quote_marked_where_it_is_printed(client):
    source = source_of(client, "What is the insurance excess?")
    route = f"/api/documents/{source['document']}/pages"
    reply = client.get(f"{route}/2", params={"start": source["start"], "end": source["end"]})
    pixels = np.asarray(Image.open(io.BytesIO(reply.content)))
    rows = np.flatnonzero((pixels == (255, 232, 130)).all(axis=2).any(axis=1)) / len(pixels)
    assert source["page"] == 2
    assert 0.74 < rows.min() < rows.max() < 0.78  # 200 points up a page of 842.
    assert client.get(f"{route}/3").status_code == 404


def test_a_pdf_that_was_replaced_is_not_shown(serve, index, bakery, docs):
    original = bakery.ask("What is the insurance excess?").sources[0].path
    data = Path(original).read_bytes()
    (docs / "a.pdf").write_bytes(data)
    client = serve(index, docs)
    route = f"/api/documents/{index.search('excess')[0].source.document}/pages/1"
    assert client.get(route).status_code == 200
    (docs / "a.pdf").write_bytes(data + b"\n")
    assert "changed" in client.get(route).json()["detail"]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("ask", '{"question": "  "}', 400, "The question is empty"),
        ("explore", '{"questions": ["Why?", " "]}', 400, "The question is empty"),
        ("explore", '{"questions": [""]}', 422, "The question is empty"),
        (
            "explore",
            json.dumps({"questions": ["Why?"] * 21}),
            422,
            "21 questions, and the limit is 20",
        ),
        ("check", json.dumps({"claim": "a" * 1001}), 422, "The claim has 1,001 characters"),
        ("ask", json.dumps({"question": "Why?", "within": ["0" * 16]}), 400, "moved or deleted"),
        ("compare", json.dumps({"old": "0" * 16, "new": "0" * 16}), 404, "moved or deleted"),
        ("summarize", '{"kind": "kinds/contract.toml"}', 422, "'minutes' or 'general'"),
        ("conflicts/restore", '{"ids": []}', 422, "The list of ids is empty"),
        ("conflicts/restore", '{"ids": ["absent"]}', 404, "out of date"),
        ("ask", '{"question": "\\ud800"}', 422, "question"),
        ("ask", '{"query": "Why?"}', 422, "question: Field required"),
        ("ask", "{", 422, "JSON"),
        ("search", '{"query": "a", "keyword_weight": NaN}', 422, "keyword_weight"),
        ("check-draft", '{"text": " "}', 400, "draft"),
        ("conflicts/dismiss", '{"ids": ["absent"]}', 404, "out of date"),
    ],
)
def test_a_bad_request_is_told_its_cause(client, route, body, status, cause):
    reply = client.post(f"/api/{route}", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)


def test_a_file_name_that_is_not_text_is_served(serve, index, docs, write):
    write(os.fsdecode(b"caf\xe9.txt"), "The spare key is under the blue pot.")
    client = serve(index, docs)
    source = source_of(client, "Where is the spare key?")
    assert client.get(f"/api/documents/{source['document']}").json()["path"].endswith("caf?.txt")


def test_schemathesis_finds_no_server_error(serve, index, docs, write, tmp_path):
    write("house.txt", "The spare key is under the blue pot.")
    url = serve(index, docs).base_url.join("/openapi.json")
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    options = f"--checks {checks} --max-examples 12 --seed 1 --phases coverage,fuzzing"
    options += " --suppress-health-check data_too_large"  # A review to export nests deeply.
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(url), *options.split()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    routes = serve(index).get("/openapi.json").json()["paths"]
    assert f"Tested: {sum(map(len, routes.values()))}" in run.stdout
