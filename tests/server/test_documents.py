import openpyxl
import pytest

import qarac


def test_every_file_is_listed_with_its_state(serve, index, docs, write):
    for name in ("2023/terms/lease.txt", "2024/terms/lease.txt", "lease.txt", "old.txt", "a/x.md"):
        write(name, f"This is {name}.")
    write("sales.csv", "Item,Price\nBun,2\n")
    write("program.exe", "")
    write(
        "mail.eml",
        "Subject: Hi\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello.\n--b\n"
        'Content-Disposition: attachment; filename="scan.pdf"\n\nbroken\n--b--\n',
    )
    client = serve(index, docs)
    write("a/x.md", "Edited.")
    (docs / "old.txt").unlink()
    reply = client.get("/api/documents").json()
    listed = {file["name"]: file for file in reply["documents"]}
    assert {name: file["state"] for name, file in listed.items()} == {
        "2023/terms/lease.txt": "indexed",
        "2024/terms/lease.txt": "indexed",
        "docs/lease.txt": "indexed",
        "sales.csv": "indexed",
        "mail.eml": "partial",
        "program.exe": "skipped",
        "old.txt": "changed",
        "x.md": "changed",
    }
    causes = {
        "mail.eml": "scan.pdf",
        "program.exe": "format",
        "old.txt": "deleted",
        "x.md": "edited",
    }
    for name, file in listed.items():
        assert causes[name] in file["reason"] if name in causes else file["reason"] is None
        assert file["is_sheet"] == (name == "sales.csv")
    assert (reply["uploads"], reply["folder"]) == (False, str(docs))
    assert listed["sales.csv"]["id"] == index.search("Bun")[0].source.document


def test_a_sheet_is_served_a_run_of_rows_at_a_time(serve, index, docs):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Share"])
    for number in range(600):
        book.active.append([f"Bun {number}", 0.25])
        book.active.cell(number + 2, 2).number_format = "0%"
    book.save(docs / "sales.xlsx")
    client = serve(index, docs)
    (file,) = index.documents()
    route = f"/api/documents/{file.id}/tables"
    (table,) = client.get(route).json()["tables"]
    assert (table["headers"], len(table["rows"]), table["total"]) == (["Item", "Share"], 500, 600)
    (row,) = client.get(route, params={"offset": 599, "limit": 5}).json()["tables"][0]["rows"]
    assert row["cells"] == ["Bun 599", "25%"]
    assert "Bun 599" in index.text(file.path)[row["start"] : row["end"]]
    assert client.get(route, params={"limit": 0}).status_code == 422
    with pytest.raises(qarac.InputError, match="offset"):
        index.tables(file.id, -1)


def test_a_deleted_files_source_says_so(serve, index, docs, write):
    path = write("a.txt", "The key is red.")
    client = serve(index, docs)
    route = f"/api/documents/{index.documents()[0].id}"
    assert client.get(f"{route}/tables").json() == {"tables": []}
    path.unlink()
    index.add()
    for reply in (client.get(route), client.get(f"{route}/tables")):
        assert (reply.status_code, "moved or deleted" in reply.json()["detail"]) == (404, True)
