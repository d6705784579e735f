import pytest

import qarac
from qarac.checking.judge import Judge

LEAVE = "Employees get 25 days of annual leave."
MORE_LEAVE = "Employees are entitled to 30 days of annual leave."
DOGS = "Dogs are allowed in the office.\n\nDogs are not permitted in the office."


@pytest.fixture
def handbook(index, docs, write):
    write("handbook.txt", f"{LEAVE} Lunch is served at noon.")
    write("faq.txt", MORE_LEAVE)
    index.add(docs)
    return index


def test_both_quotes_come_with_the_words_that_differ(handbook):
    (conflict,) = handbook.conflicts()
    assert (conflict.first.quote, conflict.second.quote) == (MORE_LEAVE, LEAVE)
    assert [LEAVE[start:end] for start, end in conflict.second_marks] == ["get", "25"]


def test_one_document_can_contradict_itself(handbook, docs, write):
    write("pets.txt", DOGS)
    handbook.add(docs)
    (conflict,) = handbook.conflicts(within="pets.txt")
    assert (conflict.first.line, conflict.second.line) == (1, 3)


@pytest.mark.parametrize(
    "texts",
    [
        ("The trail is 1.5 km long.", "The trail is 1,500 m long."),
        ("The Berlin office opens at 8 am.", "The Paris office opens at 9 am."),
        (
            "# Berlin office\n\nThe office opens at 8 am.",
            "# Paris office\n\nThe office opens at 9 am.",
        ),
        ("# Report 2023\n\nWe had 40 staff.", "# Report 2024\n\nWe had 52 staff."),
        (
            "Tenant: Ann Lee\n\nThe rent is £900 a month.",
            "Tenant: Bob Ray\n\nThe rent is £750 a month.",
        ),
    ],
)
def test_look_alikes_are_no_conflict(index, docs, write, texts):
    for name, text in zip(("a.md", "b.md"), texts, strict=True):
        write(name, text)
    index.add(docs)
    assert index.conflicts() == []


@pytest.mark.parametrize(
    "text",
    [
        "This sets a hard limit.\n\nThis sets a soft limit, not a hard one.",
        "move the cursor to the left of the word\n\nmove the cursor to the right of the word",
        "The read-only mode locks the file.\n\nThe read-write mode does not lock the file.",
        "If the lamp is red, the door is locked.\n\nIf the lamp is green, the door is not locked.",
        "For more information see page 4.\n\nFor more information see page 9.",
    ],
)
def test_a_manuals_contrasts_are_no_conflict(index, docs, write, text):
    write("manual.txt", text)
    index.add(docs)
    assert index.conflicts() == []


@pytest.mark.parametrize(("days", "conflicts"), [(25, 0), (30, 1)])
def test_an_items_number_is_no_amount(index, docs, write, days, conflicts):
    write("a.txt", f"3. {LEAVE}")
    write("b.txt", f"7. Employees are entitled to {days} days of annual leave.")
    index.add(docs)
    assert len(index.conflicts()) == conflicts


def test_the_examples_agree(examples):
    assert examples.conflicts() == []


def test_unlike_titles_dont_hide_a_conflict(index, docs, write):
    write("a.md", f"# Larkfield Bakery staff handbook\n\n## Holidays\n\n{LEAVE}")
    write("b.md", f"# New starter FAQ\n\n## Time off\n\n{MORE_LEAVE}")
    index.add(docs)
    assert len(index.conflicts()) == 1


def test_repeats_are_grouped(handbook, docs, write):
    write("welcome.txt", f"Welcome aboard. {LEAVE}")
    handbook.add(docs)
    (conflict,) = handbook.conflicts()
    assert len(conflict.repeats) == 1


def test_only_what_changed_is_judged_again(handbook, docs, write, monkeypatch):
    handbook.conflicts()
    judged, judge = [], Judge.judge
    monkeypatch.setattr(
        Judge, "judge", lambda self, pairs: judged.extend(pairs) or judge(self, pairs)
    )
    write("pets.txt", DOGS)
    handbook.add(docs)
    assert len(qarac.Index(handbook.status().location).conflicts()) == 2
    assert judged
    assert all("Dogs" in first.text for first, _ in judged)


def test_a_dismissal_lasts_while_both_sentences_stand(handbook, docs, write):
    handbook.dismiss(handbook.conflicts()[0].id)
    write("faq.txt", f"Read this first.\n\n{MORE_LEAVE}")
    handbook.add(docs)
    assert (handbook.conflicts(), handbook.conflicts().dismissed) == ([], 1)
    write("faq.txt", MORE_LEAVE.replace("30", "20"))
    handbook.add(docs)
    handbook.dismiss(*(found := handbook.conflicts()))
    assert (len(found), handbook.conflicts()) == (1, [])
    handbook.restore_dismissed()
    assert handbook.conflicts() == found


def test_an_unknown_id_is_refused(handbook):
    with pytest.raises(qarac.InputError, match="No conflict has the id"):
        handbook.dismiss("nonsense")


def test_a_file_edited_since_indexing_is_left_out(handbook, write):
    write("faq.txt", "Ask your manager about leave.")
    found = handbook.conflicts()
    assert found == []
    assert "faq.txt" in found.notices[0]


def test_an_empty_index_has_none(index, docs):
    index.add(docs)
    assert index.conflicts() == []


def test_each_is_reported_as_it_is_found(handbook):
    seen = []
    assert handbook.conflicts(on_found=seen.append) == seen != []


def test_a_reworded_contradiction_is_found(index, docs, write):
    write("rules.txt", "Meetings of the committee are open to all members of the club.")
    write("faq.txt", "Committee meetings are private, and ordinary members can't attend.")
    index.add(docs)
    assert len(index.conflicts()) == 1


def test_two_agreements_may_differ(index, docs, write):
    write("a.txt", "SUPPLY AGREEMENT\n\nEither party may end this Agreement on 30 days' notice.")
    write("b.txt", "AGENCY AGREEMENT\n\nEither party may end this Agreement on 60 days' notice.")
    index.add(docs)
    assert index.conflicts(min_confidence=0) == []


def test_two_licences_may_differ(index, docs, write):
    write("a.txt", "Under this License, you must publish your source code.")
    write("b.txt", "Under this License, you need not publish your source code.")
    index.add(docs)
    assert index.conflicts(min_confidence=0) == []
