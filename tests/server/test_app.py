import logging.handlers
import mimetypes


def test_a_server_leaves_its_programs_logging_alone(serve, examples):
    handler = logging.handlers.MemoryHandler(1, target=logging.NullHandler())
    serve(examples)
    assert handler.target, "the handler was closed"


def test_windows_registry_does_not_choose_the_pages_types(serve, examples, monkeypatch):
    mimetypes.init()
    for suffix in (".css", ".html", ".js", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = serve(examples)
    paths = "/", "/page/main.js", "/page/style.css", "/page/icon.svg"
    types = [client.get(path).headers["content-type"].split(";")[0] for path in paths]
    assert types == ["text/html", "text/javascript", "text/css", "image/svg+xml"]
