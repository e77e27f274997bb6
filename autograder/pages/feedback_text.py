"""The words of a student's feedback, for their page, for Canvas's text file and for Gradescope."""

import math
from textwrap import indent

from msgspec import structs

from autograder.course.course import Course
from autograder.findings import Finding
from autograder.grading.results import GoalScore, Result, TaskScore
from autograder.grading.scoring import distinct_faults
from autograder.pages import text


def total(result: Result) -> str:
    if result.total is None:
        return {"excused": "excused", "missing": "nothing was handed in"}.get(result.status, "not graded yet")
    return f"{result.total:g} of {result.max_total:g}" + (", so far" if result.provisional else "")


def findings(result: Result, for_staff: bool) -> dict[str, list[Finding]]:
    """By task. One that several tasks have is spelled out once."""
    first_task: dict[Finding, str] = {}
    by_task = {}
    for task in result.tasks:
        shown = []
        for finding in task.verdict.findings if for_staff else text.for_students(task.verdict.findings):
            first = first_task.setdefault(finding, task.id)
            if first != task.id and finding.kind != "inherited":
                finding = Finding(finding.id, finding.title, f"As in {first}.", kind=finding.kind, minor=finding.minor)
            if finding.id == "tampering":  # its advice is for a grade that staff have not yet read
                finding = finding if "tampering" in result.open_questions else structs.replace(finding, help="")
            shown.append(finding)
        by_task[task.id] = shown
    return by_task


def describe_missing_points(result: Result, task: TaskScore) -> str:
    """Return why `task` has no points of its own, or "" if it has."""
    is_unmarked = task.is_question and not task.by_staff and not task.unmarked
    if task.points is not None and not is_unmarked:
        return ""
    if result.status == "excused":
        return "No grade is due."
    if any(adjustment.id == "override" for adjustment in result.adjustments):
        return "Staff set the total, so this was not scored by itself."
    return "Not graded yet. This is not a zero." if task.points is None else ""


def goals(task: TaskScore) -> list[GoalScore]:
    """Those that were judged, or still wait. A marked question's own points say it all."""
    if not task.verdict.works or (task.is_question and not task.unmarked):
        return []
    return [goal for goal in task.goals if goal.met is not None or goal.waits]


def figures(course: Course, task: TaskScore, with_hidden: bool) -> list[str]:
    hidden = task.verdict.hidden_figures if with_hidden else {}
    return text.describe_figures(course, task.verdict.figures | hidden)


def arithmetic(course: Course, task: TaskScore) -> list[str]:
    """How the task comes to its points."""
    lines = _cost_of_mistakes(course, task) if task.verdict.works else []
    if task.verdict.works and task.verdict.at_chance:
        lines.append(text.describe_chance(course))
    for item in task.rubric:
        lines.append(f"{item.text}: {item.points:+g}")
    if task.mark_adjustment:
        lines.append(f"Adjusted by your marker: {task.mark_adjustment:+g}")
    if task.replaced_points is not None and task.points is not None:
        change = round(task.points - task.replaced_points, 2)
        lines.append(f"That comes to {task.replaced_points:g}. Staff set it to {task.points:g} ({change:+g}).")
    elif task.by_staff and (task.is_question or not task.goals or not task.verdict.works):
        lines.append("Marked by staff.")
    return lines


def _cost_of_mistakes(course: Course, task: TaskScore) -> list[str]:
    part = course.parts.get(task.part)
    faults = distinct_faults(task.verdict)
    if not faults or not part or task.id not in part.all_task_ids:  # the instructor's tests set their own points
        return []
    shares = [course.share_kept(task.part, fault) for fault in faults]
    product = " × ".join(f"{share:g}" for share in shares)
    if task.goals:
        return [f"Each mistake keeps a share of the points, so each goal that the grader judged is worth × {product}."]
    kept = round(task.max_points * math.prod(shares), 2)
    return [f"Each mistake keeps a share of the points: {task.max_points:g} × {product} = {kept:g}."]


def tasks(course: Course, result: Result) -> list[tuple[TaskScore, list[str]]]:
    """Each task of a final result, with all that its student is told."""
    shown = findings(result, for_staff=False)
    described = []
    for task in result.tasks:
        lines = list(filter(None, [describe_missing_points(result, task)]))
        lines += [text.describe(finding) for finding in shown[task.id]]
        lines += [text.describe_goal(goal, show_hidden=True) for goal in goals(task)]
        lines += figures(course, task, with_hidden=True)
        lines += arithmetic(course, task)
        if task.comment:
            lines.append(f"Your marker wrote: {task.comment}")
        described.append((task, lines))
    return described


def summary(result: Result) -> list[str]:
    """The sum, and the comments that belong to no task."""
    lines = [text.SYNTHETIC] if result.synthetic else []
    lines.append(f"Tasks: {sum(task.points or 0 for task in result.tasks):g}")
    lines += [f"{adjustment.reason}: {adjustment.points:+g}" for adjustment in result.adjustments]
    lines.append(f"Total: {total(result)}")
    lines += filter(None, [result.comment, *result.notes])
    for comment in result.line_comments:
        lines.append(f"{comment.file}, line {comment.line}\n    {comment.code.strip()}\n{comment.text}")
    return lines


def whole(course: Course, result: Result) -> str:
    """A final result, as a text file."""
    blocks = [f"{course.settings.title}: your feedback", "\n".join(summary(result))]
    for task, lines in tasks(course, result):
        heading = f"{task.points or 0:g}/{task.max_points:g}  {task.title} ({task.id})"
        blocks.append("\n".join([heading, *(indent(line, "    ") for line in lines)]))
    return "\n\n".join(blocks) + "\n"
