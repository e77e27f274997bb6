"""Before a release: the reference must earn every automatic point, and the skeleton none."""

from collections.abc import Callable

from autograder.checks.part import Part
from autograder.checks.verdict import WRITEUP_GOAL
from autograder.course.course import Course
from autograder.course.grade_items import list_grade_items
from autograder.course.keys import reference_files
from autograder.course.starter import Starter
from autograder.grading.cache import Cache
from autograder.grading.pipeline import Pipeline
from autograder.grading.results import Result, TaskScore
from autograder.grading.scoring import score
from autograder.sandbox.sandbox import Sandbox
from autograder.staff_tests.scores import cached_outcome, list_tests, score_test
from coursekit.console import CourseError, warn

Files = dict[str, bytes]


def prove(course: Course, parts: list[Part], sandbox: Sandbox) -> Result:
    """Returns the reference's result."""
    warn("Checking that the reference earns every point, and the skeleton none.")
    reference = grade_reference(course, parts, sandbox)
    problems = list(filter(None, map(_shortfall, reference.tasks)))
    for task in _grade(course, parts, sandbox, _skeletons).tasks:
        if task.points:
            problems.append(f"the skeleton earns {task.points:g} of {task.max_points:g} in {task.id}")
    if problems:
        raise CourseError(
            f"no bundle was written: {'; '.join(problems)}.",
            remedy="`autograder baselines` shows the reference's whole result.",
        )
    return reference


def grade_reference(course: Course, parts: list[Part], sandbox: Sandbox) -> Result:
    return _grade(course, parts, sandbox, lambda starter: reference_files(course, starter.part))


def _skeletons(starter: Starter) -> Files:
    return {name: skeleton.encode() for name, skeleton in starter.skeletons.items()}


def _grade(course: Course, parts: list[Part], sandbox: Sandbox, files_of: Callable[[Starter], Files]) -> Result:
    """The checks are run even on a skeleton, which in a class gets 0 unseen."""
    cache = course.state / "cache"
    pipeline = Pipeline(course, parts, sandbox, cache=Cache([cache]))
    results = {}
    all_files: Files = {}
    for starter in pipeline.starters:
        files = files_of(starter)
        results[starter.part.name], _ = pipeline.grade_files(starter, files)
        all_files |= files

    faults = [f"{name}: {result.fault}" for name, result in results.items() if result.fault]
    tests = list_tests(course, parts)
    test_scores = []
    if tests:
        outcome = cached_outcome(course, parts, sandbox, all_files, cache)
        test_scores = [score_test(test, outcome) for test in tests]
        faults += filter(None, [outcome.fault])
    if faults:
        raise CourseError(f"the checks do not run to the end. {faults[0].strip()}")
    items = list_grade_items(course, parts, (test.grade_item for test in tests))
    return score(course, parts, items, "reference", results, test_scores)


def _shortfall(task: TaskScore) -> str:
    """The description is for staff to mark, so it does not count here."""
    automatic = [goal for name, goal in zip(task.verdict.goals, task.goals) if name != WRITEUP_GOAL]
    earned = sum(goal.points for goal in automatic) if task.goals else task.points or 0
    possible = sum(goal.max_points for goal in automatic) if task.goals else task.max_points
    if round(possible - earned, 2) <= 0:
        return ""
    causes = [finding.title for finding in task.verdict.findings if finding.is_fault]
    if not causes:
        causes = [f"{goal.text}: {goal.measured or 'no'}" for goal in automatic if goal.points < goal.max_points]
    because = f" ({'. '.join(causes)})" if causes else ""
    return f"the reference earns {earned:g} of {possible:g} in {task.id}{because}"
