"""Layout is no change, every changed word is in some change, and clauses are followed when they move."""

import random
import re
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.comparing.matching import matches
from qarac.lab.evaluation.editions import compared, laid_out

WORDS = re.split(
    " ",
    "the tenant landlord shall may not pay repair premises insurance reasonable notice within days "
    'maintenance agreement party\'s non-exclusive "Goods" £1,850 45 of and to any termination',
)
CLAUSES = [
    "Term. The lease runs for five years from the day of signing.",
    "Rent. The rent is £1,850 a month, payable in advance by standing order.",
    "Deposit. The landlord returns the deposit within 30 days of the end.",
    "Repairs. The tenant maintains the shop front, the ovens and the drains.",
    "Notices. Every notice goes by recorded post to the address above.",
]
seeds = st.integers(0, 2**32)


def numbered(clauses):
    return "\n\n".join(f"{number}. {clause}" for number, clause in enumerate(clauses, 1))


def contract(rng, size):
    """Makes clauses of random words, with lettered items and references to each other."""

    def sentence():
        reference = f" under Section 1.{rng.randint(1, size)}" * (rng.random() < 0.3)
        return f"The {' '.join(rng.choices(WORDS, k=rng.randint(4, 30)))}{reference}."

    parts = ["Lease"]
    for number in range(1, size + 1):
        parts.append(f"1.{number} {' '.join(sentence() for _ in range(rng.randint(1, 4)))}")
        parts += [f"({letter}) {sentence()}" for letter in "abc"[: rng.choice((0, 0, 2, 3))]]
    return "\n\n".join(parts)


@given(seeds, st.integers(2, 40))
def test_layout_is_no_change(seed, size):
    rng = random.Random(seed)
    text = contract(rng, size)
    other = laid_out(text, rng)
    assert compared(text, other) == compared(other, text) == []


@given(seeds, st.integers(1, 12), st.integers(1, 15))
def test_every_changed_word_is_marked(seed, size, edits):
    """Without the marked words, and with the moved ones set aside, both editions read the same."""
    rng = random.Random(seed)
    old = re.sub(r"1\.\d+ | under Section 1\.\d+|\(.\) |-", "", contract(rng, size))
    words = old.split(" ")
    for _ in range(edits):
        start = rng.randrange(len(words) + 1)
        cut = slice(start, start + rng.choice((0, 1, 1, 3, 25)))
        taken, words[cut] = (
            words[cut],
            rng.choices(["zebra", "not", "77", "the"], k=rng.randint(0, 2)),
        )
        start = rng.randrange(len(words) + 1)
        words[start:start] = taken * rng.randint(0, 1)
    new = " ".join(["Lease", *words])
    changes = compared(old, new)
    rests = []
    for text, side in ((old, "old"), (new, "new")):
        kept, moved = list(text), Counter()
        sources = [(change, source) for change in changes if (source := getattr(change, side))]
        for _, source in sources:
            assert source.quote == text[source.start : source.end]
            for start, end in source.marks:
                kept[source.start + start : source.start + end] = " " * (end - start)
        for source in (source for change, source in sources if change.kind == "moved"):
            moved.update(re.findall(r"\w+", "".join(kept[source.start : source.end]).lower()))
            kept[source.start : source.end] = " " * len(source.quote)
        rests.append((re.findall(r"\w+", "".join(kept).lower()), moved))
    assert rests[0] == rests[1]


