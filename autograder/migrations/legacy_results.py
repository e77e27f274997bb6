"""Opening a results directory that has no gradebook.json, as 0.1 and 0.2 wrote them. Its results become uploads."""

import re
from pathlib import Path
from typing import Any

import msgspec

from autograder.course.course import Course
from autograder.grading.results import Result
from autograder.intake.platforms.moodle import read_statuses
from autograder.intake.sheets import Sheet, read_sheet
from coursekit.console import CourseError

Table = dict[str, Any]


def build_state_from_results(directory: Path, course: Course) -> Table:
    """Return gradebook.json of format 2, as plain data. For a directory with no results it has no uploads."""
    results = read_results(directory)
    uploads = [_make_upload(result, directory) for result in results if result.parts]
    state: Table = {
        "course": next((result.course for result in results if result.course != course.id), course.id),
        "title": course.settings.title,
        "course_format": 1 if uploads else course.format,
        "uploads": uploads,
        "snapshots": make_snapshots(results),
    }
    if uploads:
        state["was_rebuilt"] = (directory / ".last-run").exists()  # which only a release with gradebook.json writes
        platforms = [name for name in ("canvas", "moodle") if (directory / f"{name}.csv").exists()]
        state["exported_grades"] = {name: {} for name in platforms}
        if "moodle" in platforms:  # staff may have typed comments into it
            worksheet = read_sheet(directory / "moodle.csv")
            worksheet.platform = "moodle"
            state["worksheet"] = msgspec.to_builtins(worksheet)
            state["participants"] = make_participants(worksheet, run_index=0)
    return state


def read_results(directory: Path) -> list[Result]:
    results = []
    for path in sorted(directory.glob("*/result.json")):
        try:
            results.append(msgspec.json.decode(path.read_bytes(), type=Result))
        except msgspec.DecodeError as error:
            raise CourseError(f"{path} is damaged: {error}. Delete it, and grade its download again.") from error
    return results


def make_snapshots(results: list[Result]) -> list[Table]:
    """Return the totals that the earlier release last wrote, so that changes.csv lists any that the upgrade alters."""
    return [
        {
            "name": result.submission,
            "subjects": [f"submission={result.submission}"],
            "total": result.total,
            "exported_totals": [result.total] if result.is_final else [],
        }
        for result in results
    ]


def make_participants(worksheet: Sheet, run_index: int) -> Table:
    return {
        number: {"name": person.name, "group": person.group, "statuses": [(run_index, msgspec.to_builtins(status))]}
        for number, person, status in read_statuses(worksheet)
    }


def make_legacy_result(result: Result) -> Table:
    """The days late were stored only as the first word of the penalty's reason."""
    days = (int(adjustment.reason.split()[0]) for adjustment in result.adjustments if adjustment.id == "late")
    return {"days_late": next(days, 0), "notes": result.notes}


def _make_upload(result: Result, directory: Path) -> Table:
    listed_as = result.submission
    platform = _infer_platform(result, directory)
    if result.students and "~" in listed_as and not platform:
        listed_as = result.students[0].name  # as it was before it was made safe
    return {
        "name": result.submission,
        "listed_as": listed_as,
        "content": "",
        "files": "",
        "students": msgspec.to_builtins(result.students),
        "receipt": {"platform": platform},
        "parts": sorted(result.parts),
        "results": msgspec.to_builtins(result.parts),
        "legacy_result": make_legacy_result(result),
    }


def _infer_platform(result: Result, directory: Path) -> str:
    """A result does not say, but each platform's submissions were named in their own way."""
    for student in result.students:
        if student.id.isdigit() and result.submission == f"{student.name}_{student.id}":
            return "canvas" if (directory / "canvas.csv").exists() else "moodle"
        if student.name != result.submission and re.fullmatch(r"submission_\d+", result.submission):
            return "gradescope"
    return ""
