import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from qarac.server import guard


@pytest.fixture
def client(serve, index, docs):
    return serve(index, docs, uploads=True)


def put(client, path, content=b"The key is red.", headers=None, **params):
    return client.put(
        "/api/files", params={"path": path, **params}, content=content, headers=headers
    )


def test_an_upload_is_saved_and_indexed(serve, index, docs, eventually):
    client = serve(index, docs, uploads=True, watch=True)
    reply = put(client, "flat/café 1.txt")
    assert (reply.status_code, reply.json()) == (201, {"path": "flat/café 1.txt"})
    eventually(lambda: [hit.source.quote for hit in index.search("key")] == ["The key is red."])
    assert client.get("/api/documents").json()["uploads"]


def test_a_file_is_replaced_only_on_request(client, docs, write):
    (path := write("a.txt", "Old.")).chmod(0o600)
    assert (put(client, "a.txt").status_code, path.read_text()) == (409, "Old.")
    assert put(client, "a.txt", b"New.", overwrite=True).status_code == 201
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("New.", 0o600)
    with ThreadPoolExecutor(6) as pool:
        codes = sorted(pool.map(lambda _: put(client, "b.txt").status_code, range(6)))
    assert (codes, sorted(docs.iterdir())) == ([201] + [409] * 5, [path, docs / "b.txt"])


def test_no_name_leads_outside_the_folder(client, docs, write, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (kept := outside / "kept.txt").write_text("Kept.")
    links = {
        "folder": outside,
        "file.txt": kept,
        "dangling.txt": outside / "new.txt",
        "loop": "loop",
    }
    for name, target in links.items():
        (docs / name).symlink_to(target)
    write("inner/a.txt", "A.")
    before = sorted(docs.rglob("*"))
    for name in (
        *("../outside/a.txt", "inner/../../outside/a.txt", str(outside / "a.txt"), "..\\a.txt"),
        *("folder/a.txt", "folder/new/a.txt", "file.txt", "dangling.txt", "loop/a.txt"),
        *(".", "a//b", "a/", ".git/config", "a\0.txt", "a\n.txt", "inner", "inner/a.txt/b"),
        *("a" * 300, f"new/{'a' * 300}"),
    ):
        assert put(client, name, overwrite=True).status_code == 400, name
    assert (list(outside.iterdir()), kept.read_text()) == ([kept], "Kept.")
    assert sorted(docs.rglob("*")) == before


def test_an_upload_has_its_own_limit(client, docs, monkeypatch):
    monkeypatch.setitem(guard._LARGER_BODIES, "/api/files", ("file", 2 << 20))
    body = b"a" * (2 << 20)
    for content in (body + b"a", iter([body, b"a"])):
        assert put(client, "a.txt", content).status_code == 413
    assert list(docs.iterdir()) == []
    assert (put(client, "a.txt", body).status_code, (docs / "a.txt").read_bytes()) == (201, body)


def test_an_upload_that_is_cut_off_leaves_nothing(client, docs, eventually):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(
            b"PUT /api/files?path=a.txt HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nHalf"
        )
        eventually(lambda: list(docs.iterdir()))
    eventually(lambda: not list(docs.iterdir()))


def test_uploads_are_off_by_default_and_guarded_when_on(serve, index, docs):
    assert put(serve(index, docs), "a.txt").status_code == 403
    client = serve(index, docs, uploads=True, token="s3cret")
    token = {"Authorization": "Bearer s3cret"}
    assert put(client, "a.txt").status_code == 401
    for foreign in ({"Host": "other.test"}, {"Origin": "https://other.test"}):
        assert put(client, "a.txt", headers=token | foreign).status_code == 403
    assert list(docs.iterdir()) == []
    assert put(client, "a.txt", headers=token).status_code == 201
