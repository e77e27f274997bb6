"""A folder of results is the assignment's gradebook: what joins it, staff's decisions, lateness and the exports."""

from datetime import UTC, datetime, timedelta

import pytest
from filelock import FileLock
from support.classroom import (
    LATE_POLICY,
    NO_BONUS,
    answer,
    blackboard_attempt,
    gradescope_export,
    moodle_worksheet,
    network,
)
from support.commands import NB, zipped

ANN, BO = ("Ann Doe", "s1", "ann@example.edu"), ("Bo Roe", "s2", "bo@example.edu")
ROSTER = "Name,Student ID,Email\n" + "".join(",".join(person) + "\n" for person in (ANN, BO))
TWO_DAYS_LATE = {":created_at": datetime(2027, 3, 3, 9)}


def folders(**points):
    return {f"{name}/{NB}": answer(own) for name, own in points.items()}


def moodle(**points):
    return {
        f"{name}_{number}_assignsubmission_file/NaiveBayes.py": answer(own)
        for number, (name, own) in enumerate(points.items(), 1)
    }


def test_stragglers_join_the_class_and_its_competition(room):
    room.configure("")
    assert room.grade(folders(ann=50, bo=40, cy=30)) == {"ann": "55", "bo": "40", "cy": "30"}
    assert room.grade(folders(di=20, ed=10)) == {"ann": "55", "bo": "40", "cy": "30", "di": "20", "ed": "10"}
    assert "Code was run for 2." in room.printed
    assert room.grade(room.save("flo.py", answer(60)))["ann"] == "50"
    assert room.column("competition")["flo"] == "5"


def test_a_resubmission_stands_when_the_old_download_is_graded_again(room):
    first = room.save("first", folders(ann=50, bo=40))
    room.grade(first)
    assert room.grade(room.save("second", folders(ann=70))) == {"ann": "70", "bo": "40"}
    assert room.get_open_questions()["ann"] == ["namesakes", "upload-order"]
    room.confirm("namesakes")
    room.confirm("upload-order")
    assert room.grade(first) == {"ann": "70", "bo": "40"}
    assert not room.get_open_questions()
    for points in (41, 40):  # an edit in the same place, and its undoing
        assert room.grade(room.save("first", folders(ann=50, bo=points))) == {"ann": "70", "bo": str(points)}
    assert list(room.get_review_ids("resubmitted")) == ["bo"]


def test_parts_add_up(room):
    both = folders(ann=50, bo=40) | {f"ann/{name}": text for name, text in network(12).items()}
    room.decide('ann = { reason = "x", points.nb.binary = 10 }')
    room.grade(both)
    assert room.grade(both, only="rnn") == {"ann": "62", "bo": "40"}
    assert not room.get_open_questions()
    assert room.grade(both) == {"ann": "62", "bo": "40"}
    room.decide('without_parts = ["rnn"]')
    assert room.grade() == {"ann": "50", "bo": "40"}


def test_a_later_part_neither_replaces_the_earlier_nor_makes_it_late(room):
    room.configure(NO_BONUS + LATE_POLICY)
    room.grade(gradescope_export({1: ({NB: answer(50)}, [ANN], {})}))
    second = gradescope_export(
        {7: (network(10) | {NB: answer(99)}, [ANN], TWO_DAYS_LATE), 8: (network(10) | {NB: answer(99)}, [BO], {})},
        assignment=6,
    )
    assert room.grade(second, only="rnn") == {"submission_1": "58", "submission_8": ""}
    assert "holds work for nb, but was graded without" in room.attention("Ungraded")


def test_another_assignment_is_refused(room):
    room.grade(gradescope_export({1: ({NB: answer(50)}, [ANN], {})}))
    before = room.table()
    other = gradescope_export({2: ({NB: answer(70)}, [ANN], {})}, assignment=6)
    assert "'assignment_6' on Gradescope" in room.refusal(other)
    room.configure(NO_BONUS + 'title = "Homework 2"')
    assert "this is 'Homework 2'" in room.refusal(folders(ann=1, bo=2))
    assert room.table() == before
    assert room.grade(None, "--same-assignment") == room.grade() == {"submission_1": "50"}

    room.out = room.folder / "blackboard"
    room.grade(blackboard_attempt("Ann Doe", "ann", {"NaiveBayes.py": answer(1)}))
    assert "'HW_2' on Blackboard" in room.refusal(
        blackboard_attempt("Ann Doe", "ann", {"NaiveBayes.py": answer(1)}, title="HW_2")
    )


