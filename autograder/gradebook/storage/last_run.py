"""The settings of the last `grade`, stored with the results, so that `mark` needs no course, secret or data."""

import shutil
from collections.abc import Collection
from pathlib import Path

import msgspec
import tomli_w
from msgspec import Struct

from autograder.course.course import Course
from autograder.course.grade_items import GradeItem
from autograder.course.imports import own_checks
from autograder.course.starter import load_starter, skeletons_file
from autograder.gradebook.storage.directory import DECISIONS, ResultsDirectory
from autograder.staff_tests.scores import StaffTest
from coursekit.console import CourseError
from coursekit.files import write_whole

RUN = "run.json"


class LastRun(Struct, kw_only=True):
    course: str  # its id
    instructor_tests: list[StaffTest] = msgspec.field(name="own_tests")  # of the parts that are graded
    points: dict[str, dict[str, float]]  # of every instructor test that a decision may name, by id


def write_last_run(
    directory: ResultsDirectory,
    course: Course,
    part_names: Collection[str],
    instructor_tests: list[StaffTest],
    all_test_items: list[GradeItem],
    decisions_path: Path | None,
) -> None:
    """Lay out `course` as in a bundle, with no solution and no key. `decisions_path` is that of --decisions."""
    settings = course.table | {"questions": course.question_tables}
    files: dict[str, bytes] = {}
    for part in course.parts.values():
        settings[part.name] = settings[part.name] | {"enabled": part.name in course.enabled}
        files |= own_checks(part)
    for part in course.select(part_names):
        starter = load_starter(course, part)
        files |= {name: starter.provided[name] for name in part.provided}
        files[skeletons_file(part)] = msgspec.json.encode(starter.skeletons)
    files["course.toml"] = tomli_w.dumps(settings).encode()
    if decisions_path:
        files[DECISIONS] = decisions_path.read_bytes()
    points = {item.id: dict(item.points) for item in all_test_items}
    run = LastRun(course=course.id, instructor_tests=instructor_tests, points=points)
    files[RUN] = msgspec.json.encode(run)  # last, so that it vouches for the rest

    shutil.rmtree(directory.last_run, ignore_errors=True)
    for name, content in files.items():
        write_whole(directory.last_run / name, content)


def read_last_run(directory: ResultsDirectory) -> tuple[Course, list[StaffTest], list[GradeItem]]:
    """Return the course as the last `grade` had it, the graded parts' instructor tests, and those of all parts."""
    try:
        run = msgspec.json.decode((directory.last_run / RUN).read_bytes(), type=LastRun)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError) as error:
        if not any(directory.path.glob("*/result.json")):
            raise CourseError(
                f"{directory.path} holds no results. Name the folder that `grade --out` wrote."
            ) from error
        raise CourseError(
            f"{directory.last_run} is missing or damaged. Copy the whole results directory, with its hidden "
            f"directories, or run `autograder grade --out {directory.path}` in the course's folder."
        ) from error
    course = Course(directory.last_run)
    course.id = run.course
    test_points = {item_id: points for item_id, points in run.points.items() if item_id not in course.points}
    all_test_items = [GradeItem(item_id, "instructor_test", "", "", points) for item_id, points in test_points.items()]
    return course, run.instructor_tests, all_test_items


def get_decisions_path(directory: ResultsDirectory) -> Path:
    """Return the copy of the file that --decisions last named, or else the directory's own file."""
    copy = directory.last_run / DECISIONS
    return copy if copy.exists() else directory.path / DECISIONS
