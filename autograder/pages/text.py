"""A task's result as plain text, for the terminal, the pages and Gradescope."""

import re
from collections.abc import Mapping
from textwrap import indent

from autograder.course.course import Course
from autograder.findings import Finding
from autograder.grading.results import GoalScore, Result, Status, TaskScore
from autograder.grading.tasks import NOT_BEGUN

PREFIXES = {
    "mistake": "Mistake: ",
    "error": "",
    "inherited": "Already counted above: ",
    "note": "Note: ",
    "staff": "For staff: ",
}
SYNTHETIC = "Graded on synthetic data. These are not real grades."
STATUSES: dict[Status, str] = {
    "ok": "Graded",
    "incomplete": "Code stopped",
    "no_files": "No answer file",
    "choose": "Choose the file",
    "unopened": "Could not be opened",
    "regrade": "Cut short",
    "error": "Grader's fault",
    "not_run": "Not run yet",
    "missing": "Nothing handed in",
    "excused": "Excused",
    "whose": "Whose is it?",
    "how_late": "How late?",
}


def status(result: Result) -> str:
    if not result.provisional:
        return STATUSES[result.status]
    return "Provisional" if result.status == "ok" else f"{STATUSES[result.status]}, provisional"


def provisional(result: Result) -> str:
    if not result.unmarked():
        return "This total is provisional: staff have yet to settle it."
    return f"This total is provisional: {result.unmarked():g} more points wait for staff to mark them."


def for_students(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.kind != "staff"]


def mistakes(result: Result) -> list[tuple[str, Finding]]:
    """Each thing that went wrong, with its task. Work not begun is no mistake."""
    found = []
    for task in result.tasks:
        for finding in task.verdict.findings:
            if finding.is_fault and finding.id not in NOT_BEGUN:
                found.append((task.id, finding))
    return found


def heading(finding: Finding) -> str:
    prefix = "Minor mistake: " if finding.minor and finding.is_fault else PREFIXES[finding.kind]
    return prefix + finding.title


def evidence(finding: Finding) -> str:
    """The line that it points at, unless its example shows that already, and the example."""
    is_shown = re.search(rf"^{re.escape(finding.place)}\b", finding.example, re.MULTILINE)
    if not finding.line or is_shown:
        return finding.example
    return f"{finding.place}\n    {finding.code}\n\n{finding.example}".rstrip()


def describe(finding: Finding) -> str:
    summary = f"{heading(finding)}. {finding.help}".strip()
    return f"{summary}\n{indent(evidence(finding), '    ')}".rstrip()


def describe_goal(goal: GoalScore, show_hidden: bool = False) -> str:
    if goal.met is None:
        why = "Waits for staff" if goal.waits else "Not checked here"
        missing = f": {goal.measured}" if goal.measured else ""
        return f"{why}: {goal.text} ({goal.max_points:g} points){missing}"
    may_show_figure = show_hidden or not goal.hidden
    measured = f" ({goal.measured})" if goal.measured and may_show_figure else ""
    return f"{'Yes' if goal.met else 'No'}: {goal.text}{measured}: {goal.points:g}/{goal.max_points:g}"


def describe_chance(course: Course) -> str:
    return f"The model does no better than guessing, so this task keeps at most {course.settings.near_miss:.0%}."


def describe_figures(course: Course, figures: Mapping[str, float]) -> list[str]:
    return [f"{course.figure_titles.get(name, name)}: {value:.4f}" for name, value in figures.items()]


def details(course: Course, task: TaskScore, goals: list[GoalScore]) -> list[str]:
    """What a student may see of a task, with these of its goals."""
    lines = [describe(finding) for finding in for_students(task.verdict.findings)]
    if task.verdict.works and task.verdict.at_chance:
        lines.append(describe_chance(course))
    lines += describe_figures(course, task.verdict.figures)
    if task.verdict.works:
        lines += [describe_goal(goal) for goal in goals]
    return lines
