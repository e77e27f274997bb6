"""What staff must enter in Gradescope's manual questions for one submission."""

from autograder.course.course import Course
from autograder.grading.outline import ManualQuestion, Outline
from autograder.grading.results import Result
from autograder.grading.scoring import get_late_percent


def describe_manual_questions(course: Course, outline: Outline, result: Result, days_late: int) -> list[str]:
    """Return one line for each question of `outline`. Students can read them too."""
    return [
        f"{question.title}: {_describe_score(course, question, result, days_late)}" for question in outline.questions
    ]


def _describe_score(course: Course, question: ManualQuestion, result: Result, days_late: int) -> str:
    if question.kind == "late":
        percent = get_late_percent(course, days_late, course.settings.late.free_days)
        return f"minus {percent:g}% of the sum of the scores above" if percent else "0"
    if question.kind == "competition":
        return f"{question.max_score:g} in the top {course.settings.competition.top_share:.0%} of the class, or else 0"
    task = next(task for task in result.tasks if task.id == question.id)
    if task.points is None:
        return "not known until this submission is regraded"
    if task.unmarked:
        return f"up to {task.unmarked:g}"
    return "0, since the autograder has scored it" if task.verdict.works else "0, since its code does not work"


def describe_outline_shortfall(outline: Outline, total_points: float | None) -> str:
    """Return a warning if the assignment's `total_points` on Gradescope is less than `outline` needs, or else ""."""
    if total_points is None or round(total_points, 2) >= outline.total_points:
        return ""
    return (
        f"This assignment is set to {total_points:g} points on Gradescope, but is worth {outline.total_points:g}. "
        "Staff must correct its outline before they publish grades."
    )
