"""The index follows the folder."""

import os
import shutil
from pathlib import Path

import pytest

import qarac
from qarac.indexing.survey import survey

RENT = "The rent is 900 euros a month."
PETS = "Cats are allowed in the building."


def quotes(index, query="rent cats"):
    return sorted(hit.source.quote for hit in index.search(query, 100))


def names(paths):
    return sorted(Path(getattr(path, "path", path)).name for path in paths)


def test_the_report_names_each_kind_of_change(index, docs, write):
    for name in ("kept", "edited", "moved", "deleted"):
        write(f"{name}.txt", f"This file will be {name}.")
    assert len(index.add(docs).added) == 4

    write("edited.txt", RENT)
    write("NEW.TXT", PETS)
    (docs / "moved.txt").rename(docs / "elsewhere.txt")
    (docs / "deleted.txt").unlink()
    report = index.add(docs)

    assert [
        names(paths) for paths in (report.added, report.changed, report.renamed, report.removed)
    ] == [
        ["NEW.TXT"],
        ["edited.txt"],
        ["elsewhere.txt"],
        ["deleted.txt"],
    ]
    assert (report.unchanged, report.encoded) == (1, 2)
    assert quotes(index) == [PETS, RENT, "This file will be kept.", "This file will be moved."]


def test_files_that_swap_names_are_not_encoded_again(index, docs, write):
    write("a.txt", RENT), write("b.txt", PETS)
    index.add(docs)
    write("a.txt", PETS), write("b.txt", RENT)
    assert index.add(docs).encoded == 0
    assert index.search("rent")[0].source.path == str(docs / "b.txt")


def test_an_edit_encodes_only_its_passage_and_keeps_other_ids(index, docs, write):
    write("a.md", f"# Flat\n\nIt is small.\n\n# Rent\n\n{RENT}\n")
    index.add(docs)
    before = index.search("euros")[0].source
    write("a.md", f"# Flat\n\nIt is small.\nIt is also rather dark.\n\n# Rent\n\n{RENT}\n")
    assert index.add(docs).encoded == 1
    after = index.search("euros")[0].source
    assert (after.id, after.line) == (before.id, before.line + 1)
    assert index.text(after.path)[after.start : after.end] == RENT


def test_a_renamed_file_is_found_by_its_new_name_only(index, docs, write):
    path = write("acme.txt", RENT)
    index.add(docs)
    path.rename(docs / "globex.txt")
    index.add(docs)
    assert index.search("globex", keyword_weight=1)
    assert not index.search("acme", keyword_weight=1)


@pytest.mark.parametrize("order", [["", "sub", ""], ["sub", "", "sub"], ["sub/b.txt", "", "sub"]])
def test_overlapping_paths_double_nothing(index, docs, write, order):
    write("a.txt", RENT), write("sub/b.txt", PETS)
    for name in order:
        index.add(docs / name)
    assert index.status().files == 2
    assert [hit.copies for hit in index.search("rent cats")] == [(), ()]

    shutil.rmtree(docs / "sub")
    assert names(index.add(docs).removed) == ["b.txt"]
    assert index.status().folders == (str(docs),)


def test_an_emptied_folder_empties_the_index(index, docs, write):
    path = write("a.txt", RENT)
    index.add(docs)
    path.unlink()
    index.add()
    answer = index.ask("What is the rent?")
    assert answer.text is None
    assert "index is empty" in answer.notices[0]


def test_old_text_is_withheld_even_before_indexing_again(index, docs, write):
    write("a.txt", RENT), write("b.txt", PETS)
    index.add(docs)
    write("a.txt", "The rent is 950 euros a month.")
    os.utime(docs / "b.txt", (0, 0))
    assert quotes(index) == [PETS]
    assert "a.txt" in index.search("rent").notices[0]


def test_a_missing_folder_is_an_error_and_keeps_its_documents(index, docs, write):
    write("a.txt", RENT)
    index.add(docs)
    shutil.rmtree(docs)
    for paths in ([docs], []):
        with pytest.raises(qarac.InputError, match=f"{docs} is missing"):
            index.add(*paths)
    assert quotes(index) == [RENT]
    assert (
        index.search("rent").notices[0].startswith(f"Missing, so not checked for changes: {docs}")
    )
    assert index.status().missing == (str(docs),)
    assert names(index.remove(docs).removed) == ["a.txt"]


def cited(index):
    hits = index.search("rent cats", 100)
    return sorted(source.path for hit in hits for source in (hit.source, *hit.copies))


def copy_and_delete(old, new):
    shutil.copytree(old, new)
    shutil.rmtree(old)


@pytest.mark.parametrize("move", [os.rename, copy_and_delete])
def test_a_folder_moves_with_its_index_and_its_patterns(docs, write, model, tmp_path, move):
    write("a.txt", RENT), write("sub/b.txt", PETS), write("private.txt", "The rent is overdue.")
    with qarac.Index(docs / "index", model=model) as index:
        index.add(docs, exclude="private.txt"), index.add(docs / "sub")
    move(docs, new := tmp_path / "new")

    index = qarac.Index(new / "index", model=model)
    assert "If it was moved" in index.search("rent").notices[0]
    report = index.add(new)
    assert report == qarac.Report(renamed=(str(new / "a.txt"), str(new / "sub/b.txt")))
    assert cited(index) == list(report.renamed)
    assert index.status().folders == (str(new), str(new / "sub"))
    assert index.search("rent").notices == ()


