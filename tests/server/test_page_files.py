"""The web page over a folder that changes: adding files, comparing and reviewing them."""

import csv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import qarac

from . import browsing
from .browsing import assert_accessible, button, copied, printed
from .conftest import served

browser, page = browsing.browser, browsing.page

LEASE = (Path(__file__).parents[2] / "examples" / "lease.txt").read_text("utf-8")
EDITED = LEASE.replace("£1,850", "£2,000").replace("outside walls", "outer walls")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open") / "docs"
    for year, text in (("2024", LEASE), ("2025", EDITED)):
        (folder / year).mkdir(parents=True)
        (folder / year / "lease.txt").write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def client(folder, model):
    index = qarac.Index(folder.parent / "index", model=model)
    with served(index, folder, watch=True, uploads=True) as client:
        yield client


def ids(client):
    return {file["name"]: file["id"] for file in client.get("/api/documents").json()["documents"]}


def drop(page, path):
    """Drag a real file or folder onto the page."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})


def choose_leases(page):
    page.goto("/#/documents")
    for year in (2024, 2025):
        page.get_by_label(f"Choose {year}/lease.txt").check()


def test_two_editions_are_compared_with_material_changes_first(page):
    choose_leases(page)
    button(page, "Compare two").click()
    expect(page.locator(".tally")).to_have_text("2 changes, 1 material")
    expect(page.locator("del")).to_contain_text(["1,850", "outside"])
    expect(page.locator("ins")).to_contain_text(["2,000", "outer"])
    old, new = (page.locator("blockquote").nth(side).bounding_box() for side in (0, 1))
    assert (old["y"], old["x"] < new["x"]) == (new["y"], True)
    for text in (copied(page), printed(page)):
        assert all(f"{year}/lease.txt · " in text for year in (2024, 2025))
    assert_accessible(page)
    button(page, "Swap").click()
    expect(page.locator("del").first).to_contain_text("2,000")


def test_a_review_fills_row_by_row_and_is_saved(page):
    choose_leases(page)
    button(page, "Review").click()
    button(page, "Contract").click()
    assert len(page.get_by_role("textbox").input_value().splitlines()) > 5
    page.get_by_role("textbox").fill("How much is the rent?\nHow far away is Mars?")
    held = []
    page.route("**/api/review", lambda route: held.append(route) or held[1:] or route.continue_())
    button(page, "Review").click()
    expect(page.locator(".tally")).to_have_text("1 of 2 documents")
    page.locator("td.found a").click()
    expect(page.locator(".text mark")).to_contain_text("£1,850")
    page.unroute("**/api/review")
    page.go_back()
    expect(page.locator("td.found")).to_contain_text(["£1,850", "£2,000"])
    expect(page.locator("td.absent")).to_have_text(["Not in this document"] * 2)
    assert all("The rent is £2,000" in text for text in (copied(page), printed(page)))
    with page.expect_download() as download:
        button(page, "Save as CSV").click()
    rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert (len(rows), "The rent is £2,000" in rows[2][2]) == (3, True)
    with page.expect_download() as download:
        button(page, "Save as Excel").click()
    assert zipfile.is_zipfile(download.value.path())
    assert_accessible(page)
    page.set_viewport_size({"width": 340, "height": 700})
    assert_accessible(page)


def test_files_and_folders_are_added_and_never_silently_replaced(page, folder, tmp_path):
    (tmp_path / "van" / "papers").mkdir(parents=True)
    note = tmp_path / "van" / "papers" / "note.txt"
    note.write_text("The van is parked in bay 14.")
    (tmp_path / "van" / ".hidden").write_text("Not to be copied.")
    page.goto("/#/documents")
    expect(button(page, "Choose files")).to_be_visible()
    drop(page, tmp_path / "van")
    expect(page.locator("#uploads p")).to_contain_text("1 file added.")
    expect(page.locator("li.file", has_text="note.txt")).to_contain_text("Indexed")

    note.write_text("The van is parked in bay 15.")
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a folder").click()
    chooser.value.set_files(tmp_path / "van")
    replace = button(page, "Replace van/papers/note.txt")
    expect(replace).to_be_visible()
    assert_accessible(page)
    assert "bay 14" in (folder / "van/papers/note.txt").read_text()
    replace.click()
    expect(page.locator("#uploads p")).to_contain_text("2 files added.")
    assert "bay 15" in (folder / "van/papers/note.txt").read_text()


def test_a_long_sheet_opens_at_the_quoted_row(page, client):
    lines = ["Item,Stock", *(f"Part {number},{number * 3}" for number in range(1, 231))]
    page.goto("/#/documents")
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    data = "\n".join(lines).encode()
    chooser.value.set_files({"name": "stock.csv", "mimeType": "text/csv", "buffer": data})
    page.get_by_role("link", name="stock.csv", exact=True).click()
    button(page, "Later rows").click()
    expect(page.get_by_text("Rows 201 to 230 of 230")).to_be_visible()
    id = ids(client)["stock.csv"]
    row = client.get(f"/api/documents/{id}/tables?offset=224").json()["tables"][0]["rows"][0]
    page.goto(f"/#/document?id={id}&start={row['start']}&end={row['end']}")
    expect(page.locator("tr.marked td")).to_have_text(["Part 225", "675"])
    expect(page.locator("tr.marked")).to_be_in_viewport()


def test_an_edit_refreshes_an_answer_and_outdates_a_draft(page, folder):
    safe = folder / "safe.txt"
    safe.write_text("The safe holds 40 keys.")
    page.goto("/#/ask?q=How many keys does the safe hold?")
    expect(page.locator(".answer h2")).to_contain_text("40")
    safe.write_text("The safe holds 75 keys.")
    expect(page.locator(".answer h2")).to_contain_text("75")
    page.goto("/#/check")
    page.get_by_role("textbox").fill("The safe holds 75 keys. Mars has two small moons.")
    button(page, "Check").click()
    expect(page.get_by_label("Supported (1)")).to_be_visible()
    safe.unlink()
    button(page, "Refresh").click()
    expect(page.get_by_label("Unknown (2)")).to_be_visible()