def test_a_part_whose_packages_are_missing_can_be_left_out(room):
    both = folders(ann=50, bo=40) | {f"ann/{name}": text for name, text in network(12).items()}
    room.missing = "rnn"
    assert room.grade(both, only="") == {"ann": "", "bo": "40"}
    assert "with --only" in room.attention("Ungraded")
    assert room.grade(both) == room.grade(only="") == {"ann": "50", "bo": "40"}


def test_two_runs_cannot_share_a_folder(room):
    room.grade(folders(ann=1, bo=2))
    with FileLock(room.out / ".cache/lock"):
        assert "another command is at work" in room.refusal()


def test_staff_can_remove_a_submission_and_bring_it_back(room):
    download = room.save("class", {"ann_101_9001_NaiveBayes.py": answer(50), "bo_102_9002_NaiveBayes.py": answer(40)})
    room.grade(download)
    room.decide('ann_101 = { reason = "Left the course.", remove = true }')
    assert room.grade(download) == {"bo_102": "40"}
    assert not (room.out / "ann_101").exists() and "ann" not in (room.out / "canvas.csv").read_text()
    assert "ann (101)" in room.attention("No longer in canvas.csv")
    room.decide("")
    assert room.grade() == {"ann_101": "50", "bo_102": "40"}


def test_a_submission_that_leaves_the_download_is_kept_and_named(room):
    room.grade(room.save("class", folders(ann=1, bo=2, cy=3)))
    assert room.grade(room.save("class", folders(ann=1, bo=2)))["cy"] == "3"
    assert room.attention("No longer in this download").endswith("cy")


@pytest.mark.parametrize("key", ["submission_1", "s1", "ANN@example.edu", "Doe, Ann"])
@pytest.mark.parametrize("roster", [ROSTER, None])
def test_an_extension_follows_the_person(room, key, roster):
    room.configure(NO_BONUS + LATE_POLICY)
    room.grade(gradescope_export({1: ({NB: answer(50)}, [ANN], {})}), roster=roster)
    room.decide(f'"{key}".extension_days = 2')
    totals = room.grade(
        gradescope_export({9: ({NB: answer(70)}, [ANN], TWO_DAYS_LATE), 10: ({NB: answer(70)}, [BO], TWO_DAYS_LATE)})
    )
    assert totals == {"submission_10": "56", "submission_9": "70"}


def test_a_decision_can_name_a_submission_in_the_history(room):
    room.decide('submission_1 = { reason = "x", adjust = 2 }')
    export = gradescope_export({9: ({NB: answer(70)}, [ANN], {":history": [{":id": 1}]})})
    assert room.grade(export) == {"submission_9": "72"}


def test_marks_on_earlier_work_are_pointed_out_until_staff_look(room):
    room.grade(folders(ann=50, bo=40))
    room.decide('ann = { reason = "Copied.", total = 0 }')
    room.grade()
    assert not room.get_open_questions()
    assert room.grade(folders(ann=70, bo=40))["ann"] == "0"
    assert room.get_open_questions() == {"ann": ["stale-override"]}
    room.decide('ann = { reason = "Copied, and again.", total = 0 }')
    room.grade()
    assert not room.get_open_questions()


