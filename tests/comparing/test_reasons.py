"""Each edit is told apart as material or not, with its reason."""

import pytest

SENTENCES = "The flat is on the top floor. {} The garden is shared."

MATERIAL = [
    ("The rent is [£1,850|£2,000] a month.", "The amount changes from £1,850 to £2,000"),
    ("The rent is [£1,850|£1,900] a month.", "The amount changes from £1,850 to £1,900"),
    ("The rent is [£|€]1,850 a month.", "The amount changes from £1,850 to €1,850"),
    ("The fee is $[1.50|150] a page.", "The amount changes from $1.50 to $150"),
    ("The cap is $5 [m|b]illion in all.", "The amount changes from $5 million to $5 billion"),
    ("Keep it at [-|]20 °C.", "The amount changes from -20 °C to 20 °C"),
    ("Interest is [4|4.5]% a year.", "The percentage changes from 4% to 4.5%"),
    ("Give [six|three] months' notice.", "The period changes from six months to three months"),
    ("Pay within 30 [days|weeks].", "The period changes from 30 days to 30 weeks"),
    ("Pay within 30 [|business ]days.", "'business' is added"),
    (
        "Send thirty\n([30|31]) copies.",
        "The number changes from thirty (30) to thirty (31)",
    ),
    ("Pay in [ten (10)|five (5)] days.", "The period changes from ten (10) days to five (5) days"),
    ("We supply the [services|Services].", "'services' becomes 'Services'"),
    ("The number of seats is\n[12|14]. All are blue.", "The number changes from 12 to 14"),
    ("[1.5|2.5] million shares exist.", "The number changes from 1.5 million to 2.5 million"),
    ("It is due on the [first|tenth] day.", "The number changes from first to tenth"),
    ("It is paid [monthly|weekly].", "'monthly' becomes 'weekly'"),
    ("It ends on [1|2] May 2029.", "The date changes from 1 May 2029 to 2 May 2029"),
    ("It ends on [03/04|04/03]/2029.", "The date changes from 03/04/2029 to 04/03/2029"),
    ("It is reviewed every [March|May].", "The date changes from March to May"),
    ("It opens at 7 [am|pm] daily.", "The time changes from 7 am to 7 pm"),
    ("The tenant [must|may] insure it.", "'must' becomes 'may'"),
    ("The tenant may [|not ]sublet.", "'may' becomes 'may not'"),
    ("Staff [can|can't] park here.", "'can' becomes 'can't'"),
    ("The licence is [|non-]exclusive.", "'exclusive' becomes 'non-exclusive'"),
    ("The offer is [ir|]revocable.", "'irrevocable' becomes 'revocable'"),
    ("The [landlord|tenant] mends the roof.", "The party changes from 'landlord' to 'tenant'"),
    ("[Harrow|Oakley] Ltd owns it.", "The name changes from 'Harrow Ltd' to 'Oakley Ltd'"),
    ("It is owed to Party [A|B].", "The name changes from 'Party A' to 'Party B'"),
    ("The law of [Ohio|New York] applies.", "The name changes from 'Ohio' to 'New York'"),
    ("Prices [include|exclude] tax.", "'include' becomes 'exclude'"),
    ("The tenant mends the roof[| and the drains].", "'and the drains' is added"),
    ("See Section [4|7] for fees.", "The reference changes from Section 4 to Section 7"),
    ("[|The tenant must insure the shop.]", "An obligation is added"),
    ("[The tenant may keep a cat.|]", "A right is removed"),
    ("[The landlord paints the hall.|]", "A statement about the landlord is removed"),
    ("[|A late payment costs £25.]", "Text with the amount £25 is added"),
    ('[|"Shop" means the ground floor.]', "A definition is added"),
]
OTHER = [
    ("The tenant [shall|must] insure it.", "'shall' becomes 'must'"),
    ("The tenant must [purchase|buy] a lock.", "'purchase' becomes 'buy'"),
    ("The tenant [hereby |]agrees.", "'hereby' is removed"),
    ("The rent is £[1,850|1850].", "The same amount is written as £1850 instead of £1,850"),
    ("Pay in [30|thirty] days.", "The same period is written as thirty days instead of 30 days"),
    (
        "It ends on [1 May|May 1,] 2029.",
        "The same date is written as May 1, 2029 instead of 1 May 2029",
    ),
    ("It has doors[,|] and windows.", "The punctuation changes"),
    ("[|It has a pleasant view.]", "Text is added"),
]


@pytest.mark.parametrize(("edit", "reason"), MATERIAL + OTHER)
def test_an_edit_has_its_reason(compare, edit, reason):
    head, rest = edit.split("[")
    choices, tail = rest.split("]")
    (change,) = compare(*(SENTENCES.format(head + words + tail) for words in choices.split("|")))
    assert (change.reason, change.material) == (reason, (edit, reason) in MATERIAL)


def test_material_changes_come_first_with_their_words_marked(compare, marked):
    first, second = compare(
        "The hall is big.\n\nThe rent is £900. It is paid by cheque.",
        "The hall is large.\n\nThe rent is £950. It is paid by cheque.",
    )
    assert (first.kind, first.old.quote, first.new.line) == ("changed", "The rent is £900.", 3)
    assert (marked(first.old), marked(first.new)) == (["900"], ["950"])
    assert (second.material, marked(second.new)) == (False, ["large"])


def test_swapped_values_are_changes_and_not_moves(compare):
    plans = "Gold plan\n\nThe fee is ${} a year.\n\nSilver plan\n\nThe fee is ${} a year."
    changes = compare(plans.format(200, 100), plans.format(100, 200))
    assert [(change.kind, change.material) for change in changes] == [("changed", True)] * 2


def test_swapped_parties_are_material(compare):
    (change,) = compare("The buyer shall pay the seller.", "The seller shall pay the buyer.")
    assert change.material
    assert "'buyer' to 'seller'" in change.reason
