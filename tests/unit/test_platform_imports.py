"""Each platform's importer, as a test double, stores the grades that `grade` reports as exported."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from support.classroom import NO_BONUS, answer, blackboard_attempt
from support.export_check import read_exported_grades
from support.importers import import_into_blackboard, import_into_brightspace, import_into_canvas
from support.moodle_site import ENGLISH, GERMAN, MoodleSite, Participant

NOW = datetime.now(UTC)
LAST_WEEK = NOW - timedelta(days=7)
DOWNLOADED_AT = NOW - timedelta(days=1)
in_each_language = pytest.mark.parametrize("language", [ENGLISH, GERMAN], ids=["English", "German"])
with_each_importer = pytest.mark.parametrize("has_multiple_markers", [False, True], ids=["old", "new"])


def grade_moodle(room, site, points=(), downloaded_at=DOWNLOADED_AT):
    """Grade uploads that earn `points`, in the order of the participants, with the present worksheet of `site`."""
    worksheet = room.save("worksheet.csv", site.download_worksheet())
    os.utime(worksheet, (downloaded_at.timestamp(),) * 2)
    download = {
        f"{participant.name}_{number}_assignsubmission_file/NaiveBayes.py": answer(earned)
        for (number, participant), earned in zip(site.participants.items(), points)
    }
    return room.grade(download or None, worksheet=worksheet)


def read_export(room, platform):
    return (room.out / f"{platform}.csv").read_text(encoding="utf-8")


def upload_to_moodle(room, site, **options):
    return site.import_worksheet(read_export(room, "moodle"), **options).stored


def get_exported_totals(room, platform):
    records = read_exported_grades(room.out).get(platform, {})
    return {key.partition(":")[2]: float(record["grade"].split()[0]) for key, record in records.items()}


@with_each_importer
def test_moodle_stores_a_zero_at_first_and_after_a_regrade(room, has_multiple_markers):
    site = MoodleSite({"1": Participant("Ann"), "2": Participant("Bo")}, has_multiple_markers=has_multiple_markers)
    grade_moodle(room, site, [0, 40])
    assert upload_to_moodle(room, site) == {"1": 0, "2": 40}
    room.decide('Bo = { reason = "Copied.", total = 0 }')
    assert room.grade() == {"Ann_1": "0", "Bo_2": "0"}
    assert upload_to_moodle(room, site) == get_exported_totals(room, "moodle") == {"1": 0, "2": 0}


@with_each_importer
def test_the_moodle_double_stores_a_plain_zero_only_with_the_old_importer(has_multiple_markers):
    site = MoodleSite({"1": Participant("Ann")}, has_multiple_markers=has_multiple_markers)
    result = site.import_worksheet("Identifier,Grade,Last modified (grade)\nParticipant 1,0.00,-\n")
    assert result.skipped == ({"1"} if has_multiple_markers else set())


@with_each_importer
@in_each_language
def test_moodle_stores_a_first_upload_over_the_records_in_the_worksheet(room, language, has_multiple_markers):
    participants = {
        "1": Participant("Ann", modified_at=LAST_WEEK),
        "2": Participant("Bo", grade=12, modified_at=LAST_WEEK),
        "3": Participant("Cy", grade=30, modified_at=LAST_WEEK),
    }
    site = MoodleSite(participants, language, has_multiple_markers)
    grade_moodle(room, site, [50, 40, 30])
    assert upload_to_moodle(room, site) == {"1": 50, "2": 40, "3": 30}
    assert all(participant.comment.startswith("nb.multinomial") for participant in participants.values())


@in_each_language
def test_a_grade_entered_on_moodle_after_the_download_outlasts_later_runs(room, language):
    site = MoodleSite({"1": Participant("Ann", modified_at=LAST_WEEK), "2": Participant("Bo")}, language)
    grade_moodle(room, site, [50, 40])
    site.participants["1"] = Participant("Ann", grade=55, modified_at=NOW - timedelta(hours=1))
    room.decide('Bo = { reason = "x", adjust = 1.5 }')
    room.grade()
    assert upload_to_moodle(room, site) == {"1": 55, "2": 41.5}
    assert upload_to_moodle(room, site, ignores_dates=True) == {"1": 50, "2": 41.5}


def test_a_regraded_row_is_stored_over_a_record_that_a_later_worksheet_shows(room):
    site = MoodleSite({"1": Participant("Ann"), "2": Participant("Bo")})
    grade_moodle(room, site, [50, 40])
    room.decide('Ann = { reason = "x", adjust = 5 }')
    room.grade()
    site.participants["1"] = Participant("Ann", grade=50, modified_at=NOW + timedelta(days=1))
    grade_moodle(room, site, downloaded_at=NOW + timedelta(days=2))
    assert upload_to_moodle(room, site) == {"1": 55, "2": 40}


def test_rows_are_not_exported_where_the_date_column_is_in_an_unknown_language(room):
    language = ENGLISH._replace(grade="Cijfer", modified_at="Laatst gewijzigd (cijfer)", date_format="%d maart %Y")
    site = MoodleSite({"1": Participant("Ann", modified_at=LAST_WEEK), "2": Participant("Bo")}, language)
    grade_moodle(room, site, [50, 40])
    assert list(room.get_review_ids("export-undated")) == ["Ann", "Bo"]
    assert get_exported_totals(room, "moodle") == {}
    assert upload_to_moodle(room, site) == {"2": 40}
    assert upload_to_moodle(room, site, ignores_dates=True) == {"1": 50, "2": 40}


@in_each_language
@pytest.mark.parametrize("grade_type", [{"scale": ["Fail", "Pass"]}, {"maximum": 0}], ids=["scale", "none"])
def test_there_is_no_import_for_a_moodle_assignment_without_points(room, language, grade_type):
    site = MoodleSite({"1": Participant("Ann"), "2": Participant("Bo")}, language, **grade_type)
    assert grade_moodle(room, site, [50, 40]) == {"Ann_1": "50", "Bo_2": "40"}
    assert not (room.out / "moodle.csv").exists()
    assert "not graded in points" in room.attention("There is no moodle.csv")
    assert get_exported_totals(room, "moodle") == {}


@in_each_language
def test_a_locked_moodle_grade_is_reported_and_not_recorded_until_it_is_unlocked(room, language):
    participants = {
        "1": Participant("Ann", grade=12, modified_at=LAST_WEEK, is_locked=True),
        "2": Participant("Bo", grade=40, modified_at=LAST_WEEK, is_locked=True),
        "3": Participant("Cy"),
    }
    site = MoodleSite(participants, language)
    grade_moodle(room, site, [50, 40, 30])
    assert list(room.get_review_ids("export-locked")) == ["Ann"]
    assert "not-exported" not in room.get_review_codes()
    assert get_exported_totals(room, "moodle") == {"2": 40, "3": 30}
    assert upload_to_moodle(room, site) == {"1": 12, "2": 40, "3": 30}
    assert participants["1"].comment == ""

    participants["1"].is_locked = False
    grade_moodle(room, site, downloaded_at=datetime.now(UTC))
    assert "export-locked" not in room.get_review_codes()
    assert upload_to_moodle(room, site) == get_exported_totals(room, "moodle") == {"1": 50, "2": 40, "3": 30}


@in_each_language
@pytest.mark.parametrize("decimal_count", range(6))
def test_a_total_above_moodles_maximum_is_capped_at_any_precision(room, language, decimal_count):
    site = MoodleSite({"1": Participant("Ann"), "2": Participant("Bo")}, language, True, 45, [], decimal_count)
    grade_moodle(room, site, [50, 40])
    assert upload_to_moodle(room, site) == {"1": 45, "2": 40}
    assert list(room.get_review_ids("export-capped")) == ["Ann"]


@pytest.mark.parametrize("maximum", ["", "4.5E+01", "1,000"])
def test_a_maximum_that_cannot_be_read_is_named(room, maximum):
    worksheet = MoodleSite({"1": Participant("Ann")}).download_worksheet().replace("100.00", f'"{maximum}"')
    room.grade({"Ann_1_assignsubmission_file/NaiveBayes.py": answer(50)}, worksheet=worksheet)
    assert f"{maximum!r} as the maximum grade of Participant 1" in room.attention("There is no moodle.csv")
    assert get_exported_totals(room, "moodle") == {}


@pytest.mark.parametrize(
    ("delay", "grace_minutes", "expected_days"),
    [
        (timedelta(hours=23, minutes=59, seconds=59), 0, 1),
        (timedelta(days=1, minutes=30), 0, 2),
        (timedelta(days=1, hours=23, minutes=59), 0, 2),
        (timedelta(days=3, seconds=1), 0, 4),
        (timedelta(minutes=15), 15, 0),
        (timedelta(hours=1, seconds=30), 60, 1),
    ],
    ids=str,
)
def test_each_started_day_counts_though_moodle_truncates_the_delay(room, delay, grace_minutes, expected_days):
    room.configure(f"{NO_BONUS}late = {{ percent_per_day = 10, grace_minutes = {grace_minutes} }}")
    site = MoodleSite({"1": Participant("Ann", delay=delay)})
    grade_moodle(room, site, [100])
    assert upload_to_moodle(room, site) == {"1": 100 - 10 * expected_days}


def test_there_is_no_import_for_a_column_that_canvas_takes_for_a_total(room):
    room.configure(NO_BONUS + 'title = "Final Grade prediction"')
    room.grade({"ann_101_9001_NaiveBayes.py": answer(50), "bo_102_9002_NaiveBayes.py": answer(40)})
    assert import_into_canvas("Student,ID,Section,Final Grade prediction\nann,101,,50\n").skipped == {"101"}
    assert not (room.out / "canvas.csv").exists()
    assert "export-needs-sheet" in room.get_review_codes()


def test_a_student_with_no_row_in_the_grade_center_is_not_recorded_as_exported(room):
    header = ["Username", "HW_1 [Total Pts: 100 Score] |7"]
    download = blackboard_attempt("Ann Doe", "ann", {"NaiveBayes.py": answer(0)})
    download |= blackboard_attempt("Bo Roe", "bo", {"NaiveBayes.py": answer(40)})
    room.grade(download, worksheet=",".join(header) + "\nann,\n")
    assert list(room.get_review_ids("not-exported")) == ["Bo Roe"]
    stored = import_into_blackboard(read_export(room, "blackboard"), header).stored
    assert stored == get_exported_totals(room, "blackboard") == {"ann": 0}


def test_a_total_that_brightspace_may_cap_is_reported(room):
    roster = "OrgDefinedId,Name,HW Points Grade <Numeric MaxPoints:45>,End-of-Line Indicator\n#1,Ann,,#\n#2,Bo,,#\n"
    download = {"Ann/NaiveBayes.py": answer(50), "Bo/NaiveBayes.py": answer(45)}
    room.grade(download, "--grade-column", "HW", roster=roster)
    assert list(room.get_review_ids("export-above-maximum")) == ["Ann"]
    assert import_into_brightspace(read_export(room, "brightspace"), can_exceed=False).stored == {"1": 45, "2": 45}
    assert import_into_brightspace(read_export(room, "brightspace")).stored == {"1": 50, "2": 45}
