"""A regrade with a bundle that carries final marks. It runs no code, and gives the gradebook's own total."""

import msgspec

from autograder.course.course import Course
from autograder.gradescope.metadata import Metadata
from autograder.gradescope.results import AS_TEXT, leaderboard, scored, test_entry
from autograder.grading.final_marks import FinalMarks, final_marks_file
from autograder.grading.outline import Outline
from autograder.pages import feedback_text
from autograder.staff_tests.job import Json

MANUAL_QUESTIONS_REMAIN = (
    "This score leaves out staff's marks, because the assignment still has manual questions that would count them "
    "twice. Staff must delete those from its outline, and regrade."
)


def final_report(course: Course, outline: Outline, facts: Metadata) -> Json | None:
    """None if the bundle has no marks for this submission."""
    path = course.root / final_marks_file(f"submission_{facts.id}")
    if not path.exists():
        return None
    marks = msgspec.json.decode(path.read_bytes(), type=FinalMarks)
    result = marks.result
    visibility = course.settings.gradescope.held_out_visibility  # it all tells of held-out data

    tests = []
    for task, lines in feedback_text.tasks(course, result):
        entry = test_entry(f"{task.id}: {task.title}", lines, visibility)
        tests.append(entry | scored(task.points or 0, task.max_points))
    tests.append(test_entry("Your total", feedback_text.summary(result), visibility))
    before = {"score": marks.score, "tests": [{"name": name, "score": own} for name, own in marks.test_scores.items()]}
    report: Json = AS_TEXT | {
        "output": "Staff have marked this submission.",
        "visibility": course.settings.gradescope.visibility,
        "leaderboard": leaderboard(course, result),
        "score": result.total,
        "tests": tests,
        "extra_data": {
            "status": result.status,
            "days_late": marks.days_late,
            "before_marking": before,
            "manual_questions": marks.manual_question_ids,
        },
    }
    if marks.manual_question_ids and round(facts.total_points or 0, 2) > outline.total_points:
        report |= {"score": marks.score or 0, "output": MANUAL_QUESTIONS_REMAIN}
        report["extra_data"]["regrade"] = True
    return report
