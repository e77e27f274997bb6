"""`autograder check`: a student's own run of the public checks."""

from collections.abc import Collection

from autograder.checks.part import Part, Task
from autograder.checks.verdict import Verdict
from autograder.course.course import Course
from autograder.course.privacy import confine_if_possible
from autograder.grading.cache import StudentsCache
from autograder.grading.pipeline import Pipeline
from autograder.grading.results import Result, TaskScore
from autograder.grading.scoring import score_task
from autograder.grading.tasks import Watcher
from autograder.intake.submission import Submission
from autograder.pages.terminal import (
    TaskPrinter,
    checkable_points,
    misses_a_goal,
    passes,
    say,
    warn_if_synthetic,
    where_to_start,
)
from autograder.sandbox.process import usable_cores
from coursekit.console import CourseError

OUTPUT_SHOWN = 400  # characters


class LivePrinter(Watcher):
    """Shows each verdict as soon as it is known."""

    wants_previews = True

    def __init__(self, course: Course, quick: bool) -> None:
        self.course = course
        self.quick = quick
        self.printer = TaskPrinter(course)

    def preview(self, task: Task, verdict: Verdict) -> None:
        self.printer.show_preview(task, verdict)

    def verdict(self, task: Task, verdict: Verdict) -> None:
        if self.quick:
            self.printer.show_preview(task, verdict)
        else:
            self.printer.show(score_task(self.course, task, verdict))

    def unchanged(self, part: Part) -> None:
        say((f"{part.name} has not changed since these checks were last run.", "dim"))


def own_pipeline(course: Course, parts: list[Part], watcher: Watcher | None = None) -> Pipeline:
    """For the user's own work."""
    return Pipeline(
        course,
        parts,
        confine_if_possible(course),
        public_only=True,
        cache=StudentsCache([course.state / "checks"]),
        watcher=watcher,
        cores=usable_cores(course.settings.limits),
    )


def check(course: Course, work: Submission, only: list[str], quick: bool, chosen: Collection[str] = ()) -> bool:
    """Returns whether all passed. `chosen` has the paths that hold the answer, where several might."""
    selected = _select(course, only)
    parts = [part.quick() for part in selected] if quick else selected
    if not any(part.tasks for part in parts):
        raise CourseError(f"{', '.join(only)} has no small examples. Leave out --quick.")
    warn_if_synthetic(course)
    watcher = LivePrinter(course, quick)
    result = own_pipeline(course, [part for part in parts if part.tasks], watcher).grade(work, chosen).result

    if quick or any("." in name for name in only):
        result.tasks = [task for task in result.tasks if not task.is_question]
    for task in result.tasks:
        if task.is_question:
            watcher.printer.show(task)
    verdicts = {task.id: task.verdict for task in result.tasks}
    for own in (task for part in parts for task in part.tasks):
        result.notes += where_to_start(own, verdicts[own.id], among=verdicts)
    for note in result.notes:
        say(note)
    for name, part in result.parts.items():
        if part.output.strip():
            say(f"The start of what your code printed in {name}:\n", (part.output[:OUTPUT_SHOWN].rstrip(), "dim"))

    if quick:
        failed = [task for task in result.tasks if not passes(task.verdict)]
        say((f"{len(result.tasks) - len(failed)} of {len(result.tasks)} passed, on small examples alone.", "bold"))
    else:
        failed = [task for task in result.tasks if not passes(task.verdict) or misses_a_goal(task)]
        _print_total(result)
    if course.is_bundle:
        _print_how_to_replay(failed)
    for part in result.parts.values():
        if part.fault:
            raise CourseError(f"some tasks could not be checked. {part.fault} {part.remedy}".strip())
    return not failed


def _select(course: Course, only: list[str]) -> list[Part]:
    """`only` has names of parts, and ids of tasks."""
    parts = course.select(name.partition(".")[0] for name in only)
    task_ids = [task.id for part in parts for task in part.tasks]
    for name in only:
        if "." in name and name not in task_ids:
            raise CourseError(f"there is no task {name!r}. The tasks are {', '.join(task_ids)}.")
    return [part if not only or part.name in only else part.with_tasks(only) for part in parts]


def _print_how_to_replay(failed: list[TaskScore]) -> None:
    for task in failed:
        if any(
            finding.is_fault and finding.example and finding.id != "not-written" for finding in task.verdict.findings
        ):
            say(f"To run that example alone, with its prints and a debugger: pytest -k {task.id} -x --pdb")
            return


def _print_total(result: Result) -> None:
    required = [task for task in result.tasks if task.part not in result.bonus_parts]
    bonus = [task for task in result.tasks if task.part in result.bonus_parts]
    say((f"Total: {_earned(required)} points that can be checked here.", "bold"))
    if bonus:
        say((f"Bonus: {_earned(bonus)} points that can be checked here.", "bold"))
    say("Only grading can check:")
    for task in result.tasks:
        for goal in task.goals:
            if goal.met is None:
                say(f"  - {task.id}: {goal.text}")
    say("  - The same checks on new examples")
    say("  - Anything else in the handout's table of points, and any competition")


def _earned(tasks: list[TaskScore]) -> str:
    earned = sum(task.points or 0 for task in tasks)
    possible = sum(map(checkable_points, tasks))
    return f"{earned:g} of the {possible:g}"