@given(
    st.lists(st.sampled_from("abc"), max_size=700), st.lists(st.sampled_from("abcd"), max_size=700)
)
def test_matches_are_equal_words_in_order(old, new):
    pairs = matches(old * 9, new * 9)
    assert all((old * 9)[one] == (new * 9)[other] for one, other in pairs)
    assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A non-exclusive licence.", "A non-\nexclusive licence."),
        ("A non-exclusive licence.", "A non exclusive li\xadcence."),
        ("It says ``no'' -- twice.", "It says “no” — twice."),
        ("Bring:\n\n* flour\n* salt", "Bring:\n\n1. flour\n2. salt"),
        ("Bring:\n\n+ flour\n+ salt", "Bring:\n\n(i) flour\n(ii) salt"),
        ("Article IV Rent\n\nIt is due.", "4. RENT\n====\n\nIt is due."),
        ("Sign: ________ Date: .......", "Sign: ___ Date: ............"),
        ("The ﬁnal café.", "The final cafe\u0301."),
        ("Contents\n\nTerm .... 2\nRent .... 3", "Contents\n\nTerm ...... 3\nRent ...... 5"),
    ],
)
def test_typography_is_no_change(compare, old, new):
    assert compare(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Rooms 1 2 are free.", "Rooms 12 are free."),
        ("He is not able.", "He is notable."),
        ("Seats\n\n4\n\nDoors\n\n5", "Seats\n\n4\n\nDoors\n\n6"),
        ("Rates:\n\n1.1\n\n1.2\n\n1.3", "Rates:\n\n1.1\n\n1.7\n\n1.3"),
        ("Rate one:\n\n1.1\n\nRate two:\n\n1.2", "Rate one:\n\n1.2\n\nRate two:\n\n1.3"),
        ("Tea .... 2\nCake .... 3", "Tea .... 3\nCake .... 5"),
        ("Year 1: $5\n\nYear 2: $6", "Year 1: $5\n\nYear 2: $7"),
        ("Rate: 2.5 Percent\n\n3. Term. It is long.", "Rate: 2.7 Percent\n\n3. Term. It is long."),
        (
            "2. Pay by June 2. Be quick.\n\n3. Go. Now.",
            "2. Pay by June 3. Be quick.\n\n3. Go. Now.",
        ),
        ("Party B pays Party A. We pay Party B. Go.", "Party B pays Party B. We pay Party A. Go."),
        (
            "Party B pays Party\nA. We pay Party\nB. Go.",
            "Party B pays Party\nB. We pay Party\nA. Go.",
        ),
        ("Age: 4.\n\nFloor: 5.", "Age: 5.\n\nFloor: 6."),
        ("租金是每月五千元。", "租金是每月六千元。"),
    ],
)
def test_what_only_looks_like_layout_is_listed(compare, old, new):
    assert compare(old, new)


def test_a_title_that_also_starts_one_page_is_no_running_header(compare):
    pages = ["{0} LICENCE", *CLAUSES[:2], "{0} LICENCE", *CLAUSES[2:]]
    text = "\n\f\n".join(pages)
    assert len(compare(text.format("LIBRARY"), text.format("LESSER"))) == 2


def test_a_reference_may_follow_its_clause_but_not_stray_from_it(compare):
    old = numbered([*CLAUSES, "End. Clauses 2 and 3 survive."])
    clauses = ["Parties. They are named below.", *CLAUSES]
    (added,) = compare(old, numbered([*clauses, "End. Clauses 3 and 4 survive."]))
    assert (added.kind, added.new.quote) == ("added", "1. Parties. They are named below.")
    strayed, _ = compare(old, numbered([*clauses, "End. Clauses 3 and 5 survive."]))
    assert strayed.material
    assert strayed.reason.startswith("The reference changes")


def test_a_moved_clause_is_one_change_and_keeps_its_edits(compare, marked):
    order = [CLAUSES[0], *CLAUSES[2:], CLAUSES[1]]
    (moved,) = compare(numbered(CLAUSES), numbered(order))
    assert (moved.kind, moved.material, moved.new.marks) == ("moved", False, ())
    assert (moved.old.quote, moved.new.quote) == (f"2. {CLAUSES[1]}", f"5. {CLAUSES[1]}")
    (edited,) = compare(numbered(CLAUSES), numbered(order).replace("1,850", "2,000"))
    assert (edited.kind, edited.material, marked(edited.new)) == ("moved", True, ["2,000"])
    assert "from £1,850 to £2,000" in edited.reason


def test_an_added_sentence_is_not_mixed_up_with_one_that_starts_alike(compare):
    kept = "The tenant shall clean the windows."
    (change,) = compare(kept, f"The tenant shall pay. {kept}")
    assert (change.kind, change.new.quote) == ("added", "The tenant shall pay.")


def test_rows_are_followed_when_a_table_is_sorted(compare):
    rows = [f"part{number},{number + 100}" for number in range(30)]
    shuffled = random.Random(0).sample(rows, len(rows))
    tables = ("\n".join(["Item,Price", *lines]) for lines in (rows, shuffled))
    first, *rest = compare(next(tables), next(tables).replace(",107", ",999"), ".csv")
    assert first.material
    assert "from 107 to 999" in first.reason
    assert {(change.kind, change.material) for change in rest} == {("moved", False)}


@pytest.mark.parametrize("kind", ["edited", "unrelated", "repetitive"])
def test_time_grows_about_as_the_length_does(kind):
    def seconds(size):
        rng = random.Random(size)
        old = "The rent is due. " * 12 * size if kind == "repetitive" else contract(rng, size)
        new = contract(rng, size) if kind == "unrelated" else f"A {old} B".replace("45", "46")
        start = time.process_time()
        assert compared(old, new)
        return time.process_time() - start

    seconds(10)
    assert seconds(320) < 24 * seconds(40)
