import hashlib
import json
import lzma
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import qarac
from qarac.packs import archive, fits, writing

NOTICE = "How much notice is needed to end the lease?"


@pytest.fixture(scope="module")
def large(examples, tmp_path_factory):
    return examples.pack(tmp_path_factory.mktemp("large") / "examples.pack", "150MB")


@pytest.fixture(scope="module")
def small(examples, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "FITS", fits.FITS[-4:-3])
        return examples.pack(tmp_path_factory.mktemp("small") / "examples.pack", "30MB")


@pytest.fixture
def smallest_fit(monkeypatch):
    monkeypatch.setattr(writing, "FITS", fits.FITS[-1:])


def repacked(source, target, change):
    """With its checksums made right again."""
    with zipfile.ZipFile(source) as file:
        members = {name: file.read(name) for name in file.namelist()}
    facts = json.loads(members.pop(archive.MANIFEST))
    change(facts, members)
    archive.write(target, facts, members)
    return target


def test_a_large_pack_does_all_that_its_index_does(large, examples):
    assert (
        120e6 < large.bytes == Path(large.path).stat().st_size == sum(large.parts.values()) <= 150e6
    )
    assert large.code_bytes > 50e6
    pack = qarac.Index(large.path)
    answer, own = pack.ask(NOTICE), examples.ask(NOTICE).sources[0]
    source = answer.sources[0]
    assert (answer.text, source.path) == ("six months", "examples/lease.txt")
    assert (source.id, source.line, source.quote) == (own.id, own.line, own.quote)
    assert pack.text("lease.txt") == examples.text("lease.txt")
    assert pack.document(source.document).text[source.start : source.end] == source.quote
    total = "What is the total monthly spend?"
    assert pack.ask(total).text == examples.ask(total).text is not None
    assert pack.check("Full-time staff get 28 days of paid holiday a year.").verdict == "supported"
    assert (pack.status().passages, pack.status().missing) == (examples.status().passages, ())


def test_it_answers_with_no_model_cache_and_no_network(small, tmp_path):
    bare = {
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
        "QARAC_CACHE": str(tmp_path / "c"),
    }
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    command = [sys.executable, "-m", "qarac", "ask", NOTICE, "--index", small.path]
    done = subprocess.run(command, env=kept | bare, cwd=tmp_path, capture_output=True, text=True)
    assert "six months" in done.stdout.splitlines()[0], done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "c"]


def test_a_missing_model_is_named(small):
    pack = qarac.Index(small.path)
    assert (small.small_reader, small.can_check, small.dropped) == (True, False, 0)
    for attempt in (lambda: pack.check("The rent is due."), pack.conflicts):
        with pytest.raises(qarac.InputError, match="verifier, which the pack lacks"):
            attempt()
    with pytest.raises(qarac.InputError, match="no reranker"):
        pack.search("rent", rerank=True)
    assert "no verifier" in pack.ask(NOTICE, min_confidence=0).notices[0]
    assert pack.ask("Does the landlord maintain the roof?", min_confidence=0).kind == "excerpt"
    assert pack.summarize(sentences=1).text


def test_it_is_read_only(small, docs):
    pack, before = qarac.Index(small.path), hashlib.sha256(Path(small.path).read_bytes()).digest()
    for attempt in (
        lambda: pack.add(docs),
        lambda: pack.remove("examples"),
        pack.restore_dismissed,
    ):
        with pytest.raises(qarac.InputError, match="read-only"):
            attempt()
    assert hashlib.sha256(Path(small.path).read_bytes()).digest() == before


def test_it_holds_no_absolute_path(small, examples):
    with zipfile.ZipFile(small.path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    assert {Path(name).suffix for name in members} == {".json", ".xz", ".safetensors"}
    plain = b"".join(
        lzma.decompress(data) if name.endswith("xz") else data for name, data in members.items()
    )
    for path in (Path(examples.status().folders[0]).parent, Path.home() / ".cache"):
        assert os.fsencode(path) not in plain


@pytest.mark.parametrize("damage", ["cut", "flipped", "swapped"])
def test_damage_is_found(small, tmp_path, damage):
    data, copy = bytearray(Path(small.path).read_bytes()), tmp_path / "copy.pack"
    if damage == "swapped":
        with zipfile.ZipFile(small.path) as old, zipfile.ZipFile(copy, "w") as new:
            for name in old.namelist():
                new.writestr(name, lzma.compress(b"") if name == archive.TEXT else old.read(name))
    else:
        data[len(data) // 2] ^= 1
        copy.write_bytes(data[: len(data) // 2] if damage == "cut" else data)
    with pytest.raises(qarac.QaracError, match="is damaged"):
        qarac.Index(copy).search("rent")


def test_a_newer_format_is_refused(small, tmp_path):
    newer = repacked(small.path, tmp_path / "p", lambda facts, _: facts.update(format=99))
    with pytest.raises(qarac.InputError, match="Upgrade qarac"):
        qarac.Index(newer)


def test_names_in_a_pack_lead_nowhere_outside_it(small, tmp_path):
    def stray_role(facts, members):
        members[f"{tmp_path}/out/config.json"] = b"{}"
        facts["roles"][f"{tmp_path}/out"] = {"base": f"{tmp_path}/out"}

    def stray_file(facts, members):
        text = lzma.decompress(members[archive.TEXT]).replace(b'[["examples"', b'[["../up"')
        members[archive.TEXT] = lzma.compress(text)

    assert qarac.Index(repacked(small.path, tmp_path / "a", stray_role)).status().files == 4
    assert not (tmp_path / "out").exists()
    with pytest.raises(qarac.QaracError, match="outside itself"):
        qarac.Index(repacked(small.path, tmp_path / "b", stray_file))


def test_passages_go_last_and_an_impossible_budget_leaves_no_file(
    index, docs, write, tmp_path, smallest_fit
):
    noise = (
        hashlib.sha512(bytes([row, part])).hexdigest() for row in range(200) for part in range(8)
    )
    write(
        "long.txt",
        "The boiler is in the cellar.\n\n" + "\n\n".join(f"Code {one}." for one in noise),
    )
    index.add(docs)
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(qarac.InputError, match="smallest budget") as refusal:
        index.pack(folder / "p", "1MB")
    assert not any(folder.iterdir())

    least, whole = re.findall(r"[\d.]+MB", str(refusal.value))
    packed = index.pack(folder / "p", least)
    assert packed.bytes <= fits.parse_size(least) < fits.parse_size(whole)
    assert 0 < packed.dropped == index.status().passages - packed.passages
    pack = qarac.Index(packed.path)
    assert index.text("long.txt").startswith(pack.text("long.txt"))
    assert "didn't fit" in pack.status().partial[0].reason


def test_another_file_is_never_overwritten(examples, write):
    with pytest.raises(qarac.InputError, match="new file"):
        examples.pack(path := write("thesis.txt", "Years of work."), "50MB")
    assert path.read_text() == "Years of work."
