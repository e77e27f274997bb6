"""One submission's tasks in the terminal. Everything is printed as text, never as markup."""

from collections.abc import Collection
from textwrap import indent

from rich.console import Console
from rich.text import Text

from autograder.checks.part import Task
from autograder.checks.verdict import Verdict
from autograder.course.course import Course
from autograder.findings import printable
from autograder.grading.results import TaskScore
from autograder.pages import text


def say(*pieces: str | tuple[str, str]) -> None:
    """Print one line. A piece is text, or text and its style."""
    line = Text.assemble(*pieces)
    line.plain = printable(line.plain, len(line))
    Console(soft_wrap=True, highlight=False, force_jupyter=False).print(line)


def warn_if_synthetic(course: Course) -> None:
    if course.synthetic:
        say((text.SYNTHETIC, "bold yellow"))


def checkable_points(task: TaskScore) -> float:
    """The task's points, less those of goals that could not be measured here."""
    return task.max_points - sum(goal.max_points for goal in task.goals if goal.met is None)


def passes(verdict: Verdict) -> bool:
    """A fault that an earlier task has paid for still gives wrong answers."""
    return verdict.works and all(finding.kind in ("note", "staff") for finding in verdict.findings)


def misses_a_goal(task: TaskScore) -> bool:
    return any(goal.met is False for goal in task.goals)


def where_to_start(task: Task, verdict: Verdict, among: Collection[str]) -> list[str]:
    """An inherited fault has its example under an earlier task, which may not be `among` those that were run."""
    inherits = any(finding.kind == "inherited" for finding in verdict.findings)
    not_run = [task_id for task_id in task.builds_on if task_id not in among]
    return (
        [f"{task.id} builds on {not_run[0]}, which has that mistake. Check it first."] if inherits and not_run else []
    )


class TaskPrinter:
    """Prints tasks one by one. An error that several of them share is spelled out once."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self._printed: set[str] = set()

    def show(self, task: TaskScore) -> None:
        mark, colour = _mark(task)
        say((f"{mark:>8}", f"bold {colour}"), "  ", (task.id, "bold"), f"  {task.title}")
        self._show_details(text.details(self.course, task, task.goals))

    def show_preview(self, task: Task, verdict: Verdict) -> None:
        """A verdict on small examples, which has no points."""
        outcome, style = ("right", "dim") if passes(verdict) else ("wrong", "bold red")
        say((f"{'...':>8}  {task.id}  on small examples: {outcome}", style))
        shown = [finding for finding in text.for_students(verdict.findings) if finding.kind != "note"]
        self._show_details([text.describe(finding) for finding in shown])

    def _show_details(self, details: list[str]) -> None:
        for detail in details:
            if detail in self._printed and "\n" in detail:
                first_sentence = detail.splitlines()[0].partition(". ")[0].removesuffix(".")
                say(indent(f"{first_sentence}, as above.", " " * 10))
            else:
                say(indent(detail, " " * 10))
            self._printed.add(detail)


def _mark(task: TaskScore) -> tuple[str, str]:
    """The points as they are shown, and their colour."""
    possible = checkable_points(task)
    if task.points is None:
        return "ungraded", "yellow"
    if task.max_points and not possible:
        return f"-/{task.max_points:g}", "dim"
    mark = f"{task.points:g}/{possible:g}"
    if task.points >= possible:
        return mark, "green"
    return mark, "yellow" if task.points else "red"
