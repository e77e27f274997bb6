"""Each grade reaches its own student, or waits for staff."""

import re
from datetime import datetime

import pytest
from support.classroom import LATE_POLICY, NO_BONUS, answer, blackboard_attempt, gradescope_export, moodle_worksheet
from support.commands import NB, zipped

FILE = "NaiveBayes.py"
CANVAS_ROSTER = "Student,ID,SIS User ID,SIS Login ID,Section,Group\n    Points Possible,,,,,\n"
TEAMS = moodle_worksheet(
    (40, "Ann Doe", "Team Red", ""), (41, "Bo Roe", "Team Blue", ""), (42, "Cy Poe", "Team Red", ""), (43, "Di Loe", "Default group", "")
)  # fmt: skip


def moodle_grades(room):
    return room.column("Grade", "moodle.csv", by="Full name")


def test_moodle_teams_go_by_the_worksheets_group(room):
    download = {
        f"Team Red_41_assignsubmission_file/{FILE}": answer(70),
        f"Team Blue_42_assignsubmission_file/{FILE}": answer(30),
        f"Default group_assignsubmission_file/{FILE}": answer(10),
    }
    room.grade(download, worksheet=TEAMS)
    assert moodle_grades(room) == {"Ann Doe": "70", "Bo Roe": "30", "Cy Poe": "70", "Di Loe": "10"}
    assert room.column("students")["Team Red_41"] == "Ann Doe; Cy Poe"


def test_a_teams_number_is_never_taken_for_a_participants(room):
    no_groups = "Identifier,Full name,Grade,Last modified (grade)\nParticipant 41,Red Roe,,-\n"
    assert room.grade({f"Team Red_41_assignsubmission_file/{FILE}": answer(70)}, worksheet=no_groups) == {
        "Red Roe": "",
        "Team Red_41": "",
    }
    assert moodle_grades(room) == {"Red Roe": ""}
    assert "Red Roe (41) has this id, but not this name" in room.attention("Ungraded: whose")


def test_one_folder_of_a_download(room):
    room.grade(room.save("Bo Roe_41_assignsubmission_file", {FILE: answer(30)}), worksheet=TEAMS)
    assert moodle_grades(room)["Bo Roe"] == "30"


def test_older_moodle_teams_and_blind_marking(room):
    download = {
        f"Team Red-Ann Doe_40_assignsubmission_file_/{FILE}": answer(70),
        f"Participant_41_assignsubmission_file_{FILE}": answer(30),
    }
    room.grade(download, worksheet=TEAMS)
    assert moodle_grades(room) == {"Ann Doe": "70", "Bo Roe": "30", "Cy Poe": "", "Di Loe": ""}


@pytest.mark.parametrize(
    "names",
    [
        ["alice_2027_02_14", "bob_2027_03_01", "carol_2027_03_01"],
        ["alice_2027_11_14", "bob_2026_12_11"],
        ["alice_14_11_2027", "bob_15_12_2027"],
        ["alice_20271114_2359_hw", "bob_20271115_1200_hw"],
        ["group_1_2_final", "team_1_3_final"],
        ["group_1", "group_2"],
        ["HW_1_20231_a", "HW_1_20232_b"],
        ["x_1_assignsubmission_file", "bob", "carol"],
    ],
)
def test_names_that_only_look_like_a_platforms_get_a_row_each(room, names):
    totals = room.grade({f"{name}.zip": zipped({NB: answer(points)}) for points, name in enumerate(names, 1)})
    assert totals == {name: str(points) for points, name in enumerate(names, 1)}
    assert not (room.out / "canvas.csv").exists()


def test_the_platform_can_be_named(room):
    download = {f"ann_2027_11_14_{FILE}": answer(1), f"bo_2026_12_15_{FILE}": answer(2)}
    assert "named as a download from moodle" in room.refusal(download, "--platform", "moodle")
    assert room.grade(download, "--platform", "canvas") == {"ann_2027": "1", "bo_2026": "2"}


