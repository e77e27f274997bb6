"""Which upload counts, whose it is, which assignment it is from, and how late it is."""

import os
import re
import shutil
from datetime import datetime, timedelta, timezone

import pytest
from support.classroom import (
    LATE_POLICY,
    NO_BONUS,
    Classroom,
    answer,
    blackboard_attempt,
    gradescope_export,
    moodle_worksheet,
    network,
)
from support.commands import NB, ROOT, TEXTBOOK
from support.marking import QUESTION, Server, folders, mark, work

FILE = "NaiveBayes.py"
ON_TIME = "Submitted for grading"
SKELETON = (ROOT / NB).read_text()
NEW_YORK = 'timezone = "America/New_York"\nlate.percent_per_day = 10\n'
EDT, EST = timezone(timedelta(hours=-4)), timezone(timedelta(hours=-5))


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def make_moodle_download(first_number=1, **students):
    named = {
        f"{name}_{number}_assignsubmission_file": files
        for number, (name, files) in enumerate(students.items(), first_number)
    }
    return folders(**named)


def make_worksheet(*rows):
    """Each row is a participant's number, name, status and time of submission."""
    header = "Identifier,Full name,Status,Grade,Last modified (submission),Last modified (grade)\n"
    return header + "".join(f"Participant {number},{name},{status},,{time},-\n" for number, name, status, time in rows)


def make_download(platform, points):
    students = {"Ann": {NB: answer(points)}, "Bo": {NB: answer(1)}}
    return make_moodle_download(**students) if platform == "moodle" else folders(**students)


def get_anns_total(room):
    return room.column("total", by="students")["Ann"], room.column("total_is", by="students")["Ann"]


@pytest.mark.parametrize("platform", ["moodle", "folders"])
class TestOrder:
    def test_a_later_download_counts(self, room, platform):
        older = room.save_zip("older.zip", make_download(platform, 50), hour=1)
        room.grade(older)
        room.grade(room.save_zip("newer.zip", make_download(platform, 70), hour=2))
        assert get_anns_total(room) == ("70", "final")
        room.grade(older)
        assert get_anns_total(room) == ("70", "final")

    def test_an_older_download_that_is_graded_last_does_not_replace_it(self, room, platform):
        room.grade(room.save_zip("newer.zip", make_download(platform, 70), hour=2))
        room.grade(room.save_zip("older.zip", make_download(platform, 50), hour=1))
        assert get_anns_total(room) == ("70", "provisional")
        room.confirm("upload-order")
        assert get_anns_total(room) == ("70", "final")

    def test_equal_times_are_no_evidence(self, room, platform):
        room.grade(room.save_zip("first.zip", make_download(platform, 70), hour=1))
        room.grade(room.save_zip("second.zip", make_download(platform, 50), hour=1))
        assert get_anns_total(room) == ("50", "provisional")
        label = re.search(r"\w+@\w+", room.attention("Which upload came last"))[0]
        room.decide(f'"{label}" = {{ reason = "The earlier one.", remove = true }}')
        room.grade()
        assert get_anns_total(room) == ("70", "final")

    @pytest.mark.parametrize(
        ("name", "expected"),
        [("third.zip", ("70", "provisional")), ("first.zip", ("70", "provisional")), ("second.zip", ("50", "final"))],
    )
    def test_a_return_to_an_earlier_version(self, room, platform, name, expected):
        room.grade(room.save_zip("first.zip", make_download(platform, 50), hour=1))
        room.grade(room.save_zip("second.zip", make_download(platform, 70), hour=2))
        for _ in range(2):
            room.grade(room.save_zip(name, make_download(platform, 50), hour=3))
            assert get_anns_total(room) == expected


def test_a_fresh_copy_of_a_smaller_download_is_no_later_one(room):
    room.grade(room.save("newer", folders(ann={NB: answer(70)}, bo={NB: answer(1)}, cy={NB: answer(2)})))
    older = room.save("older", folders(ann={NB: answer(50)}, bo={NB: answer(1)}))
    os.utime(older / "ann" / NB, (4e9, 4e9))
    room.grade(older)
    assert room.get_open_questions() == {"ann": ["upload-order"]}


