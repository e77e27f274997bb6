"""The inputs of `compute_grades` that are not staff's own, and its cache."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.grade_items import GradeItem, list_grade_items
from autograder.gradebook.storage.state import GradebookState, Upload
from autograder.gradebook.upload_index import UploadIndex
from autograder.staff_tests.scores import StaffTest

MAX_EXTRA_CREDIT = 1.5  # times the most that can be earned; a larger override is a typing error


@dataclass(frozen=True, eq=False)
class StoredWork:
    """gradebook.json, with read access to the uploads' files."""

    state: GradebookState
    index_upload: Callable[[Upload, Collection[str]], UploadIndex]
    arrivals: frozenset[Upload] = frozenset()  # imported since the state was written, so no override was set on them


@dataclass(frozen=True, eq=False)
class Policy:
    """What is graded, and the prices."""

    course: Course
    parts: list[Part]
    instructor_tests: list[StaffTest]

    @cached_property
    def items(self) -> list[GradeItem]:
        return list_grade_items(self.course, self.parts, (test.grade_item for test in self.instructor_tests))

    @cached_property
    def max_points(self) -> float:
        """With the bonus parts, and without the competition."""
        return sum(item.max_points for item in self.items)

    @cached_property
    def max_course_points(self) -> float:
        """With the competition, and with the parts that are switched on and may be graded later."""
        parts = self.course.select({*self.course.enabled, *(part.name for part in self.parts)})
        items = list_grade_items(self.course, parts, (test.grade_item for test in self.instructor_tests))
        return sum(item.max_points for item in items) + self.course.settings.competition.points

    @cached_property
    def competition_task_id(self) -> str:
        return self.course.settings.competition.task_id

    @cached_property
    def competition_part(self) -> str:
        return self.competition_task_id.partition(".")[0]


class Memo:
    """Earlier results of pure steps, so that one new mark recomputes one row. It never changes a result."""

    def __init__(self) -> None:
        self._values: dict[Hashable, tuple[object, Any]] = {}

    def get[T](self, step: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        """Return what `compute` gave for `step`, if its `inputs` were equal then. Otherwise call it."""
        stored = self._values.get(step)
        if stored is None or stored[0] != inputs:
            stored = self._values[step] = (inputs, compute())
        return stored[1]