def test_students_zips_beside_a_loose_answer(room):
    download = {f"{name}.zip": zipped({NB: answer(points)}) for name, points in (("ann", 1), ("bo", 2), ("cy", 3))}
    assert room.grade(room.save("class", download | {FILE: answer(4)})) == {
        "ann": "1",
        "bo": "2",
        "cy": "3",
        "NaiveBayes": "4",
    }


def test_one_zip_beside_a_loose_answer_is_a_class_if_the_roster_has_its_name(room):
    download = room.save("class", {"ann.zip": zipped({NB: answer(1)}), FILE: answer(4)})
    assert room.grade(download, roster="Name\nann\n") == {"ann": "1", "NaiveBayes": "4"}


def test_a_students_own_zips_and_drafts_make_no_class(room):
    files = {NB: answer(9), "submission.zip": zipped({NB: answer(9)}), "submission (1).zip": zipped({NB: answer(9)})}
    files |= {"NaiveBayes_try.py": answer(1), "nb_v2.py": answer(2)}
    assert room.grade(room.save("ann", files)) == {"ann": "9"}


def test_canvas_names_and_files_with_numbers(room):
    download = {
        f"doe_ann_101_9001_{FILE}": answer(1),
        "roe2_7_102_9002_123456789_hw.zip": zipped({NB: answer(2)}),
        f"poecy_103_9003_101_9004_{FILE}": answer(3),  # the file is named as if it were Ann's
    }
    room.grade(download)
    assert room.column("Sentiment and emotion classification (synthetic data)", "canvas.csv", by="ID") == {
        "101": "1",
        "102": "2",
        "103": "3",
    }


def test_a_rosters_group_shares_nothing_without_evidence(room):
    roster = (
        CANVAS_ROSTER
        + '"Doe, Ann",101,s1,ann,A,Tuesday\n"Roe, Bo",102,s2,bo,A,Tuesday\n"Poe, Cy",103,s3,cy,A,Tuesday\n'
    )
    roster += '"Loe, Di",104,s4,di,A,Team 7\n"Moe, Ed",105,s5,ed,A,Team 7\n'
    download = {
        f"doeann_101_9001_{FILE}": answer(70),
        f"roebo_102_9002_{FILE}": answer(30),
        f"team7_105_9003_{FILE}": answer(50),
    }
    assert room.grade(download, roster=roster) == {
        "doeann_101": "70",
        "roebo_102": "30",
        "Poe, Cy": "",
        "team7_105": "50",
    }
    assert {row["ID"]: list(row.values())[-1] for row in room.table("canvas.csv")} == {
        "101": "70",
        "102": "30",
        "104": "50",
        "105": "50",
    }
    assert "Poe, Cy Tuesday" in room.attention("Handed in nothing, though")

    room.decide('roebo_102.students = ["s2", "Cy Poe"]\ncy = { reason = "Did less.", adjust = -5 }')
    assert room.grade() == {"doeann_101": "70", "roebo_102 (s2)": "30", "roebo_102 (s3)": "25", "team7_105": "50"}


def test_a_namesake_waits_for_staff(room):
    roster = "Name,Student ID,Email\nAnn Doe,s1,ann@example.edu\nBo Roe,s2,bo@example.edu\n"
    export = gradescope_export({1: ({NB: answer(70)}, [("Ann Doe", "s9", "other@example.edu")], {})})
    assert room.grade(export, roster=roster) == {"Ann Doe": "", "Bo Roe": "", "submission_1": ""}
    assert "Ann Doe (s1) has this name, but not this id or address" in room.attention("Ungraded: whose")
    room.decide('submission_1.students = ["s9"]')
    assert room.grade() == {"Ann Doe": "", "Bo Roe": "", "submission_1": "70"}
    room.decide('submission_1.students = ["Ann Doe"]')
    assert room.grade() == {"Bo Roe": "", "submission_1": "70"}
    assert room.column("ids")["submission_1"] == "s1"
    assert not (room.out / "Ann Doe").exists()