@pytest.mark.parametrize("older_points", [50, 70, 90])
@pytest.mark.parametrize(("copy_function", "counted"), [(shutil.copy, "older"), (shutil.copy2, "newer")])
def test_a_copy_of_an_older_directory_is_asked_about(room, older_points, copy_function, counted):
    older = room.save("older", folders(ann={NB: answer(older_points) + "# first"}, bo={NB: answer(1)}))
    os.utime(older / "ann" / NB, (1e9, 1e9))
    room.grade(room.save("newer", folders(ann={NB: answer(70)}, bo={NB: answer(1)})))
    totals = room.grade(shutil.copytree(older, room.folder / "copy", copy_function=copy_function))
    assert totals["ann"] == str({"older": older_points, "newer": 70}[counted])
    assert room.get_open_questions() == {"ann": ["upload-order"]}


@pytest.mark.parametrize("path", ["first", "second"])
def test_a_resubmission_beside_files_that_kept_their_times_is_final(room, path):
    first = room.save("first", folders(ann={NB: answer(70)}, bo={NB: answer(1)}))
    room.grade(first)
    second = first if path == "first" else shutil.copytree(first, room.folder / path)
    (second / "ann" / NB).write_text(answer(50))
    assert room.grade(second)["ann"] == "50"
    assert not room.get_open_questions()


def test_a_submission_that_is_made_active_again_on_gradescope_is_asked_about(room):
    ann = [("Ann", "s1", "")]
    room.grade(
        gradescope_export(
            {2: ({NB: answer(10)}, ann, {":created_at": "2027-03-02 09:00:00", ":history": [{":id": 1}]})}
        )
    )
    room.grade(gradescope_export({1: ({NB: answer(90)}, ann, {":history": [{":id": 2}]})}))
    assert list(room.get_open_questions().values()) == [["ambiguous-upload"]]


@pytest.mark.parametrize(("files", "total"), [({NB: SKELETON}, "0"), ({"final.py": "class Classifier: pass"}, "50")])
def test_a_later_upload_with_no_answer_is_asked_about(room, files, total):
    room.grade(folders(ann={NB: answer(50)}, bo={NB: answer(1)}))
    assert room.grade(folders(ann=files, bo={NB: answer(1)}))["ann"] == total
    assert room.get_open_questions() == {"ann": ["latest-has-no-answer"]}


def test_stragglers_of_whom_one_has_no_code_are_no_other_assignment(room):
    room.grade(make_moodle_download(Ann={NB: answer(90)}, Bo={NB: answer(80)}))
    room.grade(make_moodle_download(3, Cy={NB: answer(1)}, Di={NB: answer(2)}, Ed={"report.pdf": "x"}))
    assert room.get_open_questions() == {"Ed_5": ["no-answer-file"]}


@pytest.mark.parametrize("second_path", ["first.zip", "second.zip"])
def test_two_sections_with_one_name_are_held(room, second_path):
    room.grade(room.save_zip("first.zip", folders(wang={NB: answer(90) + TEXTBOOK}, li={NB: answer(1)}), hour=1))
    room.grade(room.save_zip(second_path, folders(wang={NB: answer(40) + TEXTBOOK}, zhou={NB: answer(2)}), hour=2))
    assert room.get_open_questions() == {"wang": ["namesakes"]}
    first, second = room.attention("Uploads of one name").replace(",", "").split()[-2:]
    room.decide(f'"{first}".students = ["Wang Fang"]\n"{second}".students = ["Wang Lei"]')
    room.grade()
    assert room.column("total", by="students") == {"Wang Fang": "90", "Wang Lei": "40", "li": "1", "zhou": "2"}
    assert not room.get_open_questions()


@pytest.mark.parametrize(
    ("roster", "code", "is_held"),
    [(None, TEXTBOOK, False), (None, "x = 1", True), ("Name\nwang\nli\n", "x = 1", False)],
)
def test_a_resubmission_from_elsewhere_needs_more_than_its_name(room, roster, code, is_held):
    room.grade(folders(wang={NB: answer(40) + TEXTBOOK}, li={NB: answer(1)}), roster=roster)
    assert room.grade(folders(wang={NB: answer(90) + code}))["wang"] == "90"
    assert bool(room.get_open_questions()) == is_held