def test_a_folder_that_was_moved_and_edited_loses_its_old_text(index, docs, write, tmp_path):
    write("a.txt", RENT), write("b.txt", PETS), write("c.txt", PETS)
    index.add(docs)
    new = docs.rename(tmp_path / "new")
    (new / "a.txt").write_text("The rent is 950 euros a month.")
    index.add(new)
    assert quotes(index) == [PETS, "The rent is 950 euros a month."]


def test_a_partial_copy_does_not_replace_an_unplugged_drive(index, docs, write, tmp_path):
    write("a.txt", RENT), write("b.txt", PETS)
    index.add(docs)
    copy = shutil.copytree(docs, tmp_path / "copy", ignore=shutil.ignore_patterns("b.txt"))
    docs.rename(tmp_path / "unplugged")
    index.add(copy)
    assert cited(index) == [str(copy / "a.txt"), str(docs / "b.txt")]
    assert index.status().missing == (str(docs),)


def test_a_log_that_has_only_grown_is_still_quoted(index, docs, write):
    write("a.log", RENT), write("b.html", PETS)
    index.add(docs)
    write("a.log", f"{RENT}\nIt was paid."), write("b.html", f"{PETS}<p>Not any more.")
    assert quotes(index) == [RENT]
    left_out, grown = index.search("rent").notices
    assert "b.html" in left_out
    assert grown.startswith(f"Searched without what was added since indexing: {docs / 'a.log'}.")
    write("a.log", "The rent is 950 euros a month.\nIt was paid.")
    assert quotes(index) == []


def test_a_spreadsheet_that_has_grown_gives_no_old_total(index, docs, write):
    write("a.csv", rows := "Name,Hours\nAda,3\nBob,4\n")
    index.add(docs)
    write("a.csv", f"{rows}Cy,5\n")
    assert index.ask("What is the total of Hours?").text is None


def test_a_log_is_quoted_too_if_it_grows_while_it_is_indexed(index, docs, write, monkeypatch):
    def survey_and_append(*arguments, **options):
        yield from survey(*arguments, **options)
        with log.open("a") as stream:
            stream.write("\n")

    log = write("a.log", RENT)
    monkeypatch.setattr("qarac.indexing.plan.survey", survey_and_append)
    index.add(docs)
    write("a.log", log.read_text() + "It was paid.")
    assert quotes(index) == [RENT]


def test_the_advice_is_the_command_for_that_index(docs, write, tmp_path, monkeypatch):
    monkeypatch.setenv("QARAC_INDEX", str(tmp_path / "default"))
    commands = {
        qarac.Index(): "qarac index",
        qarac.Index.of(docs): f"qarac index --in {docs}",
        qarac.Index(tmp_path / "other"): f"qarac index --index {tmp_path / 'other'}",
    }
    for index, command in commands.items():
        write("a.txt", RENT)
        index.add(docs)
        write("a.txt", PETS)
        assert index.search("rent").notices[0].endswith(f"Run `{command}`.")


def test_unreadable_files_are_named_and_the_rest_is_indexed(index, docs, write):
    (
        write("good.txt", RENT),
        write("photo.raw", "?"),
        write("cut.pdf", "%PDF-1.4"),
        write("empty.md", ""),
    )
    (docs / "dangling.txt").symlink_to(docs / "nowhere")
    (docs / "loop").symlink_to(docs)
    os.mkfifo(docs / "pipe.txt")
    report = index.add(docs)
    assert names(report.added) == ["good.txt"]
    assert names(report.skipped) == [
        "cut.pdf",
        "dangling.txt",
        "empty.md",
        "loop",
        "photo.raw",
        "pipe.txt",
    ]
    assert index.status().skipped == report.skipped


def test_a_file_that_becomes_unreadable_loses_its_text(index, docs, write):
    write("a.txt", RENT)
    index.add(docs)
    write("a.txt", "")
    assert names(index.add(docs).skipped) == ["a.txt"]
    assert index.status().passages == 0


def test_hidden_and_excluded_files_stay_out(index, docs, write):
    for name in ("a.txt", ".git/b.txt", "~$c.docx", "drafts/d.txt", "sub/e.old.md"):
        write(name, f"Text of {name}.")
    assert names(index.add(docs, exclude=["drafts/", "*.old.md"]).added) == ["a.txt"]
    assert index.add(docs) == qarac.Report(unchanged=1)
    assert names(index.add(docs, exclude=[]).added) == ["d.txt", "e.old.md"]


def test_an_index_inside_its_folder_ignores_itself(docs, write, model):
    write("a.txt", RENT)
    assert qarac.Index(docs / "index", model=model).add(docs).skipped == ()


def test_a_name_that_is_not_unicode_opens(index, docs, write):
    write(os.fsdecode(b"caf\xe9.txt"), RENT)
    index.add(docs)
    assert Path(index.search("rent")[0].source.path).read_text() == RENT


def test_remove_takes_one_copy_and_refuses_strangers(index, docs, write):
    write("a.txt", RENT), write("b.txt", RENT)
    index.add(docs)
    index.remove(docs / "a.txt")
    assert names(hit.source for hit in index.search("rent")) == ["b.txt"]
    with pytest.raises(qarac.InputError, match="Nothing at"):
        index.remove(docs / "a.txt")


def test_a_model_that_is_not_there_leaves_no_index(tmp_path, docs):
    with pytest.raises(qarac.InputError, match="no model folder"):
        qarac.Index(tmp_path / "new", model="absent").add(docs)
    assert not (tmp_path / "new").exists()
