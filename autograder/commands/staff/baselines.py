"""`autograder baselines`: what the reference and the simpler models score on the course's data."""

from textwrap import indent

from autograder.bundles.proof import grade_reference
from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.key_makers import load_key_maker
from autograder.course.keys import load_key
from autograder.course.privacy import confine_if_possible
from autograder.course.starter import load_starter
from autograder.grading.results import Result
from autograder.pages import text
from autograder.pages.terminal import say, warn_if_synthetic
from autograder.sandbox.sandbox import Sandbox


def baselines(course: Course, only: list[str]) -> None:
    parts = course.select(only)
    sandbox = confine_if_possible(course)
    warn_if_synthetic(course)
    reference = grade_reference(course, parts, sandbox)
    for part in parts:
        say((f"{part.title}: the reference", "bold"))
        for task in reference.tasks:
            if task.part == part.name:
                say(f"{task.points:>4g}/{task.max_points:<4g} {task.id}")
                lines = [text.describe(finding) for finding in task.verdict.findings]
                lines += text.describe_figures(course, task.verdict.figures | task.verdict.hidden_figures)
                lines += [text.describe_goal(goal, show_hidden=True) for goal in task.goals]
                for line in lines:
                    say(indent(line, " " * 10))
        print_proposals(course, part, sandbox, reference)


def print_proposals(course: Course, part: Part, sandbox: Sandbox, reference: Result) -> None:
    """Only a key maker knows its part's simpler models, and it need not have any."""
    report = getattr(load_key_maker(course, part), "baselines", None)
    if report:
        key = load_key(course, load_starter(course, part), sandbox)
        say("\n", "\n".join(report(course, key, reference.figures())), "\n")
