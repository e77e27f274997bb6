"""A stored gradebook opens with the same totals, and no grade depends on a message or on a Python name."""

import ast
import os
import re
import shutil

import pytest
from support.classroom import LATE_POLICY, Classroom
from support.commands import ROOT, run
from support.marking import QUESTION, Server, folders, mark, work

TOTALS = {"Ann_1": "51.3", "Bo_2": "77", "Cy_3": "58", "Di_4": "75", "Ed_5": "24", "Flo_6": "10", "Gus_7": "22", "Hal_8": "15", "Ivy": "33"}  # fmt: skip
# That release listed Cy's points as set on earlier work, and gave Hal 0 without showing hw1.txt.
HELD = {"Cy_3": ["stale-override"], "Hal_8": ["needs-marker"]}
SETTINGS = f"{LATE_POLICY}competition.top_share = 0.2\n{QUESTION}"
GRADE_AGAIN = f"""
import sys
from pathlib import Path
import autograder
from support.classroom import Classroom
from support.marking import mark
assert Path(autograder.__file__).is_relative_to(sys.argv[2])
room = Classroom(Path(sys.argv[1]), {SETTINGS!r})
mark(room.out, "--accept-remaining")
for name in ("download2.zip", "download1.zip"):
    room.grade(room.folder / name)
"""


def list_rows_with(room, code):
    return [name for name, codes in room.get_open_questions().items() if code in codes]


@pytest.fixture
def room(tmp_path):
    shutil.unpack_archive(ROOT / "tests/fixtures/stored/gradebook-1.tar.xz", tmp_path)
    room = Classroom(tmp_path, SETTINGS)
    assert room.column("total") == TOTALS
    return room


@pytest.mark.parametrize("command", ["mark", "grade"])
def test_format_1_opens_with_the_same_totals(room, command):
    for _ in range(2):
        mark(room.out, "--accept-remaining") if command == "mark" else room.grade()
        assert room.column("total") == TOTALS
        assert list_rows_with(room, "upload-order") == ["Bo_2", "Cy_3"]
        assert not room.get_changes()
    assert room.confirm("upload-order") == TOTALS
    assert room.get_open_questions() == HELD
    result = room.result("Ann_1")
    assert result["line_comments"][0]["text"] == "On line one."
    assert result["tasks"][-1]["comment"] == "Say more."
    assert "similar-code" not in room.get_review_codes()


def test_its_downloads_are_known_again_and_bring_their_pictures(room):
    labels = set(room.column("upload", "files.csv", by="upload"))
    assert room.grade(room.folder / "download2.zip") == TOTALS
    assert set(room.column("upload", "files.csv", by="upload")) == labels
    assert room.confirm("upload-order") == TOTALS
    assert room.get_open_questions() == HELD
    with Server(room.out) as server:
        assert "plot.png" in server.page(server.answer("Ann"))


def test_its_overrides_lapse_with_a_resubmission_in_the_run_that_migrates(room):
    room.configure(SETTINGS.replace(LATE_POLICY, ""))
    room.grade(folders(Bo_2_assignsubmission_file=work(71)))
    assert room.get_open_questions()["Bo_2"] == ["stale-override"]


@pytest.mark.parametrize(
    ("key", "is_held"), [("days_late = 0", True), ("points.questions.why = 1", False), ("adjust = 1", False)]
)
def test_what_format_1_did_not_track_is_held_if_its_content_has_had_versions(room, key, is_held):
    path = room.out / "decisions.toml"
    path.write_text(path.read_text().replace('points = { "nb.binary" = 20 }', key))
    room.grade()
    assert ("Cy_3" in list_rows_with(room, "stale-override")) == is_held


def test_two_students_whom_format_1_merged_by_name_are_asked_about(tmp_path):
    shutil.unpack_archive(ROOT / "tests/fixtures/stored/sections-1.tar.xz", tmp_path)
    room = Classroom(tmp_path)
    assert room.grade() == {"li": "10", "wang": "40", "zhou": "20"}
    assert room.get_open_questions() == {"wang": ["namesakes", "upload-order"]}


def test_an_upgrade_that_changes_a_total_is_listed(room):
    room.configure(SETTINGS.replace("points = -3", "points = -4"))
    room.grade()
    assert room.get_changes() == {"Ann_1": ("51.3", "50.4", "upgrade")}
    assert list(room.get_review_ids("exported-total-changed")) == ["Ann"]


@pytest.mark.parametrize("download", [None, "download2.zip"])
def test_format_2_opens_with_the_same_totals_and_open_questions(tmp_path, download):
    shutil.unpack_archive(ROOT / "tests/fixtures/stored/gradebook-2.tar.xz", tmp_path)
    room = Classroom(tmp_path, SETTINGS)
    assert room.grade(download and tmp_path / download) == {"ann": "57", "bo": "70", "cy": "82", "di": "0", "ed": "40"}
    assert room.get_open_questions() == {"di": ["needs-marker"], "ed": ["stale-override"]}
    assert room.result("ann")["line_comments"][0]["text"] == "On line one."
    assert not room.get_changes()


class MessageRewriter(ast.NodeTransformer):
    """Rewords every string of several plain words, apart from patterns and constants that are a stored format."""

    def visit_Assign(self, node):
        is_format = getattr(node.targets[0], "id", "") in (
            "PREAMBLE",
            "BLANK",
            "README_OPENING",
            "SETUP_COMMENT",
            "COLUMNS",
            "SUBMITTED_AT",
        )
        return node if is_format else self.generic_visit(node)

    def visit_Constant(self, node):
        if isinstance(node.value, str) and re.fullmatch(r"[\w ,.:;'`“”/-]*[a-z]+ [a-z][\w ,.:;'`“”/-]*", node.value):
            return ast.Constant(f"Reworded {node.value[::-1]}")
        return node


def test_rewording_every_message_and_renaming_the_override_changes_no_grade(room, tmp_path_factory):
    room.grade(room.folder / "download2.zip")
    room.grade(room.folder / "download1.zip")
    room.confirm("upload-order")
    before = (room.table(), room.get_open_questions(), room.get_review_codes())

    source = tmp_path_factory.mktemp("reworded")
    for name in ("autograder", "coursekit", "solutions", "NB", "RNN", "labs"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "imdb", "output"))
    shutil.copy(ROOT / "course.toml", source)
    for package in ("intake", "gradebook", "grading", "pages", "commands"):
        for path in (source / "autograder" / package).rglob("*.py"):
            text = path.read_text(encoding="utf-8").replace("GradeOverride", "Ruling").replace("StoredEntry", "Kept")
            text = text.replace("    remove: bool = False\n", "    remove: bool = False\n    new_key: int = 0\n")
            is_sheet_format = path.name in ("sheets.py", "moodle.py")  # its strings are Moodle's own headers
            path.write_text(
                text if is_sheet_format else ast.unparse(MessageRewriter().visit(ast.parse(text))), encoding="utf-8"
            )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(source), str(ROOT / "tests")])}
    run("-c", GRADE_AGAIN, room.folder, source, env=environment, cwd=source)

    assert "Reworded" in (room.out / "report.html").read_text(encoding="utf-8")
    assert (room.table(), room.get_open_questions(), room.get_review_codes()) == before
    assert not room.get_changes()
