import io
from datetime import date, datetime

import openpyxl
import pytest

from qarac.errors import UnreadableError


def saved(workbook):
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Team,Budget\nBlues,"1,5"\nFlyers,"2,5"\n'),
        ("a.csv", "Team;Budget\r\nBlues;1,5\r\nFlyers;2,5"),
        ("a.csv", "sep=|\nTeam|Budget\nBlues|1,5\nFlyers|2,5\n"),
        ("a.csv", ";;;\n;Team;;Budget\n;Blues;;1,5\n\n;Team;;Budget\n;Flyers;;2,5\n"),
        ("a.tsv", "Team\tBudget\nBlues\t1,5\nFlyers\t2,5\n"),
    ],
)
def test_dialects_and_blanks_give_the_same_rows(load, name, text):
    assert load(name, text).quotes == ["Team: Blues; Budget: 1,5", "Team: Flyers; Budget: 2,5"]


@pytest.mark.parametrize(
    ("text", "last_row"),
    [
        ("Report\nAuthor,Kim\n\nTeam,City,Cups\nBlues,STL,1", "Team: Blues; City: STL; Cups: 1"),
        ("Who,,Won,\nTeam,City,A,B\nX,Y,1,2", "Who Team: X; Who City: Y; Won A: 1; Won B: 2"),
        ("Team,2023,2024\nBlues,1,2", "Team: Blues; 2023: 1; 2024: 2"),
        ("Cost,2024-01-31,2024-02-29\nRent,1,2", "Cost: Rent; 2024-01-31: 1; 2024-02-29: 2"),
        (",Food,Calories\nBerries,Fruit,150", "Berries; Food: Fruit; Calories: 150"),
        ("Name,Role\nAnn,Chair\nBo,Clerk", "Name: Bo; Role: Clerk"),
        ("1,Blues,STL\n2,Flyers,PHI", "2; Flyers; PHI"),
        ("Team,Cups\nBlues,1\n\nCities\nCity,People\nOslo,700", "City: Oslo; People: 700"),
        ("Team,Cups\n\nBlues,1\n\nKings,none\n\nLeafs,13", "Team: Leafs; Cups: 13"),
        ("Team\nBlues\nFlyers", "Team: Flyers"),
    ],
)
def test_the_real_header_is_found(load, text, last_row):
    assert load("a.csv", text).quotes[-1] == last_row


def test_a_row_knows_its_number_line_and_title(load):
    place = load("a.csv", 'Cups\n\nTeam,Note\nBlues,"two\nlines"\nFlyers,ok\n').place("Flyers")
    assert (place.row, place.line, place.heading) == (5, 6, "Cups")


def test_an_open_quote_is_refused_with_its_line(load):
    with pytest.raises(UnreadableError, match="line 2 is never closed"):
        load("a.csv", 'Team,Note\nBlues,"open\nFlyers,ok\n')


def test_the_last_of_50_000_rows(load):
    document = load("a.csv", "Name,Size\n" + "".join(f"n{n},{n}\n" for n in range(50_000)))
    assert document.located("row")[-1] == (50_001, "Name: n49999; Size: 49999")


def test_a_sheet_is_shown_as_a_person_would_write_it(load):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Cups"
    sheet["B2"] = "League table"
    sheet.merge_cells("B2:G2")
    sheet.append([])
    sheet.append([None, "Team", None, "Cups", "Since", "Share", "Total"])
    sheet.append([None, "Leafs", None, 13.0, date(1917, 11, 26), 0.125, "=D4*2"])
    sheet.append([None, "Blues", None, 0, datetime(1967, 6, 5, 9, 30), None, "#DIV/0!"])
    sheet["F5"].number_format = "0.0%"
    workbook.create_sheet("Empty")
    workbook.create_sheet("Staff").append(["Ann", "Bo", "Cy"])
    document = load("a.xlsx", saved(workbook))
    assert document.located("row") == [
        (2, "League table"),
        (5, "Team: Leafs; Cups: 13; Since: 1917-11-26; Share: 12.5%"),
        (6, "Team: Blues; Cups: 0; Since: 1967-06-05 9:30:00"),
        (1, "Ann; Bo; Cy"),
    ]
    assert [(place.sheet, place.heading) for place in document.places[2:]] == [
        ("Cups", "League table"),
        ("Staff", None),
    ]
    assert document.omissions == (
        'formula with no saved value in sheet "Cups" (cell G5)',
        'error value in sheet "Cups" (cell G6)',
    )


def test_a_sheet_of_vast_extent_is_refused_before_it_is_loaded(load):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "corner"
    with pytest.raises(UnreadableError, match="cells"):
        load("a.xlsx", saved(workbook))
