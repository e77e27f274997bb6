"""A result as Gradescope's results.json."""

from typing import Any

from autograder.course.course import Course
from autograder.findings import Finding
from autograder.gradescope.manual_questions import describe_manual_questions
from autograder.grading.outline import Outline
from autograder.grading.results import Result, TaskScore
from autograder.grading.scoring import late_penalty
from autograder.pages import text
from autograder.staff_tests.job import MAX_OUTPUT, UNFINISHED, Json, Outcome

# The default format is HTML, in which a student's text would be markup.
AS_TEXT = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}
REGRADE = "Grading did not finish, through no fault of yours. It is marked for regrading: please tell the course staff."
NEEDS_TIME_ZONE = (
    "The days late are provisional, since the clocks may have changed after the due date. Staff must set `timezone` "
    "in the course, and regrade."
)
MANUAL_QUESTIONS = "Manual questions, which staff add to this score"
FAULT_DATA: dict[str, Any] = {"status": "error", "regrade": True}
# Results must have a score. run_autograder writes the same, in case Python does not start.
OUR_FAULT = AS_TEXT | {"score": 0, "output": REGRADE, "tests": [], "extra_data": FAULT_DATA}
# What staff can do on Gradescope, by status.
ADVICE = {
    "error": "Build the bundle again with `autograder gradescope`, upload it, and regrade.",
    "regrade": "In the assignment's settings, choose a larger container or a longer timeout, and regrade.",
    "choose": "Upload the right file for the student, or have them hand in again.",
    "unopened": "Unpack it and upload the files for the student, or have them hand in again.",
}


def report(course: Course, outline: Outline, result: Result, staff_tests: Outcome, days_late: int) -> Json:
    tests = []
    manual_points = {question.id: question.max_score for question in outline.questions if question.kind != "doubtful"}
    for task in result.tasks:
        tests += _task_tests(course, task, task.part in result.bonus_parts, manual_points.get(task.id, 0))
    tests += staff_tests.tests.values()
    if outline.questions:
        instructions = describe_manual_questions(course, outline, result, days_late)
        tests.append(test_entry(MANUAL_QUESTIONS, instructions, course.settings.gradescope.visibility))
    tests += _unscored_tests(course, result)
    score = sum(test.get("score", 0) for test in tests)
    needs_regrade = result.status in ("regrade", "error") or not staff_tests.finished
    lines = _opening_lines(course, result, needs_regrade)
    extra_data = {"days_late": days_late, "manual_questions": [question.id for question in outline.questions]}
    penalty = late_penalty(course, score, days_late, course.settings.late.free_days)
    if penalty:
        score += penalty.points
        lines.append(penalty.reason)  # not its points, which would give away the held-out ones
    return AS_TEXT | {
        "output": "\n".join(lines),
        "visibility": course.settings.gradescope.visibility,
        "leaderboard": leaderboard(course, result) + staff_tests.leaderboard,
        "score": round(score, 2),
        "tests": tests,
        "extra_data": _extra_data(result, needs_regrade) | extra_data,
    }


def for_staff(outline: Outline, result: Result) -> str:
    """Faults and flags, for the autograder's own output."""
    lines = []
    for name, part in result.parts.items():
        if part.status in ADVICE:
            lines.append(f"{name}: {part.status}: {part.fault} {ADVICE[part.status]}")
    lines += map(text.describe, _flags(result))
    if result.unmarked():
        advice = "Grade the manual questions" if outline.questions else "Regrade with `autograder gradescope --marks`"
        lines.append(f"{result.unmarked():g} points wait for staff. {advice} before you publish.")
    return "\n".join(lines)


def test_entry(name: str, lines: list[str], visibility: str) -> Json:
    return {"name": name, "output": "\n".join(lines)[:MAX_OUTPUT], "visibility": visibility}


def scored(points: float, max_points: float, unmarked: float = 0) -> Json:
    status = "passed" if round(points + unmarked, 2) >= max_points else "failed"
    return {"score": round(points, 2), "max_score": max_points, "status": status}


def _task_tests(course: Course, task: TaskScore, is_bonus: bool, manual_points: float) -> list[Json]:
    """What was measured on held-out data is a test of its own, with its own visibility.

    The `manual_points` of its description belong to a manual question, so no test's `max_score` has them.
    """
    settings = course.settings.gradescope
    name = f"{task.id}: {task.title}" + (" (bonus)" if is_bonus else "")
    if task.points is None:
        return [test_entry(name, [UNFINISHED], settings.visibility)]

    public_goals = [goal for goal in task.goals if not goal.hidden]
    hidden_goals = [goal for goal in task.goals if goal.hidden]
    details = text.details(course, task, public_goals)
    if task.is_question:  # with no score, so that it does not read as a zero
        return [test_entry(name, details, settings.visibility)]
    max_points = round(task.max_points - manual_points, 2)
    unmarked = 0 if manual_points else task.unmarked
    if not hidden_goals:
        return [test_entry(name, details, settings.visibility) | scored(task.points, max_points, unmarked)]

    hidden_points = sum(goal.points for goal in hidden_goals)
    hidden_max = sum(goal.max_points for goal in hidden_goals)
    hidden_lines = [text.describe_goal(goal, show_hidden=True) for goal in hidden_goals]
    tests = []
    if public_goals:
        public_score = scored(task.points - hidden_points, max_points - hidden_max, unmarked)
        tests.append(test_entry(name, details, settings.visibility) | public_score)
    else:  # even how this task failed is held out
        hidden_lines = details + hidden_lines
    hidden_test = test_entry(f"{name} (held out)", hidden_lines, settings.held_out_visibility)
    tests.append(hidden_test | scored(hidden_points, hidden_max))
    return tests


def _unscored_tests(course: Course, result: Result) -> list[Json]:
    settings = course.settings.gradescope
    tests = []
    figures = []
    for task in result.tasks:
        figures += [f"{task.id}: {line}" for line in text.describe_figures(course, task.verdict.hidden_figures)]
    if figures:
        tests.append(test_entry("Held-out figures", figures, settings.held_out_visibility))
    for name, part in result.parts.items():
        if part.output.strip():
            tests.append(test_entry(f"What your code printed in {name}", [part.output], settings.visibility))
    return tests


def _opening_lines(course: Course, result: Result, needs_regrade: bool) -> list[str]:
    lines = []
    if course.synthetic:
        lines.append(text.SYNTHETIC)
    if needs_regrade:
        lines.append(REGRADE)
    if result.unmarked():
        lines.append(text.provisional(result))
    lines += result.notes
    for part in result.parts.values():
        if part.status == "choose":
            lines.append(f"{part.fault} Hand in only one.")
        if part.status == "unopened":
            lines.append(f"{part.fault} Hand in an ordinary zip, as `autograder pack` makes.")
    return list(dict.fromkeys(lines))


def leaderboard(course: Course, result: Result) -> list[Json]:
    """Everyone can read it, so it never has a held-out figure."""
    name = course.settings.gradescope.leaderboard
    figure = result.working_figure(name, with_hidden=False)
    return [] if figure is None else [{"name": name, "value": figure, "order": "desc"}]


def _extra_data(result: Result, needs_regrade: bool) -> Json:
    return {
        "status": result.status,
        "regrade": needs_regrade,
        "keys": {name: part.key for name, part in result.parts.items()},
        "confinement": sorted({layer for part in result.parts.values() for layer in part.confinement}),
        "flags": [finding.id for finding in _flags(result)],
        "unmarked": result.unmarked(),
    }


def _flags(result: Result) -> list[Finding]:
    return [finding for task in result.tasks for finding in task.verdict.findings if finding.kind == "staff"]
