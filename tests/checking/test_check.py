import pytest

import qarac
from qarac.checking.parts import clauses


@pytest.mark.parametrize(
    ("claim", "verdict", "quoted"),
    [
        ("The rent is £1,850 a month.", "supported", "£1,850"),
        ("The rent is £2,400 a month.", "refuted", "£1,850"),
        ("Holiday requests must be sent at least 21 days ahead.", "supported", "three weeks"),
        ("The tenant maintains the roof.", "refuted", "landlord maintains"),
    ],
)
def test_a_verdict_quotes_its_evidence(examples, claim, verdict, quoted):
    result = examples.check(claim)
    assert result.verdict == verdict
    assert any(quoted in source.quote for source in result.sources)


@pytest.mark.parametrize("claim", ["Jupiter has 95 moons.", "The bakery's van is green."])
def test_what_the_documents_dont_cover_is_unknown(examples, claim):
    result = examples.check(claim)
    assert (result.verdict, result.sources, result.confidence) == ("unknown", (), 0)


def test_a_dispute_has_both_sides_and_within_picks_one(index, docs, write):
    write("a.txt", "The warranty lasts two years.")
    write("b.txt", "The warranty lasts five years.")
    index.add(docs)
    result = index.check("The warranty lasts 24 months.")
    assert result.verdict == "disputed"
    assert [source.path[-5:] for source in result.sources] == ["a.txt", "b.txt"]
    assert result.sources == result.supporting + result.refuting
    assert index.check("The warranty lasts 24 months.", within="b.txt").verdict == "refuted"


@pytest.mark.parametrize(
    "sentence",
    [
        "In 2023, sales were £6.2 million, of which 31% came from bread, 19% from cakes and 26% from coffee.",
        "The van calls at Leeds, York, Hull, Selby, Goole, Ripon and Thirsk.",
        "The cellar ranges from 57.3 °F (14.1 °C) in June to 62.0 °F (16.7 °C) in August.",
    ],
)
def test_a_documents_own_sentence_is_supported(index, docs, write, sentence):
    write("notes.md", f"# The bakery\n\n{sentence}")
    index.add(docs)
    assert index.check(sentence).verdict == "supported"


@pytest.mark.parametrize(
    "opposite",
    [
        "Holiday entitlement is 25 days a year for full-time staff.",
        "Staff get 25 days of holiday a year.",
    ],
)
def test_a_word_for_word_match_hides_no_opposite(index, docs, write, opposite):
    write("a.txt", claim := "Full-time staff get 28 days of paid holiday a year.")
    write("b.txt", opposite)
    index.add(docs)
    assert index.check(claim).verdict == "disputed"


def test_another_years_report_is_no_evidence(index, docs, write):
    write("a.md", "# Annual report 2023\n\nRevenue was £4 million.")
    write("b.md", "# Annual report 2024\n\nRevenue was £5 million.")
    index.add(docs)
    assert index.check("Revenue was £5 million in 2024.").verdict == "supported"


def test_a_draft_is_no_evidence_for_itself(index, docs, write):
    text = (
        "# Draft\n\nThe warranty lasts five years. Is that right?\n\nThe casing is made of steel."
    )
    write("manual.txt", "The warranty lasts two years.")
    draft = write("draft.md", text)
    write("copy of draft.md", text)
    index.add(docs)
    checks = index.check_file(draft)
    assert [(found.draft.line, found.verdict) for found in checks] == [
        (3, "refuted"),
        (5, "unknown"),
    ]


@pytest.mark.parametrize(
    ("claim", "message"), [(" ?", "is empty"), ("word " * 300, "limit is 1,000")]
)
def test_a_bad_claim_is_refused(examples, claim, message):
    with pytest.raises(qarac.InputError, match=message):
        examples.check(claim)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Larkfield Bakery Ltd maintains the roof.", "refuted"),
        ("Harrow Estates maintains the roof.", "supported"),
        ("The rent is 1,850 a month.", "supported"),
        ("The rent is 1850 a month.", "supported"),
        ("The rent is 1850 pounds a month.", "supported"),
        ("Driving is repaid at £0.45 a mile.", "supported"),
        ("The insurance is £1,850 a month.", "unknown"),
        ("The service charge is £200 a month.", "unknown"),
        ("The shop opens at 5 pm and closes at 7 am.", "refuted"),
    ],
)
def test_a_value_counts_only_for_the_same_thing(examples, claim, verdict):
    assert examples.check(claim).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "verdict", "rows"),
    [
        ("We spend £2,140 a month with Thornby Mill.", "supported", 1),
        ("We spend £2,500 a month with Thornby Mill.", "refuted", 1),
        ("The total monthly spend is £3,435.", "supported", 4),
        ("The total monthly spend is £4,000.", "refuted", 4),
    ],
)
def test_a_claim_about_a_table_is_computed(examples, claim, verdict, rows):
    result = examples.check(claim)
    assert (result.verdict, result.working.count, len(result.sources)) == (verdict, rows, rows)


def test_one_false_part_refutes_a_claim(examples):
    result = examples.check("The rent is £1,850 a month and the deposit is £9,000.")
    assert [part.verdict for part in result.parts] == ["supported", "refuted"]
    assert (result.verdict, result.sources) == ("refuted", result.parts[1].refuting)


@pytest.mark.parametrize(
    "claim",
    [
        "The tenant maintains the shop front and the outside walls of the building.",
        "If the rent is late and the tenant has had notice, the lease ends.",
        "The shop opens at 7 am and closes at 5 pm.",
    ],
)
def test_only_independent_clauses_are_parts(claim):
    assert list(clauses(claim)) == [(0, len(claim))]


def test_an_item_is_read_with_its_lead_in(index, docs, write):
    write(
        "rules.md", "Guests must not bring:\n\n- dogs\n- glass bottles\n\nThe pool opens at noon."
    )
    index.add(docs)
    result = index.check("Guests are allowed to bring glass bottles.")
    assert (result.verdict, result.sources[0].quote) == ("refuted", "glass bottles")


def test_every_line_of_a_draft_is_checked_or_listed(examples):
    lines = ["Notes", "- Rent £2,000", "- Deposit: £5,550", "- Misc", "Is that right?"]
    checks = examples.check_text("\n\n".join(lines))
    assert [found.verdict for found in checks] == ["refuted", "supported"]
    assert [source.line for source in checks.unchecked] == [1, 7, 9]


def test_each_document_gets_its_own_verdict(index, docs, write):
    write("a.txt", "The warranty lasts two years.")
    write("b.txt", "The warranty lasts five years.")
    write("c.txt", "The casing is made of steel.")
    index.add(docs)
    rows = index.check_each("The warranty lasts 24 months.")
    assert [row.check.verdict for row in rows] == ["supported", "refuted", "unknown"]


@pytest.mark.parametrize("title", ["Letter to the landlord", "Notes for 2026"])
def test_a_drafts_own_title_hides_no_error(examples, title):
    (found,) = examples.check_text(f"{title}\n\nThe deposit is £6,000.")
    assert found.verdict == "refuted"


def test_a_drafts_heading_can_set_it_apart(index, docs, write, tmp_path):
    write("a.md", "# Berlin office\n\nThe office opens at 8 am.")
    index.add(docs)
    (draft := tmp_path / "draft.md").write_text("# Paris office\n\nThe office opens at 9 am.")
    assert [found.verdict for found in index.check_file(draft)] == ["unknown"]
