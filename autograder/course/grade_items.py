"""The one list of everything that carries points: tasks with their descriptions, instructor tests and questions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from autograder.checks.part import Part, Task
from autograder.checks.verdict import WRITEUP_GOAL
from autograder.course.course import Course
from autograder.course.questions import Question, RubricItem


@dataclass(frozen=True)
class GradeItem:
    """One column of points in grades.csv."""

    id: str
    kind: Literal["task", "instructor_test", "question"]
    part: str  # "" for a question that is asked with any part
    title: str
    points: Mapping[str, float]  # by goal; under "" where it has no goals
    written: Question | None = None  # the portion that staff mark: a whole question, or a task's description
    is_hidden: bool = False  # an instructor test that students do not see before grading

    @property
    def max_points(self) -> float:
        return sum(self.points.values())


def list_grade_items(course: Course, parts: list[Part], instructor_tests: Iterable[GradeItem] = ()) -> list[GradeItem]:
    """Return the tasks of `parts`, then `instructor_tests`, then the questions that are asked with `parts`."""
    items = [_make_task_item(course, part, task) for part in parts for task in part.tasks]
    items += instructor_tests
    for question in course.questions_for(parts):
        items.append(GradeItem(question.id, "question", question.part, question.title, {"": question.points}, question))
    return items


def _make_task_item(course: Course, part: Part, task: Task) -> GradeItem:
    points = course.points[task.id]
    description_points = points.get(WRITEUP_GOAL)
    description = None
    if description_points:
        description = Question(
            id=task.id,
            title=f"{task.title}: the description",
            prompt="Mark the student's description of this work, against their code.",
            points=description_points,
            part=part.name,
            model_answer="",
            rubric={
                "thin": RubricItem("Says too little for a reader to follow", -description_points / 2),
                "untrue": RubricItem("Describes something that the code does not do", -description_points / 2),
            },
        )
    return GradeItem(task.id, "task", part.name, task.title, points, description)