@pytest.mark.parametrize(
    ("submitter", "owner"),
    [
        (("Annie Doe", "S1", ""), "s1"),
        (("A. D.", "", "ANN@example.edu"), "s1"),
        (("Ann Doe", "s1", "private@example.com"), "s1"),
        (("Ann Doe", "typo", "ann@example.edu"), "s1"),
        (("Doe, Ann", "", ""), "s1"),
        (("Wei Li", "", "li2@example.edu"), "s4"),
        (("Wei Li", "", ""), None),
        (("Ann Doe", "s2", "ann@example.edu"), None),
        (("Ann Doe", "s2", ""), None),
        (("Someone Else", "s1", "else@example.edu"), None),
    ],
)
def test_evidence(room, submitter, owner):
    roster = "Name,SID,Email\nAnn Doe,s1,ann@example.edu\nAnn Roe,s2,roe@example.edu\nWei Li,s3,li@example.edu\nWei Li,s4,li2@example.edu\n"
    room.grade(gradescope_export({1: ({NB: answer(70)}, [submitter], {})}), roster=roster)
    assert {row["ids"] for row in room.table() if row["total"]} == ({owner} if owner else set())
    assert bool(room.attention("Ungraded: whose")) == (not owner)


def test_a_mistyped_id_or_a_groups_name_takes_nobodys_grade(room):
    roster = "Name,SID,Group\nAnn Doe,s1,Red\nBo Roe,s2,Red\n"
    submitters = [
        ("Ann Doe", "s1", "doe@example.edu"),
        ("Ann Poe", "s1", "poe@example.edu"),
        ("Red", "s7", "x@example.edu"),
    ]
    export = gradescope_export({number: ({NB: answer(number)}, [own], {}) for number, own in enumerate(submitters, 1)})
    assert room.grade(export, roster=roster) == {
        "Bo Roe": "",
        "submission_1": "1",
        "submission_2": "",
        "submission_3": "3",
    }


def test_a_column_of_other_ids_contradicts_nobody(room):
    names = ["ann", "bo", "cy", "di", "ed"]
    roster = "Name,ID\n" + "".join(f"{name} doe,{2027000 + number}\n" for number, name in enumerate(names))
    download = {f"doe{name}_{100 + number}_900{number}_{FILE}": answer(number + 1) for number, name in enumerate(names)}
    assert list(room.grade(download, roster=roster).values()) == ["1", "2", "3", "4", "5"]
    assert [row["ID"] for row in room.table("canvas.csv")] == ["100", "101", "102", "103", "104"]


def test_blackboard_in_and_out(room):
    room.configure(NO_BONUS + LATE_POLICY)
    download = blackboard_attempt("Ann Doe", "20231", {FILE: answer(10)}, comment="Name: Bo Roe (b_roe)")
    download |= blackboard_attempt("Ann Doe", "20231", {"Naive Bayes.py": answer(70)}, datetime(2027, 3, 2, 9))
    download |= blackboard_attempt("Ann Doe", "20231", {"report.pdf": "%PDF"}, datetime(2027, 3, 9))
    download |= blackboard_attempt("Bo Roe", "b_roe", {FILE: answer(30)})
    assert room.grade(download) == {"20231": "63", "b_roe": "30"}
    assert "--worksheet" in room.attention("There is no blackboard.csv")

    column = "HW_1 [Total Pts: 100 Score] |1344236"
    lines = [["Last Name", "First Name", "Username", "Student ID", "Quiz [Total Pts: 5 Score] |9", column]]
    lines += [
        ["Doe", "Ann", "20231", "s1", "4", ""],
        ["Roe", "Bo", "b_roe", "s2", "5", "Needs Grading"],
        ["Poe", "Cy", "cy", "s3", "", ""],
    ]
    own_export = room.save(
        "gc.xls", "".join("\t".join(f'"{cell}"' for cell in line) + "\r\n" for line in lines).encode("utf-16")
    )
    assert room.grade(worksheet=own_export) == {"20231": "63", "b_roe": "30", "Cy Poe": ""}
    written = (room.out / "blackboard.csv").read_text().splitlines()
    assert written == [f"Last Name,First Name,Username,{column}", "Doe,Ann,20231,63", "Roe,Bo,b_roe,30"]
    room.grade(None, "--grade-column", "Quiz")
    assert list(room.table("blackboard.csv")[0])[-1] == lines[0][4]


