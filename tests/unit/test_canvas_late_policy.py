"""Late work loses points once, whether the grader or Canvas deducts them."""

import shutil

import pytest
from support.classroom import NO_BONUS, Classroom, answer, blackboard_attempt
from support.commands import ROOT
from support.importers import import_into_canvas

PENALTY = f"{NO_BONUS}due = 2027-03-01T12:00:00Z\nlate.percent_per_day = 10\n"
DOWNLOAD = {
    "ann_LATE_101_9001_NaiveBayes.py": answer(100),
    "bo_102_9002_NaiveBayes.py": answer(80),
    "cy_LATE_103_9003_NaiveBayes.py": answer(50),
}
DECISIONS = "101.days_late = 2\n103.days_late = 1\n"
CANVAS_DEDUCTIONS = {"101": 20, "103": 10}
HELD = {"ann_101": ["canvas-late-policy"], "cy_103": ["canvas-late-policy"]}


def upload_to_canvas(room, deductions=None):
    return import_into_canvas((room.out / "canvas.csv").read_text(encoding="utf-8"), deductions).stored


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, PENALTY)
    room.decide(DECISIONS)
    room.grade(DOWNLOAD)
    return room


def test_late_work_is_held_until_staff_say_who_deducts(room):
    assert room.column("total") == {"ann_101": "80", "bo_102": "80", "cy_103": "45"}
    assert room.get_open_questions() == HELD
    assert upload_to_canvas(room, CANVAS_DEDUCTIONS) == {"102": 80}


@pytest.mark.parametrize("response", ["setting", "confirm"])
def test_the_grader_deducts_once_canvass_policy_is_stated_to_be_off(room, response):
    if response == "setting":
        room.configure(PENALTY + "late.canvas_policy_off = true")
    else:
        assert len(set(room.get_review_ids("canvas-late-policy").values())) == 1
        room.confirm("canvas-late-policy")
    room.grade()
    assert not room.get_open_questions()
    assert not room.get_changes()
    assert upload_to_canvas(room) == {"101": 80, "102": 80, "103": 45}


def test_canvas_alone_deducts_where_the_course_has_no_penalty(room):
    room.configure(NO_BONUS)
    room.grade()
    assert not room.get_open_questions()
    assert upload_to_canvas(room, CANVAS_DEDUCTIONS) == {"101": 80, "102": 80, "103": 40}


@pytest.mark.parametrize("decision", ["days_late = 0", "days_late = 1, extension_days = 1", "total = 50"])
def test_work_that_is_late_only_on_canvas_is_held_too(room, decision):
    room.decide(f'101.days_late = 2\n103 = {{ reason = "x", {decision} }}')
    assert room.grade()["cy_103"] == "50"
    assert room.get_open_questions() == HELD


def test_an_excuse_is_exported_meanwhile(room):
    room.decide('101.days_late = 2\n103 = { reason = "x", excused = true }')
    room.grade()
    assert upload_to_canvas(room, CANVAS_DEDUCTIONS) == {"102": 80, "103": "EX"}


def test_another_platforms_late_work_is_held_only_with_a_canvas_roster(tmp_path):
    room = Classroom(tmp_path, PENALTY.replace("03-01", "02-28"))
    assert room.grade(blackboard_attempt("Ann Doe", "ann", {"NaiveBayes.py": answer(100)})) == {"ann": "90"}
    assert not room.get_open_questions()
    room.grade(roster="Student,ID,SIS Login ID\nAnn Doe,101,ann\n")
    assert room.get_open_questions() == {"ann": ["canvas-late-policy"]}


def test_a_stored_canvas_class_keeps_its_totals_and_is_asked(tmp_path):
    shutil.unpack_archive(ROOT / "tests/fixtures/stored/platforms-1.tar.xz", tmp_path)
    room = Classroom(tmp_path, PENALTY)
    room.out = tmp_path / "canvas-out"
    totals, exported = room.column("total"), upload_to_canvas(room)
    assert room.grade() == totals
    assert ["canvas-late-policy"] in room.get_open_questions().values()
    assert room.confirm("canvas-late-policy") == totals
    assert upload_to_canvas(room) == exported
