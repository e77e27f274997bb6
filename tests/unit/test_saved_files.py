"""Rosters, corpora and stop lists, as Excel and Notepad save them."""

import pytest
from openpyxl import Workbook
from support.classroom import answer
from support.commands import NB, make_course, write_files

from autograder.course.course import Course
from autograder.course.starter import load_starter
from coursekit.console import CourseError
from coursekit.corpora.reading import read_columns
from coursekit.reviews.corpus import read_reviews

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16"]
ROWS = [["Student", "ID", "SIS User ID"], ["García, José", 101, "s1"], ["O’Neil, Zoë", 102, "s2"]]
DOWNLOAD = {f"José García/{NB}": answer(1), f"Zoe O'Neil/{NB}": answer(2)}
EXPECTED = [["García, José", "101", "s1", "", "", "1"], ["O’Neil, Zoë", "102", "s2", "", "", "2"]]
TWEETS = {"label": (), "text": ()}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_roster_in_any_encoding(room, encoding, separator):
    rows = [["Class list"], [], *ROWS, ["", "", ""], ["Total", 2]]
    text = "".join(separator.join(map(str, row)) + "\r\n" for row in rows).replace("101", "101,0")
    room.grade(DOWNLOAD, roster=text.encode(encoding))
    assert [list(row.values()) for row in room.table("canvas.csv")] == EXPECTED
    assert len(room.table()) == 2 and "line 7 is a row of totals" in room.printed


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # older releases of calamine lack the option
def test_a_roster_as_a_workbook(room):
    workbook = Workbook()
    workbook.active.append(["Notes for staff"])
    for tab in ("Class", "Waiting list"):
        sheet = workbook.create_sheet(tab)
        for row in [["Class list"], [], *ROWS]:
            sheet.append(row)
        workbook.save(room.folder / f"{tab}.xlsx")
    room.grade(DOWNLOAD, roster=room.folder / "Class.xlsx")
    assert [list(row.values()) for row in room.table("canvas.csv")] == EXPECTED
    assert "several tabs: Class, Waiting list" in room.refusal(roster=room.folder / "Waiting list.xlsx")
    assert "not a readable workbook" in room.refusal(roster=room.save("broken.xlsx", "PK"))


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("roster", "a,b\n1,2\n", "no column for a name"),
        ("roster", "Name\n", "no students"),
        ("roster", 'Name,ID\n"Ann,1\nBo",2\n', "line 2: a name or an id runs over several lines"),
        ("worksheet", "Identifier,Full name,Puan\nParticipant 1,Ann,\n", "--grade-column"),
    ],
)
def test_a_sheet_that_cannot_be_used_is_named(room, option, content, cause):
    assert cause in room.refusal(DOWNLOAD, **{option: content})


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_worksheet_in_german(room, encoding):
    header = "ID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Feedback als Kommentar"
    sheet = f"{header}\nTeilnehmer/in11;Jürgen Groß;;50,00;-;\nTeilnehmer/in12;=Bo Roe;;50,00;-;\n"
    download = {
        "Jürgen Groß_11_assignsubmission_file/NaiveBayes.py": answer(70),
        "=Bo Roe_12_assignsubmission_file_NaiveBayes.py": answer(5),
    }
    room.grade(download, worksheet=sheet.encode(encoding))
    assert room.column("Bewertung", "moodle.csv", by="Vollständiger Name") == {"Jürgen Groß": "50", "'=Bo Roe": "5"}
    assert room.attention("Capped in moodle.csv").endswith("Jürgen Groß")
    assert "\n=" not in (room.out / "grades.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_reviews_stop_lists_and_tables(tmp_path, encoding):
    text = "a naïve café\r\ndon’t\r\n"
    write_files(tmp_path, dict.fromkeys(["pos/1.txt", "neg/1.txt", "NB/data/english.stop"], text.encode(encoding)))
    assert [review.words for review in read_reviews(tmp_path)] == [text.split()] * 2
    course = Course(make_course(tmp_path))
    assert load_starter(course, course.parts["nb"]).provided["NB/data/english.stop"] == text.encode()

    write_files(tmp_path, {"t.csv": ("label,text\n" + "worry,plain\n" * 30_000 + "worry,café\n").encode(encoding)})
    assert list(read_columns(tmp_path / "t.csv", TWEETS))[-1] == (30_002, ["worry", "café"])


@pytest.mark.parametrize("separator", [",", ", "])
@pytest.mark.parametrize("later", ["sadness,so it goes", 'sadness,"so, it goes"'])
def test_an_open_quote_names_its_line(tmp_path, separator, later):
    text = f'label,text\nworry,fine\nworry,"oh no\n{later}\nworry,last\n'
    write_files(tmp_path, {"t.csv": text.replace(",", separator)})
    with pytest.raises(CourseError, match="line 3"):
        list(read_columns(tmp_path / "t.csv", TWEETS))


def test_rows_that_are_joined_or_left_out_are_named(tmp_path, capsys):
    write_files(tmp_path, {"t.csv": 'label,text\n1,total\nworry,"oh no\nsadness,bad"\nTotal,3\n'})
    assert [line for line, _ in read_columns(tmp_path / "t.csv", TWEETS)] == [2, 3]
    warnings = capsys.readouterr().err
    assert "line 3: 2 lines are read as one row" in warnings and "line 5 is a row of totals" in warnings
