import pytest

from qarac.errors import InputError
from qarac.lab import datasets
from qarac.lab.datasets import people, publishers
from qarac.lab.datasets.anaphors import generated
from qarac.lab.datasets.passage import Passage
from qarac.lab.datasets.publishers import Ambiguity
from qarac.lab.datasets.rows import Pronoun
from qarac.lab.evaluation.coreference import gap_scores


def shown(row):
    start, end = row.pronoun
    marked = f"{row.text[:start]}[{row.text[start:end]}]{row.text[end:]}"
    return marked, [row.text[slice(*span)] for span in row.antecedents]


@pytest.mark.parametrize(
    ("text", "marked", "antecedents"),
    [
        ("Ada King met Tom. King smiled.", "Ada King met Tom. [She] smiled.", ["Ada King"]),
        ("Ada King sat. We took King's hat.", "Ada King sat. We took [her] hat.", ["Ada King"]),
        ("Jaws is a film. The film was long.", "Jaws is a film. [It] was long.", ["Jaws"]),
        ("We saw a red car. The car was old.", "We saw a red car. [It] was old.", ["a red car"]),
        ("Bees are small and can sting.", "Bees are small. [They] can sting.", ["Bees"]),
        ("Bo ran at bees that can sting.", "Bo ran at bees. [They] can sting.", ["bees"]),
        ("Jaws is a film created by us.", "Jaws is a film. [It] was created by us.", ["Jaws"]),
        ("Rome is old. We saw the wall of Rome.", "Rome is old. We saw [its] wall.", ["Rome"]),
        ("Bees are small. They sting.", "Bees are small. [They] sting.", ["Bees"]),
        ("Oak is hard. It is clear that we won.", "Oak is hard. [It] is clear that we won.", []),
    ],
)
def test_generated_rows(text, marked, antecedents):
    rows = map(shown, generated(Passage(text, {"Ada": "she"}, {})))
    assert {tuple(found) for made, found in rows if made == marked} == {tuple(antecedents)}


def test_a_shared_surname_is_not_an_antecedent():
    text = "Ada King met Eve King. King said she won. Ada left."
    row = Ambiguity(text, (33, 36), ((0, 8), (13, 21)), (True, False))
    assert shown(people.labelled(row))[1] == ["Ada King", "Ada"]


def test_renamed_rows_keep_their_offsets_and_gender(sources):
    rows = publishers.gap(sources, "train")
    genders, copies = people.genders(rows), list(people.renamed(rows, 1))
    assert [row.text for row in copies] != [row.text for row in rows]
    for row in copies:
        first, second, pronoun = (row.text[slice(*span)] for span in (*row.names, row.pronoun))
        assert row.text == f"{first} left {second}. {pronoun} ran."
        assert genders[first.split()[0]] == pronoun.lower()


def test_rows_survive_their_file(sources, tmp_path):
    datasets.prepare(sources, tmp_path, ["gap"])
    first = datasets.load(tmp_path, Pronoun, "dev")[0]
    assert first == Pronoun("Joy Kay left May Ng. She ran.", (21, 24), ((0, 7),), generated=False)


def test_a_wrong_offset_is_reported_with_its_line(sources, tmp_path):
    table = (sources / "gap-validation.tsv").read_text()
    (tmp_path / "gap-test.tsv").write_text(table.replace("\t21\t", "\t20\t"))
    with pytest.raises(InputError, match="line 2: 'She' is not at offset 20"):
        publishers.gap(tmp_path, "test")


def test_gap_is_scored_over_pairs_and_by_gender():
    def row(pronoun, *labels):
        return Ambiguity(pronoun, (0, len(pronoun)), (), labels)

    rows = [row("he", True, False), row("his", False, False), row("She", False, True)]
    assert gap_scores(rows, [(True, False), (False, True), (False, True)]) == pytest.approx(
        {
            "f1": 0.8,
            "f1_masculine": 2 / 3,
            "f1_feminine": 1,
            "bias": 1.5,
            "precision": 2 / 3,
            "recall": 1,
        }
    )
