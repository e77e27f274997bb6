"""changes.csv, notices, and what a clean class raises."""

import pytest
from support.classroom import LATE_POLICY, NO_BONUS, Classroom, answer, gradescope_export, moodle_worksheet
from support.commands import NB
from support.marking import ANSWER, DESCRIPTION, QUESTION, Server, folders, give, mark, sheet, work

from autograder.gradebook.review_items import RULES
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.intake import gathering
from autograder.intake.exclusions import Exclusion
from autograder.pages.marking.site import Site
from autograder.pages.review_text import TEXTS


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, QUESTION)
    room.grade(folders(ann=work(50), bo=work(40)))
    assert not room.get_changes()
    mark(room.out, "--accept-remaining")
    return room


def test_each_change_has_its_cause(room):
    assert room.get_changes() == {"ann": ("55", "65", "marking"), "bo": ("40", "50", "marking")}
    assert "exported-total-changed" not in room.get_review_codes()
    room.grade()
    assert not room.get_changes()
    assert "Totals changed" not in room.printed

    room.grade(folders(cy=work(60)))
    assert room.get_changes() == {"ann": ("65", "60", "competition"), "cy": ("", "65", "new upload")}
    assert "ann: 65 to 60 (competition)" in room.printed
    room.configure("nb.points.binary = 40\n" + QUESTION.replace("points = 10", "points = 20"))
    room.grade()
    assert room.get_changes()["bo"][2].endswith("settings")
    room.decide('ann = { reason = "x", total = 1 }\ncy = { reason = "x", remove = true }')
    room.grade()
    assert {name: change[1:] for name, change in room.get_changes().items()} == {
        "ann": ("1", "decision; competition"),
        "cy": ("", "row removed"),
    }


def test_a_change_to_an_exported_total_stays_listed_until_it_is_dismissed(room):
    give(room.out, "lee", "bo", "wrong")
    for _ in range(2):
        room.grade()
        assert room.attention("A total has changed").endswith("bo Exported as 50; now 44")
    assert not room.get_open_questions()
    room.confirm("exported-total-changed")
    room.grade()
    assert "exported-total-changed" not in room.get_review_codes()
    give(room.out, "lee", "bo", "@full")
    room.grade()
    assert room.attention("A total has changed").endswith("bo Exported as 44; now 50")


def test_a_straggler_that_changes_an_exported_total_is_listed(room):
    room.grade(folders(cy=work(60)))
    assert room.get_changes()["ann"] == ("65", "60", "competition")
    assert list(room.get_review_ids("exported-total-changed")) == ["ann"]


def test_a_repricing_that_changes_exported_totals_is_listed(room):
    room.configure(QUESTION.replace("points = 10", "points = 20"))
    room.grade()
    assert {name: change[:2] for name, change in room.get_changes().items()} == {
        "ann": ("65", "75"),
        "bo": ("50", "60"),
    }
    assert set(room.get_review_ids("exported-total-changed")) == {"ann", "bo"}


def test_rewording_an_exclusion_does_not_make_an_old_download_new(tmp_path, monkeypatch):
    room = Classroom(tmp_path)
    older, newer = (
        room.save_zip(f"{hour}.zip", folders(ann={NB: answer(points), "NB/model.pt": "x"}, bo={NB: answer(1)}), hour)
        for hour, points in ((1, 50), (2, 70))
    )
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(gathering, "Exclusion", lambda code, message: Exclusion(code, "EARLIER MESSAGE"))
        room.grade(older)
        room.grade(newer)
    assert "EARLIER MESSAGE" in (room.out / "files.csv").read_text(encoding="utf-8")
    assert room.grade(older) == {"ann": "70", "bo": "1"}
    assert not room.get_open_questions()
    assert not room.get_changes()


def test_a_resubmission_under_a_new_name_is_the_same_row(tmp_path):
    room = Classroom(tmp_path)
    ann = [("Ann", "s1", "")]
    room.grade(gradescope_export({1: ({NB: answer(50)}, ann, {})}))
    room.grade(gradescope_export({2: ({NB: answer(70)}, ann, {":created_at": "2027-03-02 09:00:00"})}))
    assert room.get_changes() == {"submission_2": ("50", "70", "new upload")}


def test_a_clean_class_of_200_needs_only_its_marking(tmp_path):
    room = Classroom(tmp_path, LATE_POLICY + QUESTION)
    names = [f"Student {chr(97 + index // 26)}{chr(97 + index % 26)}" for index in range(200)]
    download = {}
    for index, name in enumerate(names):
        files = {
            NB: DESCRIPTION + answer(100 + index),
            "ANSWERS.md": sheet(ANSWER),
            "NB/output/report.html": "x",
            ".DS_Store": "x",
        }
        download |= folders(**{f"{name}_{index + 1}_assignsubmission_file": files})
    rows = [
        (index + 1, name, "", "Submitted - 2 hours late" if index % 9 else "Submitted")
        for index, name in enumerate(names)
    ]
    room.grade(download, worksheet=moodle_worksheet(*rows).replace("100.00", "120.00"))
    assert room.get_review_codes() == {"unmarked"}
    mark(room.out, "--accept-remaining")
    assert not room.get_review_codes()
    assert set(room.column("total_is").values()) == {"final"}


@pytest.mark.parametrize("in_browser", [False, True])
def test_notices_have_links_and_can_be_dismissed(tmp_path, in_browser):
    room = Classroom(tmp_path)
    students = {"ann": {NB: answer(50)}, "bo": {NB: answer(1)}, "cy": {"notes.java": ""}}
    room.grade(folders(**students))
    room.decide('bo = { reason = "Left.", remove = true }')
    room.grade(folders(**students | {"ann": {NB: answer(70)}}))
    codes = {"resubmitted", "removed", "no-answer-file", "exported-total-changed"}
    assert room.get_review_codes() == codes
    if in_browser:
        with Server(room.out) as server:
            for code in codes:
                block = server.page("/").partition(f'data-code="{code}"')[2].partition("data-code=")[0]
                assert server.request(block.partition('href="')[2].partition('"')[0])[0] == 200
                assert "<code>" not in block
                server.respond("/", code)
    else:
        for code in codes:
            room.confirm(code)
    assert not room.get_review_codes()
    assert room.column("total_is") == {"ann": "final", "cy": "final"}
    room.grade(folders(**students | {"ann": {NB: answer(80)}}))
    assert room.get_review_codes() == {"resubmitted", "exported-total-changed"}


def test_every_code_has_its_words():
    assert TEXTS.keys() == RULES.keys()
    for code, rule in RULES.items():
        assert (TEXTS[code].confirm_label != "Dismiss") == (rule.is_open_question and bool(rule.responses)), code
        assert bool(TEXTS[code].decline_label) == ("decline" in rule.responses), code


def test_shares_on_gradescope_are_near_equal_and_outlast_resubmissions(tmp_path):
    room = Classroom(tmp_path, NO_BONUS + QUESTION)

    def export(first_number, student_indexes):
        time = {":created_at": f"2027-03-0{1 + first_number // 100} 09:00:00"}
        return gradescope_export(
            {first_number + index: (work(), [(f"n{index}", f"s{index}", "")], time) for index in student_indexes}
        )

    def get_shares():
        session = ReviewSession(ResultsDirectory(room.out), "")
        return {row.label: share for share in range(1, 5) for row in Site(session, (share, 4), False, "").own_share()}

    room.grade(export(0, range(39)))
    before = get_shares()
    assert sorted(map(list(before.values()).count, range(1, 5))) == [9, 10, 10, 10]
    room.grade(export(100, range(10, 40)))
    assert get_shares() == before | {"n39": 4}