def test_an_upload_in_doubt_holds_whoever_it_may_belong_to(room):
    roster = "Name,SID,Email\nAnn Doe,s1,ann@example.edu\n"
    submitters = {1: ("Ann Doe", "s1", "ann@example.edu"), 2: ("Ann Doe", "s9", "other@example.edu")}
    room.grade(
        gradescope_export({key: ({NB: answer(key)}, [person], {}) for key, person in submitters.items()}), roster=roster
    )
    assert room.get_open_questions() == {"submission_1": ["may-own-upload"], "submission_2": ["whose"]}
    room.decide('submission_2.students = ["s9"]')
    room.grade()
    assert not room.get_open_questions()


@pytest.mark.parametrize(
    "other",
    [
        {f"ann_101_9501_{FILE}": answer(40), "di_104_9502_essay.pdf": "x", "ed_105_9503_lm.py": "x = 1"},
        {f"ann_101_9501_{FILE}": SKELETON, f"bo_102_9502_{FILE}": SKELETON},
        {f"{name}_{101 + index}_950{index}_{FILE}": answer(40) for index, name in enumerate(["ann", "bo", "cy"])},
    ],
)
def test_another_canvas_assignment_is_refused(room, other):
    room.grade(
        {f"{name}_{101 + index}_900{index}_{FILE}": answer(90) for index, name in enumerate(["ann", "bo", "cy"])}
    )
    before = (room.out / "gradebook.json").read_bytes()
    assert "another assignment on Canvas" in room.refusal(other)
    assert (room.out / "gradebook.json").read_bytes() == before
    assert room.grade(other, "--same-assignment")["ann_101"] != "90"


def test_another_moodle_assignment_is_refused(room):
    room.grade(make_moodle_download(Ann={NB: answer(90)}, Bo={NB: answer(80)}))
    assert "another assignment on Moodle" in room.refusal(
        make_moodle_download(11, Ann={NB: answer(1)}, Bo={NB: answer(2)})
    )


@pytest.mark.parametrize("worksheet_count", [0, 1, 2])
def test_a_part_in_a_second_moodle_assignment_adds_up(room, worksheet_count):
    worksheets = [moodle_worksheet((first, "Ann", "", ON_TIME), (first + 1, "Bo", "", ON_TIME)) for first in (1, 11)]
    worksheets[worksheet_count:] = [None] * (2 - worksheet_count)
    room.grade(make_moodle_download(Ann={NB: answer(90)}, Bo={NB: answer(80)}), worksheet=worksheets[0])
    with Server(room.out) as server:
        server.decide("Bo", extension_days="1", comment="Well done")
    room.grade(make_moodle_download(11, Ann=network(20), Bo=network(5)), only="rnn", worksheet=worksheets[1])
    assert room.column("total", by="students") == {"Ann": "110", "Bo": "85"}
    assert not room.get_open_questions()
    assert room.result("Bo_2")["comment"] == "Well done"
    if worksheet_count == 2:
        assert room.column("Grade", "moodle.csv", by="Identifier") == {"Participant 11": "100", "Participant 12": "85"}


def test_each_moodle_assignment_has_its_own_lateness(room):
    room.configure(NO_BONUS + "late.percent_per_day = 10")
    room.grade(
        make_moodle_download(Ann={NB: answer(90)}),
        worksheet=make_worksheet((1, "Ann", f"{ON_TIME} - 3 hours late", "May 1")),
    )
    second = make_worksheet((11, "Ann", ON_TIME, "May 9"))
    assert room.grade(make_moodle_download(11, Ann=network(20)), only="rnn", worksheet=second) == {"Ann_1": "101"}


def test_parts_that_no_name_joins_are_held(room):
    room.grade(make_moodle_download(Ann={NB: answer(90)}, Bo={NB: answer(80)}))
    room.grade(make_moodle_download(11, Annie=network(20), Bo=network(5)), only="rnn")
    assert room.get_open_questions() == {"Ann_1": ["unmatched-parts"], "Annie_11": ["unmatched-parts"]}
    room.decide('Annie_11.students = ["Ann"]')
    assert room.grade(only="") == {"Ann_1": "110", "Bo_2": "85"}
    assert not room.get_open_questions()


