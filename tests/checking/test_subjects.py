import pytest

from qarac.checking.subjects import subject_of


@pytest.mark.parametrize(
    "opening",
    [
        "This lease is made between Harrow Estates Ltd and {}.",
        "Landlord: Harrow Estates Ltd\nTenant: {}",
        'Harrow Estates Ltd (the "Landlord") lets the flat to {} (the "Tenant").',
    ],
)
def test_other_parties_set_two_documents_apart(opening):
    ann, bob = (subject_of("lease", "", opening.format(name)) for name in ("Ann Lee", "Bob Ray"))
    assert ann.is_apart_from(bob)
    assert not ann.is_apart_from(subject_of("letter", "", "Tenant: Ann Lee"))
    assert not ann.is_apart_from(subject_of("notes", "", "The rent is due."))


def test_a_period_comes_from_the_title_the_name_or_the_opening():
    subjects = [
        subject_of("report", "Annual report 2022", ""),
        subject_of("report_2023", "Annual report", ""),
        subject_of("report", "Annual report", "For the year ended 31 March 2024"),
    ]
    assert [subject.period for subject in subjects] == [{"2022"}, {"2023"}, {"2024"}]
    assert subjects[0].is_apart_from(subjects[1])
    assert not subjects[0].under("Outlook for 2023").is_apart_from(subjects[1])
