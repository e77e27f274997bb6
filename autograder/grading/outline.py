"""An assignment's outline on Gradescope, which adds the scores of manual questions to the autograder's."""

from typing import Literal

from msgspec import Struct

from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.grade_items import list_grade_items

OUTLINE_FILE = "keys/outline.json"

# written:     a written question, or a description that always waits for staff
# bonus:       the same, in a bonus part
# doubtful:    a description that the autograder scores unless it is in doubt
# competition: the bonus, which depends on the whole class
# late:        the late penalty on all of those, whose scores the autograder never sees
QuestionKind = Literal["written", "bonus", "doubtful", "competition", "late"]


class ManualQuestion(Struct, frozen=True):
    id: str  # of its grade item or adjustment
    title: str
    kind: QuestionKind
    max_score: float

    @property
    def outline_points(self) -> float:
        """Its share of the assignment's maximum."""
        return self.max_score if self.kind == "written" else 0


class Outline(Struct, frozen=True):
    total_points: float
    questions: list[ManualQuestion] = []

    @property
    def autograder_points(self) -> float:
        return round(self.total_points - sum(question.outline_points for question in self.questions), 2)


def list_manual_questions(course: Course, parts: list[Part]) -> list[ManualQuestion]:
    """Return a question for every amount in a total for `parts` that the autograder cannot compute."""
    settings = course.settings
    items = list_grade_items(course, parts)
    questions = []
    for item in items:
        if not item.written:
            continue
        kind: QuestionKind
        if item.kind == "question" or settings.writeups == "wait":
            kind = "bonus" if item.part in course.bonus_parts(parts) else "written"
        elif settings.doubtful_writeups == "wait":
            kind = "doubtful"
        else:
            continue
        questions.append(ManualQuestion(item.id, item.written.title, kind, item.written.points))

    competition = settings.competition
    has_competition_task = any(item.id == competition.task_id for item in items)
    if has_competition_task and competition.points and competition.top_share:
        questions.append(ManualQuestion("competition", "Competition bonus", "competition", competition.points))
    if questions and settings.late.percent_per_day:
        questions.append(ManualQuestion("late", "Late penalty on the manual questions", "late", 0))
    return questions
