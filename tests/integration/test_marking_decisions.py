"""Overrides made in the browser: whom they concern, and what they do to other grades."""

import json
import zipfile
from datetime import timedelta

import pytest
from support.classroom import (
    NO_BONUS,
    ON_TIME,
    Classroom,
    answer,
    gradescope_export,
    moodle_worksheet,
)
from support.commands import NB
from support.marking import SETTINGS, WHY, Server, folders, mark, three_students, work

from autograder.gradebook.exports.gradescope import final_marks
from autograder.gradebook.marks.rubric import FULL
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory


@pytest.fixture
def room(tmp_path):
    return three_students(tmp_path)


def upload_page(room, name):
    return next(
        f"/uploads/{own.id}"
        for own in ReviewSession(ResultsDirectory(room.out), "").gradebook.state.uploads
        if name in own.name
    )


def test_the_browser_and_decisions_toml_never_silently_overrule_each_other(room):
    mark(room.out, "--accept-remaining")
    room.decide('[ann]\nreason = "x"\nadjust = 1')
    with Server(room.out) as server:
        assert server.decide("ann", adjust="2")[0] == 200
        status, page = server.decide("bo", total="1e9", reason="A slip")
        assert status == 400 and "must be a number from 0" in page
    assert room.grade()["ann"] == "62"
    room.decide('[ann]\nreason = "x"\nadjust = 3')
    room.grade()
    assert room.column("total_is")["ann"] == "provisional" and "Add to the total" in room.attention("Markers disagree")


def test_a_group_shares_its_marks_and_feedback_goes_only_to_its_owners(tmp_path):
    room = Classroom(tmp_path, SETTINGS)
    rows = [(1, "Ann Lee", "Owls", ""), (2, "Bo Wu", "Owls", ""), (3, "Cy Ray", "Bats", ""), (4, "Di Fox", "Bats", "")]
    rows.append((5, "Ed Moe", "Owls", ""))
    teams = {"Owls_7_assignsubmission_file": work(), "Bats_8_assignsubmission_file": work(60)}
    room.grade(folders(**teams), worksheet=moodle_worksheet(*rows))
    with Server(room.out) as server:
        path = server.student("Bo Wu") + "?member=1"
        server.request(path, server.form(path) | {"decision:adjust": "-5", "decision:reason": "Absent"})
        assert server.decide("Ann Lee", adjust="1", reason="Covered for Bo")[0] == 200
        server.give("Ann Lee", "vague")
        server.give("Cy Ray", FULL)
    assert list(room.column("Grade", "moodle.csv", by="Full name").values()) == ["58", "52", "70", "70", "58"]
    names = zipfile.ZipFile(room.out / "hand-back/moodle-feedback.zip").namelist()
    assert names == ["Bats_8_assignsubmission_file_/feedback.html"]
    assert (
        "Bo Wu" in room.attention("Not in moodle-feedback.zip") and len(list(room.out.glob("hand-back/pages/*"))) == 5
    )


def test_an_upload_that_staff_removed_can_be_put_back(room):
    with Server(room.out) as server:
        upload = upload_page(room, "bo")
        server.request(upload, {"was:remove": "", "remove": "yes"})
        assert upload in server.page("/") and "Nobody matches" in server.page("/students?find=bo")
        server.request(upload, {"was:remove": "yes"})
        assert server.request(f"{WHY}/rubric", {"text": "x", "points": "nan"})[0] == 400
    assert room.column("total")["bo"] == "60"


def test_a_decision_stays_with_its_student_when_their_upload_is_given_away(tmp_path):
    room = Classroom(tmp_path, NO_BONUS)
    room.grade(folders(ann=work(50), cy=work(70)), roster="Name,ID\nann,11\nbo,12\ncy,13\n")
    with Server(room.out) as server:
        server.decide("ann", excused="yes", reason="Ill")
    room.decide('[ann]\nstudents = ["12"]')
    room.grade()
    assert room.column("status", by="students") == {"ann": "excused", "bo": "ok", "cy": "ok"}


def test_a_decision_for_a_group_replaces_each_members_own(tmp_path):
    room = Classroom(tmp_path, NO_BONUS)
    room.grade(gradescope_export({1: (work(50), [("Ann Lee", "1", ""), ("Bo Wu", "2", "")], {})}))
    with Server(room.out, "first") as server:
        for name, query in (("Ann Lee", "?member=0"), ("Bo Wu", "")):
            path = server.student(name) + query
            server.request(path, server.form(path) | {"decision:adjust": "1", "decision:reason": "Agreed"})
    with Server(room.out, "second") as server:
        server.decide("Ann Lee", adjust="2")
    assert [(row["total"], row["total_is"]) for row in room.table()] == [("52", "final")]


def test_the_bonus_waits_for_an_entry_that_is_not_settled(tmp_path):
    room = Classroom(tmp_path, "competition.top_share = 0.25")
    two_files = {NB: answer(90), "old/NaiveBayes.py": answer(95)}
    room.grade(folders(ann=two_files, bo={NB: answer(80)}, cy={NB: answer(70)}, di={NB: answer(60)}))
    with Server(room.out) as server:
        server.decide("ann", files="old/NaiveBayes.py", reason="Asked for")
    assert room.column("total_is") == {"ann": "", "bo": "provisional", "cy": "final", "di": "final"}
    assert "bo" in room.attention("The bonus depends")
    assert room.grade()["bo"] == "80" and set(room.column("total_is").values()) == {"final"}


def test_final_marks_reach_a_submission_that_staff_removed(tmp_path):
    room = Classroom(tmp_path, NO_BONUS)
    ann = [("Ann Lee", "1", "")]
    room.grade(gradescope_export({1: (work(50), ann, {})}))
    room.grade(gradescope_export({2: (work(10), ann, {":created_at": ON_TIME + timedelta(hours=1)})}))
    with Server(room.out) as server:
        server.request(upload_page(room, "2"), {"was:remove": "", "remove": "yes"})
    room.grade()
    files, left_out = final_marks(ReviewSession(ResultsDirectory(room.out), "").gradebook)
    assert json.loads(files["keys/final/submission_2.json"])["result"]["total"] == 50 and not left_out
