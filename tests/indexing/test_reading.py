"""Reading on several cores gives what reading on one does, and leaves nothing running."""

import gc
import io
import sys

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from qarac.documents import ocr
from qarac.indexing import reading
from qarac.indexing.survey import digest
from qarac.indexing.workers import Workers
from qarac.store.records import File


def manual(pages):
    """A PDF with a running header, page numbers, and a sentence that crosses each page break."""
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(600, 800))
    for page in range(1, pages + 1):
        canvas.drawString(50, 770, "Pump manual")
        for line in range(30):
            text = f"is closed. Turn valve {page}{line} to the left, and wait until the outer gate"
            canvas.drawString(50, 700 - 14 * line, text)
        canvas.drawString(300, 30, str(page + 4))
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def unread(folder, files):
    found = {}
    for name, data in files.items():
        (folder / name).write_bytes(data)
        key = digest(folder / name)
        found[key] = [File(folder, name, f"{len(data)}:0", key)]
    return found


def notes(count):
    return {f"{number}.md": f"# Note {number}\n\nIt rained.".encode() for number in range(count)}


def outcomes(files, workers):
    return [
        (key, found if isinstance(found, str) else (found.reading, found.passages, found.tables))
        for key, found in reading.contents(files, workers)
    ]


@pytest.fixture
def submitted(monkeypatch):
    """The name of each function that is sent to a worker."""
    names, submit = [], Workers.submit

    def recording(self, wrapper, function, *arguments):
        names.append(function.__name__)
        return submit(self, wrapper, function, *arguments)

    monkeypatch.setattr(Workers, "submit", recording)
    return names


@pytest.fixture
def eager(monkeypatch):
    """Make even the smallest job worth its workers."""
    monkeypatch.setattr(reading, "_WORKER_EFFORT", 1)


def test_many_files_are_read_by_workers_in_order(tmp_path, eager, submitted):
    files = unread(tmp_path, {**notes(9), "bad.docx": b"no", "sums.csv": b"Item,Cost\nTea,3"})
    found = outcomes(files, 2)
    assert submitted == ["_content"] * 11
    assert found == outcomes(files, 1)
    assert [key for key, _ in found] == list(files)
    assert [isinstance(outcome, str) for _, outcome in found] == [False] * 9 + [True, False]


@pytest.mark.parametrize("data", [manual(19), manual(3), manual(19)[:2000]], ids=len)
def test_a_large_pdf_is_shared_by_its_pages(tmp_path, eager, submitted, data):
    files = unread(tmp_path, {"manual.pdf": data})
    assert outcomes(files, 2) == outcomes(files, 1)
    assert submitted == ["_part"] * 8


def test_a_small_job_starts_no_worker(tmp_path, submitted):
    assert len(outcomes(unread(tmp_path, {**notes(20), "manual.pdf": manual(3)}), 8)) == 21
    assert not submitted


def test_a_file_that_is_most_of_the_work_is_not_sent_away(tmp_path, eager, submitted):
    assert len(outcomes(unread(tmp_path, {"sums.csv": b"Item,Cost\nTea,3"}), 8)) == 1
    assert not submitted


def test_reading_stays_only_a_little_ahead(tmp_path, eager, submitted, monkeypatch):
    monkeypatch.setattr(reading, "_AHEAD_FILES", 3)
    for taken, _ in enumerate(reading.contents(unread(tmp_path, notes(10)), 2)):
        assert len(submitted) == min(taken + 3, 10)


def test_a_crash_costs_only_its_file(tmp_path, eager, monkeypatch):
    submit = Workers.submit

    def crashing(self, wrapper, function, key, file):
        if file.relative == "2.md":
            return submit(self, sys.exit, 1)
        return submit(self, wrapper, function, key, file)

    monkeypatch.setattr(Workers, "submit", crashing)
    found = [outcome for _, outcome in outcomes(unread(tmp_path, notes(8)), 2)]
    assert [outcome for outcome in found if isinstance(outcome, str)] == [found[2]]
    assert "crashed" in found[2]


def test_ocr_is_left_to_this_process(tmp_path, eager, submitted, monkeypatch):
    pytest.importorskip("rapidocr")
    pictures = []
    monkeypatch.setattr(ocr, "_engine", lambda: pictures.append)
    scan = io.BytesIO()
    Image.new("L", (60, 80)).save(scan, "PDF")
    outcomes(unread(tmp_path, {"scan.pdf": scan.getvalue(), **notes(2)}), 2)
    assert "_part" in submitted
    assert len(pictures) == 1


def test_the_collector_is_left_as_it_was(tmp_path):
    usual = gc.get_threshold()
    for _ in reading.contents(unread(tmp_path, {**notes(1), "bad.pdf": b"no"}), 1):
        assert gc.get_threshold() == usual


def test_a_worker_imports_neither_the_models_nor_the_index(tmp_path):
    ((key, (file,)),) = unread(tmp_path, notes(1)).items()
    with Workers(1) as pool:
        pool.submit(reading._content, key, file).result()
        modules = pool.submit(eval, "list(__import__('sys').modules)").result()
    assert {"qarac.index", "onnxruntime", "pydantic"}.isdisjoint(modules)
