import shutil
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pytest
from reportlab.pdfgen.canvas import Canvas

import qarac
from qarac.server.app import Server
from qarac.server.guard import Access
from qarac.server.upkeep import Upkeep

HOSTILE = "<img src=x onerror=\"document.title='owned'\">"


@contextmanager
def served(index, folder=None, *, watch=False, wait=True, **access):
    """A client of a real server on loopback."""
    upkeep = Upkeep(index, folder, watch=watch)
    server = Server(upkeep, Access(**access), port=0)
    thread = threading.Thread(target=server.run_until_stopped)
    thread.start()
    try:
        if wait:
            upkeep.ready.wait()
        with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
            yield client
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(served(*arguments, **options))


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def bakery(tmp_path_factory, model):
    """The examples, with a contradiction, a PDF, markup as text, and a file that is skipped."""
    folder = tmp_path_factory.mktemp("served") / "bakery"
    shutil.copytree(Path(__file__).parents[2] / "examples", folder)
    (folder / "welcome.md").write_text("Full-time staff get 25 days of paid holiday a year.")
    (folder / f"{HOSTILE}.txt").write_text(
        f"🥐🥐 Croissants come first. The alarm code is 4471 {HOSTILE} at the back door.", "utf-8"
    )
    (folder / "photo.jpg").touch()
    pdf = Canvas(str(folder / "insurance.pdf"))
    for line in ("This policy covers fire and flood.", "The insurance excess is £350 a claim."):
        pdf.drawString(72, 760, f"Read {line.split()[1]} terms with care.")
        pdf.drawString(72, 200, line)
        pdf.showPage()
    pdf.save()
    index = qarac.Index(folder.parent / "index", model=model)
    index.add(folder)
    return index


@pytest.fixture(scope="session")
def client(bakery):
    with served(bakery) as client:
        yield client


@pytest.fixture
def eventually():
    def eventually(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return eventually
