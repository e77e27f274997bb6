"""Written work: which answer a marker sees, when a mark holds, and what stays provisional."""

import re
from datetime import timedelta

import pytest
from support.classroom import (
    LATE_POLICY,
    NO_BONUS,
    ON_TIME,
    Classroom,
    answer,
    blackboard_attempt,
    gradescope_export,
    network,
)
from support.commands import NB, ROOT, autograder
from support.marking import (
    ANSWER,
    DESCRIPTION,
    QUESTION,
    SETTINGS,
    Server,
    folders,
    give,
    mark,
    pdf,
    sheet,
    three_students,
    work,
)

from autograder.intake.answer_sheet import BLANK


@pytest.fixture
def room(tmp_path):
    return three_students(tmp_path)


def test_nothing_is_full_until_one_action_accepts_the_rest(room):
    described = {NB: DESCRIPTION + answer(50)}
    assert room.grade(folders(di=described, ed={NB: answer(10) + "# I use TODO\n"})) == {
        "ann": "50", "bo": "60", "cy": "70", "di": "60", "ed": "32",
    }  # fmt: skip
    assert list(room.column("unmarked").values()) == ["10", "10", "10", "15", "15"]
    assert set(room.column("questions.why").values()) == {""} and "autograder mark" in room.printed
    page = (room.out / "di/feedback.html").read_text(encoding="utf-8")
    assert "provisional: 15 more points" in page and "Held-out accuracy" not in page

    give(room.out, "ann", "bo", "vague")
    assert "Accepted 6 answers" in mark(room.out, "--accept-remaining")
    assert room.column("total") == {"ann": "60", "bo": "67", "cy": "70", "di": "65", "ed": "32"}
    assert set(room.column("total_is").values()) == {"final"}


def test_a_name_or_a_placeholder_is_no_answer_to_accept(room):
    named = {NB: answer(50), "ANSWERS.md": f"Di Fox, 7005\n{sheet('')}"}
    noted = {NB: answer(50), "README.md": "TODO: write this"}
    unheaded = {NB: answer(50), "answers.txt": ANSWER}
    room.grade(folders(named=named, noted=noted, unheaded=unheaded))
    mark(room.out, "--accept-remaining")
    assert [room.column("questions.why")[name] for name in ("named", "noted", "unheaded")] == ["0", "0", ""]


def test_a_course_of_format_2_keeps_full_marks_for_a_description(tmp_path):
    room = Classroom(tmp_path, format=2)
    room.grade(folders(di={NB: answer(50) + "# I use bigrams and negation marks.\n"}, ed={NB: answer(1)}))
    assert (room.column("total")["di"], room.column("total_is")["di"]) == ("65", "final")
    assert "writeups" in autograder("upgrade", cwd=room.course).stdout
    assert room.grade()["di"] == "65"


def test_a_mark_follows_an_answer_and_never_passes_to_a_new_one(tmp_path):
    room = Classroom(tmp_path, SETTINGS)
    people = {"ann": [("Ann Lee", "1", "")], "bo": [("Bo Wu", "2", "")]}
    room.grade(gradescope_export({1: (work(50), people["ann"], {}), 2: (work(50), people["bo"], {})}))
    mark(room.out, "--accept-remaining")
    later = {":created_at": ON_TIME + timedelta(hours=1)}
    room.grade(gradescope_export({3: (work(60), people["ann"], later), 4: (work(60, "New."), people["bo"], later)}))
    assert room.column("questions.why", by="students") == {"Ann Lee": "10", "Bo Wu": ""}


def test_a_report_that_comes_later_is_read_and_is_late_by_itself(tmp_path):
    room = Classroom(tmp_path, NO_BONUS + LATE_POLICY + QUESTION)
    two_days_on = ON_TIME + timedelta(days=2)
    download = blackboard_attempt("Ann Lee", "ann", {"NaiveBayes.py": answer(50)})
    download |= blackboard_attempt("Ann Lee", "ann", {"report.pdf": pdf("Because.")}, two_days_on)
    worksheet = "Last Name,First Name,Username,HW_1 [Total Pts: 110 Score] |7\nLee,Ann,ann,\n"
    room.grade(download, worksheet=worksheet)
    assert not [row for row in room.table("blackboard.csv") if list(row.values())[-1]]
    mark(room.out, "--accept-remaining")
    assert [list(row.values())[-1] for row in room.table("blackboard.csv")] == ["58"]


def test_a_change_to_the_rubric_in_course_toml_reprices_or_reopens(room):
    give(room.out, "ann", "ann", "vague")
    give(room.out, "ann", "bo", "wrong")
    room.configure(SETTINGS.replace("points = -3", "points = -1").replace("rubric.wrong", "# "))
    room.grade()
    mark(room.out, "--accept-remaining")
    assert room.column("questions.why") == {"ann": "9", "bo": "", "cy": "0"}