def test_adjustments_excuses_and_a_grade_with_no_upload(room):
    roster = "Student,ID,SIS User ID\nAnn Doe,101,s1\nBo Roe,102,s2\nCy Poe,103,s3\nDi Loe,104,s4\nEd Moe,105,s5\n"
    room.decide(
        's1 = { reason = "x", adjust = -2.5 }\n102 = { reason = "x", excused = true }\n"Cy Poe" = { reason = "On paper.", total = 80 }\ns4 = { reason = "x", points.nb.binary = 20 }'
    )
    totals = room.grade(
        {"doeann_101_9001_NaiveBayes.py": answer(50), "roebo_102_9002_NaiveBayes.py": answer(40)}, roster=roster
    )
    assert totals == {"doeann_101": "47.5", "roebo_102": "", "Cy Poe": "80", "Di Loe": "20", "Ed Moe": ""}
    assert {row["ID"]: list(row.values())[-1] for row in room.table("canvas.csv")} == {
        "101": "47.5",
        "102": "EX",
        "103": "80",
        "104": "20",
    }
    assert room.attention("Handed in nothing").endswith(". Ed Moe")


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        ('ann = { reason = "x", total = 800 }', "ann.total: 800 is far beyond"),
        ("ann.adjust = 1", "`adjust` needs a `reason`"),
        ("an.writeup = 1", 'Did you mean ["ann"]'),
        ('"Wei Li".days_late = 1', "may be Wei Li (s3) or Wei Li (s4)"),
        ("ann.days_late = 1\ns1.days_late = 2", "the same student, and disagree on `days_late`"),
        ('s1.students = ["s2"]', "under a submission's name"),
        ('ann.students = ["nobody"]', "no submission or student named 'nobody'"),
        ('ann = { reason = "x", points.nb.binary = 21 }', "ann.points.nb.binary"),
        ("ann.due = 2027-01-01", "offset from UTC"),
        ('ann.files = ["no.py"]', "not in the upload"),
        ('without_parts = ["nbb"]', "no part named 'nbb'"),
    ],
)
def test_a_wrong_decision_is_named(room, decision, cause):
    room.decide(decision)
    assert cause in room.refusal(folders(ann=50, bo=40), roster=ROSTER + "Wei Li,s3,\nWei Li,s4,\n")
    assert not (room.out / "gradebook.json").exists()


def test_a_misspelt_figure_and_a_high_total_are_named(room):
    room.decide('ann = { reason = "x", total = 110 }')
    assert room.grade(folders(ann=50, bo=40))["ann"] == "110"
    assert "ann 110 of 100" in room.attention("Above the most")
    room.configure('competition.figure = "nb.best:held_out_accuracy"')
    assert "no figure 'held_out_accuracy'" in room.refusal()


@pytest.mark.parametrize(
    ("status", "total"),
    [
        ("Submitted for grading - 4 days 2 hours late", "50"),
        ("Submitted for grading - 3 mins 5 secs late - Graded", "90"),
        ("Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät", "80"),
        ("Submitted for grading - Extension granted until: Friday, 5 March 2027, 11:59 PM", "100"),
        ("Submitted for grading - 2 days early", "100"),
        ("Submitted for grading", "100"),
        ("No submission - Assignment is overdue by: 2 days", ""),  # the worksheet is older than the download
        ("Przesłane do oceny - 2 dni po terminie", ""),
    ],
)
def test_moodles_lateness(room, status, total):
    room.configure(NO_BONUS + "late.percent_per_day = 10")
    assert room.grade(moodle(Ann=100), worksheet=moodle_worksheet((1, "Ann", "", status))) == {"Ann_1": total}
    assert room.table("moodle.csv")[0]["Grade"] == total


@pytest.mark.parametrize(
    ("settings", "decision", "total"),
    [
        ("", "", ""),
        ("", "days_late = 3", "70"),
        ("", "days_late = 3\nextension_days = 3", "100"),
        ("", "days_late = 3\ndue = 2027-03-03T12:00:00Z", "90"),
        ("", "days_late = 3\nfree_late_days = 2", "90"),
        ("late.free_days = 1", "days_late = 3", "80"),
        ("late.free_days = 1", "days_late = 3\nfree_late_days = 0", "70"),
    ],
)
def test_canvas_says_only_that_work_is_late(room, settings, decision, total):
    room.configure(NO_BONUS + LATE_POLICY + settings)
    room.decide(f"[101]\n{decision}")
    assert room.grade({"ann_LATE_101_9001_NaiveBayes.py": answer(100)}) == {"ann_101": total}
    assert bool(room.attention("Ungraded: late")) == (not total)