@pytest.mark.parametrize("names_old_worksheet", [False, True])
def test_a_moodle_resubmission_needs_a_new_worksheet(room, names_old_worksheet):
    room.configure(NO_BONUS + "late.percent_per_day = 10")
    bo = (2, "Bo", ON_TIME, "May 1")
    old = make_worksheet((1, "Ann", ON_TIME, "May 1"), bo)
    room.grade(make_download("moodle", 50), worksheet=old)
    room.grade(make_download("moodle", 100), worksheet=old if names_old_worksheet else None)
    assert room.column("status") == {"Ann_1": "how_late", "Bo_2": "ok"}
    assert (
        room.grade(worksheet=make_worksheet((1, "Ann", f"{ON_TIME} - 1 day 2 hours late", "May 3"), bo))["Ann_1"]
        == "80"
    )
    assert room.grade(worksheet=make_worksheet((1, "Ann", ON_TIME, "May 3"), bo))["Ann_1"] == "100"  # an extension


def test_a_penalty_with_no_evidence_of_lateness_holds_the_totals(room):
    room.configure(NO_BONUS + LATE_POLICY)
    room.grade(make_download("moodle", 50))
    assert room.get_open_questions() == {"Ann_1": ["lateness-unknown"], "Bo_2": ["lateness-unknown"]}
    with Server(room.out) as server:
        server.respond("/", "lateness-unknown")
    assert not room.get_open_questions()


@pytest.mark.parametrize(
    ("due", "submitted_at", "decision", "days"),
    [
        ("2026-10-31T20:00:00-04:00", datetime(2026, 11, 1, 19, 30, tzinfo=EST), "", "1"),
        ("2026-10-31T20:00:00", datetime(2026, 11, 1, 20, 1, tzinfo=EST), "", "2"),
        ("2026-10-31T20:00:00", datetime(2026, 10, 31, 19, 59, tzinfo=EDT), "", "0"),
        ("2026-10-31T20:00:00", datetime(2026, 11, 2, 19, 30, tzinfo=EST), "extension_days = 2", "0"),
        ("2026-10-31T20:00:00", datetime(2026, 11, 2, 19, 30, tzinfo=EST), "due = 2026-11-02T20:00:00", "0"),
        ("2026-10-31T20:00:00", datetime(2026, 12, 1, tzinfo=EST), "days_late = 2", "2"),
        ("2026-11-01T01:30:00-04:00", datetime(2026, 11, 1, 1, 10, tzinfo=EST), "", "1"),
        ("2027-03-13T20:00:00", datetime(2027, 3, 14, 20, 30, tzinfo=EDT), "", "2"),
    ],
)
def test_late_days_are_calendar_days_in_the_time_zone(room, due, submitted_at, decision, days):
    room.configure(f"{NO_BONUS}{NEW_YORK}due = {due}")
    room.decide(f"[s1]\n{decision}")
    room.grade(gradescope_export({1: ({NB: answer(100)}, [("Ann", "s1", "")], {":created_at": submitted_at})}))
    assert room.column("days_late") == {"submission_1": days}


@pytest.mark.parametrize(
    ("due", "submitted_at", "decision", "days", "days_in_zone"),
    [
        ("2026-10-31T20:00:00-04:00", datetime(2026, 11, 1, 19, 30, tzinfo=EST), "", "2", "1"),
        ("2026-11-01T00:00:00Z", datetime(2026, 11, 2, 19, 30, tzinfo=EST), "extension_days = 2", "1", "0"),
        ("2027-03-13T20:00:00-05:00", datetime(2027, 3, 14, 20, 30, tzinfo=EDT), "", "1", "2"),
    ],
)
def test_late_days_that_depend_on_the_time_zone_wait_for_it(room, due, submitted_at, decision, days, days_in_zone):
    room.configure(f"{NO_BONUS}late.percent_per_day = 10\ndue = {due}")
    room.decide(f"[s1]\n{decision}")
    times = {"Ann": submitted_at, "Bo": submitted_at + timedelta(hours=3), "Cy": datetime.fromisoformat(due)}
    records = {
        number: ({NB: answer(100)}, [(name, f"s{number}", "")], {":created_at": time})
        for number, (name, time) in enumerate(times.items(), 1)
    }
    room.grade(gradescope_export(records))
    assert room.column("days_late")["submission_1"] == days
    assert room.get_open_questions() == {"submission_1": ["timezone-unknown"]}
    room.configure(f"{NO_BONUS}{NEW_YORK}due = {due}")
    room.grade()
    assert room.column("days_late")["submission_1"] == days_in_zone
    assert not room.get_open_questions()