def test_a_pdf_is_added_to_an_upload_that_an_earlier_release_kept_without_it(tmp_path, monkeypatch):
    room = Classroom(tmp_path, SETTINGS)
    download = room.save("class", folders(ann={NB: answer(50), "report.pdf": b"%PDF"}, bo=work()))
    with monkeypatch.context() as earlier:
        earlier.setattr("autograder.intake.gathering.WEIGHTS", {".pdf"})
        room.grade(download)
    labels = set(room.column("upload", "files.csv", by="file").values())
    room.grade(download)
    mark(room.out, "--accept-remaining")
    assert set(room.column("upload", "files.csv", by="file").values()) <= labels
    assert room.column("total")["ann"] == "60"


def test_an_edit_of_the_questions_unmarks_no_answer_and_fills_no_blank(tmp_path):
    other = '\n[questions.other]\nprompt = "And this?"\npoints = 1\n'
    room = Classroom(tmp_path, SETTINGS + other)
    more = "\n## questions.other: Other (1 point)\n\n> And this?\n\nAnother answer.\n"
    room.grade(folders(ann=work(50, "Repeats say little." + more), bo=work(60, "TODO" + more)))
    give(room.out, "ann", "ann", "vague")
    for settings in (SETTINGS, SETTINGS.replace("Say why", "Explain how") + other):
        room.configure(settings)
        room.grade()
        mark(room.out, "--accept-remaining")
        assert room.column("questions.why") == {"ann": "7", "bo": ""}
    room.configure(SETTINGS + other + "enabled = false")
    room.grade()
    mark(room.out, "--accept-remaining")
    assert room.column("questions.why") == {"ann": "7", "bo": "0"}


def test_writing_that_cannot_be_placed_or_read_waits_for_a_marker(tmp_path):
    blank = sheet(BLANK)
    readme = (ROOT / "autograder/bundles/scripts/README.md").read_text() + "\nThe data:\n\n- Reviews\n"
    saved = {
        "quoted": {"ANSWERS.md": blank.replace("helps.", "helps. Repeats say little.")},
        "heading": {"ANSWERS.md": "## questions.why: Repeats say little\n"},
        "above": {"ANSWERS.md": "Repeats say little.\n" + blank},
        "large": {"report.pdf": b"%PDF" + bytes(17 << 20)},
        "added": {"README.md": f"{readme}\n{ANSWER}"},
        "untouched": {"README.md": readme.replace("\n", "\r\n"), "ANSWERS.md": blank},
    }
    room = Classroom(tmp_path, SETTINGS)
    room.grade(folders(**{name: {NB: answer(50)} | files for name, files in saved.items()}))
    mark(room.out, "--accept-remaining")
    assert room.column("questions.why") == dict.fromkeys(saved, "") | {"untouched": "0"}
    assert "large" in room.attention("Written work that only a marker")
    with Server(room.out) as server:
        for name in ("quoted", "heading", "above", "added"):
            assert "Repeats say little" in server.page(server.answer(name))


def test_no_upload_hides_another_from_the_marker(tmp_path):
    report = {"report.pdf": pdf("Because.")}
    pairs = {"ann": (work(50, "TODO"), report), "bo": (work(50), report), "cy": (work(50, "") | report, {"README.md": "Run it."})}  # fmt: skip
    download = {}
    for name, (first, second) in pairs.items():
        flat = {path.rpartition("/")[2]: content for path, content in first.items()}
        download |= blackboard_attempt(name, name, flat) | blackboard_attempt(
            name, name, second, ON_TIME + timedelta(hours=1)
        )
    room = Classroom(tmp_path, SETTINGS)
    room.grade(download)
    with Server(room.out) as server:
        pages = [server.page(server.answer(name)) for name in pairs]
    assert all("report.pdf" in page.partition("Their other uploads")[0] for page in pages)
    assert ANSWER in pages[1] and "Run it." in pages[2]


def test_a_line_comment_goes_with_the_code_that_it_is_on(tmp_path):
    room = Classroom(tmp_path, NO_BONUS)
    first = {
        "NaiveBayes.py": answer(50),
        "models.py": network(10)["RNN/models.py"],
        "main.py": "def train_model(): pass",
    }
    download = blackboard_attempt("Ann Lee", "ann", first)
    room.grade(download, only="")
    with Server(room.out) as server:
        path = server.student("Ann Lee")
        content = re.search(r'name="work" value="(\w+)"', server.page(f"{path}?file=1&line=1"))[1]
        server.request(f"{path}/lines", {"file": 1, "line": 1, "work": content, "text": "On the old code"})
    [feedback] = room.out.glob("*/feedback.html")
    assert "On the old code" in feedback.read_text(encoding="utf-8")
    room.grade(
        download | blackboard_attempt("Ann Lee", "ann", {"NaiveBayes.py": answer(60)}, ON_TIME + timedelta(hours=1)),
        only="",
    )
    assert "On the old code" not in feedback.read_text(encoding="utf-8")
