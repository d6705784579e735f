import threading
import time

import httpx2
import huggingface_hub
import pytest

import qarac
from qarac.server import downloads
from qarac.server.activity import Activity


def test_a_server_that_is_indexing_says_so(serve, index, docs, write, monkeypatch, eventually):
    write("a.txt", "The spare key is under the blue pot.")
    add, begin, halfway, finish = index.add, *(threading.Event() for _ in range(3))

    def pause(done, total):
        if done < total:
            halfway.set()
            finish.wait(60)

    monkeypatch.setattr(
        index, "add", lambda *paths, **_: begin.wait(60) and add(*paths, progress=pause)
    )
    client = serve(index, docs, wait=False)

    def ask():
        return client.post("/api/ask", json={"question": "Where is the spare key?"})

    try:
        assert client.get("/api/activity").json()["indexing"]
        assert client.get("/api/documents").json()["documents"] == []
        assert (ask().status_code, ask().json()["detail"][:15]) == (503, "Still indexing.")
        begin.set()
        assert halfway.wait(60)
        for reply in (ask(), client.post("/api/conflicts")):
            assert reply.json()["notices"] == ["Still indexing. The index is only partly built."]
    finally:
        begin.set()
        finish.set()
    eventually(lambda: not client.get("/api/activity").json()["indexing"])
    assert (ask().json()["notices"], "blue pot" in ask().json()["text"]) == ([], True)


def test_only_a_server_that_does_not_watch_advises_to_index(serve, index, docs, write):
    def notices(client):
        return client.post("/api/search", json={"query": "key"}).json()["notices"]

    index.add(docs)
    assert "qarac index" in notices(serve(index))[0]
    index.add(path := write("a.txt", "The key is red."))
    path.write_text("The key is green.")
    (notice,) = index.search("key").notices
    expected = f"Still indexing. Left out because of changes since indexing: {path}."
    assert Activity(watching=True).advised(notice) == expected
    assert Activity(watching=True, problem="Full").advised(notice).endswith("failed: Full")
    path.unlink()
    index.remove(path)
    assert notices(serve(index, docs, watch=True)) == ["The index is empty."]


def test_a_first_indexing_that_fails_is_tried_again(
    serve, index, docs, write, monkeypatch, eventually
):
    def offline(*_, **__):
        raise qarac.QaracError("The model could not be downloaded")

    write("a.txt", "The key is red.")
    with monkeypatch.context() as patch:
        patch.setattr(index, "add", offline)
        client = serve(index, docs, watch=True)
        assert "could not be downloaded" in client.get("/api/status").json()["detail"]
    eventually(lambda: client.get("/api/documents").json()["documents"])


@pytest.mark.parametrize(
    ("route", "method", "body"),
    [
        ("check-draft", "check_text", {"text": "A draft."}),
        ("review-draft", "check_text", {"text": "A draft."}),
        ("conflicts", "conflicts", None),
        ("summarize", "summarize", None),
        ("review", "review", {"questions": ["Why?"]}),
    ],
)
def test_long_work_stops_when_its_client_leaves(client, bakery, monkeypatch, route, method, body):
    stopped = threading.Event()

    def endless(*_, progress, **__):
        with pytest.raises(qarac.QaracError, match="cancelled"):  # noqa: PT012
            for done in range(3000):
                progress(done, 3000)
                time.sleep(0.01)
        stopped.set()
        raise qarac.QaracError("Stopped")

    monkeypatch.setattr(bakery, method, endless)
    with pytest.raises(httpx2.ReadTimeout):
        client.post(f"/api/{route}", json=body, timeout=1)
    assert stopped.wait(20)


def test_a_download_reports_its_share_of_the_missing_bytes(monkeypatch):
    activity, seen = Activity(), []

    def download(model, name, *, revision, dry_run=False, tqdm_class=None):
        if dry_run:
            return huggingface_hub.DryRunFileInfo(revision, 100, name, "", False, True)
        with tqdm_class(total=100, mininterval=0) as bar:
            bar.update(50)
            seen.append(activity.tasks["downloading"])
        return name

    def cached(model, name, revision):
        return None if name == "model.safetensors" else name

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    downloads.fetch(downloads.MODELS[:2], activity)
    assert (seen, activity.tasks) == ([0.25, 0.75], {})