def test_a_gradescope_export_agrees_with_gradescope_or_says_so(room):
    room.configure(NO_BONUS + LATE_POLICY)
    tests = [
        {"name": "nb.multinomial: Multinomial", "score": "100.0"},
        {"name": "My own test", "score": 2},
        {"name": "Figures", "score": None},
    ]
    results = {"tests": tests, "output": None, "extra_data": {"days_late": 0}}
    export = {
        1: TWO_DAYS_LATE | {":score": 102.0, ":results": results},  # with an extension there
        2: TWO_DAYS_LATE | {":score": 91.8, ":results": {"tests": tests, "output": "1 day late: 10% off"}},
        3: TWO_DAYS_LATE | {":score": 102.0},
        4: {":score": 90.0},
    }
    totals = room.grade(
        gradescope_export(
            {number: ({NB: answer(100)}, [(f"n{number}", number, "")], more) for number, more in export.items()}
        )
    )
    assert list(totals.values()) == ["102", "91.8", "", "100"]
    assert room.attention("Ungraded: late").endswith("n3 80 here, 102 there")
    assert room.attention("Gradescope gave").endswith("there. n4 100 here, 90 there")


def format_saved_at(path):
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="seconds")


@pytest.mark.parametrize("again", ["blank", "filled", "none"])
def test_moodles_worksheet_can_be_uploaded_again_after_a_regrade(room, again):
    blank = moodle_worksheet((1, "Ann", "", ""), (2, "Bo", "", ""), (3, "Cy", "", "")).replace(
        "-,\nParticipant 3", "-,Well done\nParticipant 3"
    )
    room.grade(moodle(Ann=50, Bo=40, Cy=30), worksheet=blank)
    worksheet = room.folder / "worksheet.csv"
    assert [row["Last modified (grade)"] for row in room.table("moodle.csv")] == [format_saved_at(worksheet)] * 3

    room.decide('Ann = { reason = "x", points.nb.binary = 20 }\nCy = { reason = "x", excused = true }')
    if again != "none":
        worksheet = room.save("again.csv", blank if again == "blank" else (room.out / "moodle.csv").read_bytes())
    room.grade(worksheet=None if again == "none" else worksheet)
    ann, bo, cy = room.table("moodle.csv")
    assert [row["Grade"] for row in (ann, bo, cy)] == ["60", "40", ""]
    assert ann["Feedback comments"].count("nb.binary") == ann["Feedback comments"].count("nb.binary: 20/20") == 1
    assert (bo["Feedback comments"], cy["Feedback comments"]) == ("Well done", "")
    assert bo["Last modified (grade)"] == format_saved_at(worksheet)
    assert datetime.now(UTC) - datetime.fromisoformat(ann["Last modified (grade)"]) < timedelta(minutes=5)
    assert room.attention("Excused, and not in moodle.csv").endswith("Cy")


def test_an_export_that_cannot_be_written_again_is_gone(room):
    room.grade(folders(ann=1, bo=2), roster="Student,ID\nann,101\nbo,102\n")
    assert len(room.table("canvas.csv")) == 2
    room.grade(roster="Name\nann\nbo\n")
    assert not (room.out / "canvas.csv").exists()


def test_an_upload_that_staff_unpack_takes_the_place_of_the_original(room):
    room.configure(NO_BONUS + LATE_POLICY)
    download = room.save("all.zip", zipped(blackboard_attempt("Ann Doe", "ann", {"hw.7z": "7z"}, datetime(2027, 3, 2))))
    assert room.grade(download) == {"ann": ""}
    assert room.grade(room.save("ann", {NB: answer(100)})) == room.grade(download) == {"ann": "90"}


def test_a_damaged_folder_loses_nothing(room):
    download = room.save("class", folders(ann=1, bo=2))
    room.grade(download)
    for path in [*(room.out / ".cache").iterdir(), *(room.out / ".uploads").iterdir()]:
        path.write_bytes(b"")
    assert room.grade() == room.grade(download) == {"ann": "1", "bo": "2"}
    assert "Code was run for 2." in room.printed
    (room.out / "gradebook.json").write_text("{")
    assert "gradebook.json is damaged" in room.refusal(folders(cy=3, di=4))
    (room.out / "gradebook.json").unlink()
    assert room.grade(folders(cy=3, di=4)) == {"ann": "1", "bo": "2", "cy": "3", "di": "4"}