def test_a_day_boundary_with_no_clock_change_needs_no_time_zone(room):
    room.configure(f"{NO_BONUS}late.percent_per_day = 10\ndue = 2026-12-01T20:00:00-05:00")
    submitted_at = datetime(2026, 12, 2, 20, 10, tzinfo=EST)
    room.grade(gradescope_export({1: ({NB: answer(100)}, [("Ann", "s1", "")], {":created_at": submitted_at})}))
    assert room.column("total") == {"submission_1": "80"}
    assert not room.get_open_questions()


def test_a_time_with_no_zone_is_in_the_courses(room):
    room.configure(f"{NO_BONUS}{NEW_YORK}due = 2026-11-01T00:00:00Z")
    room.grade(blackboard_attempt("Ann", "ann", {FILE: answer(100)}, datetime(2026, 10, 31, 20, 30)))
    assert room.column("days_late") == {"ann": "1"}
    room.configure('timezone = "New York"')
    assert "'New York' is not an IANA time zone" in room.refusal()


def test_the_answer_is_read_before_thousands_of_other_files(room):
    crowd = {f"lib{index}.py": "" for index in range(2500)}
    totals = room.grade(folders(ann=crowd | {NB: answer(90)}, bo=crowd | {"mine.py": answer(90)}))
    assert totals == {"ann": "90", "bo": "0"}
    assert room.get_open_questions() == {"ann": ["files-not-read"], "bo": ["no-answer-file"]}


def test_a_later_upload_that_cannot_be_opened_does_not_leave_the_earlier_final(room):
    room.grade(folders(ann={NB: answer(50)}, bo={NB: answer(1)}))
    room.grade(folders(ann={NB: answer(50), "final.7z": "x"}, bo={NB: answer(1)}))
    assert room.get_open_questions() == {"ann": ["files-not-read"]}


def test_code_that_is_not_recognised_holds_a_part_that_has_no_answer(room):
    skeleton = {NB: SKELETON, "install.py": "x = 1"}
    students = {
        "ann": skeleton | {"mine.py": "class Classifier: pass"},
        "bo": skeleton,
        "cy": {NB: answer(9), "a/b.py": "x = 1"},
    }
    room.grade(folders(**students))
    assert room.get_open_questions() == {"ann": ["unrecognized-code"]}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["v1", "sheet1", "v2"], ""),
        (["v1", "sheet1", "sheet2"], ""),
        (["v1", "sheet1", "sheet2", "v2"], "80"),
        (["v1", "sheet1", "v2", "sheet2", "sheet1"], "80"),
        (["other", "draft", "v2"], ""),
        (["other", "sheet2", "v2"], "80"),
    ],
)
def test_a_worksheet_shows_the_lateness_of_one_version(room, steps, expected):
    room.configure(NO_BONUS + "late.percent_per_day = 10")
    inputs = {
        "v1": make_download("moodle", 50),
        "v2": make_download("moodle", 100),
        "other": make_moodle_download(2, Bo={NB: answer(1)}),
        "sheet1": make_worksheet((1, "Ann", ON_TIME, "May 1")),
        "sheet2": make_worksheet((1, "Ann", f"{ON_TIME} - 1 day 2 hours late", "May 3")),
        "draft": make_worksheet((1, "Ann", "Draft (not submitted)", "May 1")),
    }
    for step in map(inputs.get, steps):
        room.grade(worksheet=step) if isinstance(step, str) else room.grade(step)
    assert room.column("total")["Ann_1"] == expected


def test_an_answer_that_a_late_part_repeats_is_not_late(room):
    room.configure(NO_BONUS + LATE_POLICY + QUESTION)
    first = {FILE: answer(50), "ANSWERS.md": work()["ANSWERS.md"]}
    second = {name.removeprefix("RNN/"): text for name, text in network(10).items()} | {
        "ANSWERS.md": first["ANSWERS.md"]
    }
    room.grade(blackboard_attempt("Ann", "ann", first))
    room.grade(blackboard_attempt("Ann", "ann", second, datetime(2027, 3, 4), title="HW_2"), only="rnn")
    mark(room.out, "--accept-remaining")
    assert room.column("total") == {"ann": "67"}
