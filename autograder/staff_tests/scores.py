"""The instructor's tests as tasks, with ids, titles and points like any other."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from autograder.checks.part import Part
from autograder.checks.verdict import Verdict
from autograder.course.course import Course
from autograder.course.grade_items import GradeItem
from autograder.course.imports import code_version
from autograder.course.keys import reference_files
from autograder.course.layout import STAFF_TESTS
from autograder.findings import Catalogue, Mistake, printable
from autograder.grading.results import TaskScore
from autograder.grading.runtime import describe_runtime
from autograder.sandbox.sandbox import Sandbox
from autograder.staff_tests.job import Outcome
from autograder.staff_tests.running import DRIVER, MAIN, files_for, run_tests
from coursekit.console import CourseError
from coursekit.files import digest, write_whole

HIDDEN_TITLE = "A hidden test"
MAX_EXAMPLE = 2000  # characters
MISTAKES = Catalogue(
    Mistake("test-failed", "This test fails: $title"),
    Mistake("hidden-test-failed", "The hidden test fails: $title", kind="staff"),
)


@dataclass(frozen=True)
class StaffTest:
    id: str  # PART.METHOD
    name: str  # MODULE.CLASS.METHOD
    title: str
    weight: float
    visibility: str  # as on Gradescope

    @property
    def part(self) -> str:
        return self.id.partition(".")[0]

    @property
    def grade_item(self) -> GradeItem:
        is_hidden = self.visibility != "visible"
        title = HIDDEN_TITLE if is_hidden else self.title
        return GradeItem(self.id, "instructor_test", self.part, title, {"": self.weight}, is_hidden=is_hidden)


def list_tests(course: Course, parts: list[Part]) -> list[StaffTest]:
    """Those that carry points. A weight can be computed, so the files are imported, beside the reference."""
    files = files_for(course, parts)
    if not files:
        return []
    reference = {name: content for part in parts for name, content in reference_files(course, part).items()}
    outcome = cached_outcome(course, parts, Sandbox(), reference, course.state / "cache", only_list=True)
    if not outcome.finished:
        lines = outcome.fault.strip().splitlines()
        raise CourseError(f"{course.root / STAFF_TESTS}: {lines[0]}: {lines[-1]}")

    part_of_module = {file.stem: part for file, part in files.items()}
    weighted = {name: entry for name, entry in outcome.tests.items() if entry.get("max_score")}

    def short_id(name: str) -> str:
        *_, module, _, method = name.split(".")
        return f"{part_of_module.get(module, parts[0].name)}.{method}"

    uses = Counter(map(short_id, weighted))
    tests = []
    for name, entry in weighted.items():
        *_, module, class_name, method = name.split(".")
        test_id = short_id(name) if uses[short_id(name)] == 1 else f"{short_id(name)}_{module}_{class_name}"
        title = method if entry["name"].startswith(f"{method} (") else entry["name"]  # its docstring, if it has one
        visibility = entry.get("visibility", "visible")
        tests.append(StaffTest(test_id, name, title, entry["max_score"], visibility))
    return tests


def cached_outcome(
    course: Course,
    parts: list[Part],
    sandbox: Sandbox,
    files: Mapping[str, bytes],
    cache: Path,
    only_list: bool = False,
) -> Outcome:
    settings: list[object] = [course.settings.limits, bool(sandbox.layers), only_list, describe_runtime(course, parts)]
    for part in parts:
        settings += [part.name, part.packages, *map(course.file, part.provided)]
    inputs = digest(code_version([MAIN, DRIVER]), course.root / STAFF_TESTS, *settings, *sorted(files.items()))
    path = cache / f"tests-{inputs}.json"
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Outcome)
    outcome = run_tests(course, parts, sandbox, files, only_list)
    if outcome.finished:
        write_whole(path, msgspec.json.encode(outcome))
    return outcome


def score_test(test: StaffTest, outcome: Outcome) -> TaskScore:
    """A test that is missing from a finished outcome was not run, since there was no work to run it on."""
    entry = outcome.tests.get(test.name, {})
    points = entry.get("score", 0 if outcome.finished else None)
    is_hidden = test.visibility == "hidden"  # feedback goes out after grading, when the other kinds are shown
    verdict = Verdict(works=bool(points))
    if entry.get("status") == "failed":
        example = printable(entry["output"].strip(), MAX_EXAMPLE)
        verdict.findings.append(
            MISTAKES.finding("hidden-test-failed" if is_hidden else "test-failed", example, title=test.title)
        )
    return TaskScore(test.id, HIDDEN_TITLE if is_hidden else test.title, points, test.weight, verdict)