def test_brightspace_in_and_out(room):
    room.configure(NO_BONUS + LATE_POLICY + 'title = "HW 1"')
    download = {
        f"11-900 - Ann Doe - Feb 28, 2027 926 PM/{FILE}": answer(10),
        f"11-900 - Ann Doe - Mar 1, 2027 1215 PM/{FILE}": answer(70),
        f"12-900 - Bo Roe-Smith - 1 mars 2027 0005 - my - {FILE}": answer(30),
        f"13-900 - Wei Li - Mar 1, 2027 1205 AM/{FILE}": answer(40),
        f"14-900 - Wei Li - Mar 1, 2027 900 AM/{FILE}": answer(50),
        "index.html": "",
    }
    roster = "OrgDefinedId,Username,Last Name,First Name,HW 1 (synthetic data) Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n"
    roster += "#12,#ann,Doe,Ann,,#\n#11,#bo,Roe-Smith,Bo,,#\n#13,#wei,Li,Wei,,#\n"
    room.grade(download, roster=roster)
    assert [list(row.values()) for row in room.table("brightspace.csv")] == [
        ["#12", "#ann", "63", "#"],
        ["#11", "#bo", "30", "#"],
    ]
    assert list(room.table("brightspace.csv")[0])[2].endswith("<Numeric MaxPoints:100>")
    assert room.attention("Ungraded: whose").count("Another submitter also passes for Wei Li") == 2

    room.decide('"Wei Li_13-900".students = ["wei"]\n"Wei Li_14-900" = { reason = "Not enrolled.", remove = true }')
    room.grade()
    assert room.column("Username", "brightspace.csv", by="OrgDefinedId")["#13"] == "#wei"


def test_submissions_in_no_known_order_wait(room):
    download = {
        f"11-900 - Ann Doe - {day}-2027 0926/{FILE}": answer(points) for day, points in (("02-03", 1), ("03-02", 2))
    }
    assert room.grade(download) == {"Ann Doe_11-900": ""}
    label = next(row["upload"] for row in room.table("files.csv") if "03-02" in row["file"])
    assert label in room.attention("Ungraded: choose the submission")
    room.decide(f'"{label}" = {{ reason = "The earlier one.", remove = true }}')
    assert room.grade() == {"Ann Doe_11-900": "1"}


def test_two_students_folders_of_one_name_are_no_resubmission(room):
    room.grade(room.save("ann", {f"sentiment/{NB}": answer(1)}))
    assert room.grade(room.save("bo", {f"sentiment/{NB}": answer(2)})) == {"sentiment": ""}
    labels = re.findall(r"(sentiment@\w+) \(from (\w+)\)", room.attention("Ungraded"))
    room.decide("".join(f'"{label}".students = ["{name}"]\n' for label, name in labels))
    assert room.grade() == {"sentiment (ann)": "1", "sentiment (bo)": "2"}


def test_stragglers_with_impersonal_names_stay_apart(room):
    room.grade(room.save("ann/submission.zip", zipped({NB: answer(1)})))
    room.grade(room.save("bo/submission.zip", zipped({NB: answer(2)})))
    room.grade(room.save("cy", {f"hw1/{NB}": answer(3)}))
    totals = room.grade(room.save("di", {f"hw1/{NB}": answer(4), "hw1/report/a.pdf": ""}))
    assert totals == {"cy": "3", "di": "4", "submission": "1", "submission~2": "2"}


def test_a_surname_within_the_given_name_is_kept(room):
    room.grade({f"s1/{FILE}": answer(70)}, roster="Name,Surname,Student ID\nLiam,Li,s1\n")
    assert list(room.column("students").values()) == ["Liam Li"]
