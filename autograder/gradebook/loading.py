"""Reading the inputs of `compute_grades` from a results directory, for `grade` and `mark` alike."""

from pathlib import Path

from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.grade_items import GradeItem
from autograder.gradebook.overrides import Overrides, read_overrides
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.gradebook.storage.state import GradebookState
from coursekit.console import CourseError


def load_overrides(path: Path, course: Course, instructor_tests: list[GradeItem], state: GradebookState) -> Overrides:
    """Return the overrides at `path`. The file may be missing only if the last run had none."""
    if path.exists():
        return read_overrides(path, course, instructor_tests)
    if state.override_count:
        raise CourseError(
            f"{path} does not exist, and the last run had decisions for {state.override_count} students. Restore it, "
            "or name their file with --decisions. To drop them all, create an empty file."
        )
    return Overrides(path)


def select_graded_parts(
    course: Course, directory: ResultsDirectory, state: GradebookState, overrides: Overrides
) -> list[Part]:
    names = {name for upload in state.uploads for name in upload.parts}.difference(overrides.without_parts)
    if not names:
        raise CourseError(f"{directory.path} holds nothing to grade. Name the submissions.")
    return course.select(names)
