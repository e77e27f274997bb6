"""`autograder pack`: the zip that a student hands in."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

from autograder.checks.part import Part
from autograder.commands.check import own_pipeline
from autograder.course.bundle_files import PYTHON_VERSION_FILE
from autograder.course.course import Course
from autograder.course.imports import imported_packages
from autograder.grading.pipeline import Pipeline
from autograder.grading.tasks import NOT_BEGUN
from autograder.intake import answer_sheet
from autograder.intake.answers import Work, find_work
from autograder.intake.submission import Submission
from autograder.intake.written import Written
from autograder.sandbox.errors import refused_package
from autograder.zips import write_zip
from coursekit.console import NOT_GRADED, CourseError, warn

STUB = re.compile(rb"\s*raise NotImplementedError")


def pack(course: Course, submission: Submission, only: list[str], out: Path, chosen: Collection[str] = ()) -> None:
    """`chosen` has the paths that hold the answer, where several might."""
    parts = course.select(only)
    entries = [entry for entry in submission.entries if entry.path.name != out.name]
    pipeline = own_pipeline(course, [part.quick() for part in parts])
    work = find_work(course, pipeline.starters, entries, chosen)
    if work.doubts:
        raise CourseError(f"{next(iter(work.doubts.values()))} Keep only one.")
    files = work.all_files
    if not files:
        raise CourseError(f"{submission.name} holds none of the answer files.")

    warnings = [*work.notes, *_unfinished(parts, files), *_check_python_version(course)]
    for part in parts:
        warnings += _refused_imports(part, work.files(part.name))
    warnings += _unanswered(course, parts, work.written)
    for warning in (*warnings, *_zeros(pipeline, work)):
        warn(f"warning: {warning}")
    beside_answers = {entry for used in work.used.values() for entry in used.values()}
    for entry in work.written.entries:
        if entry not in beside_answers:
            files.setdefault(str(entry.path), entry.read())
    write_zip(out, files)
    print(f"Wrote {out}, with {', '.join(files)}")


def _unfinished(parts: list[Part], files: Mapping[str, bytes]) -> Iterator[str]:
    for part in parts:
        for name in part.files:
            if name not in files:
                yield f"{name} is missing."
                continue
            for number, line in enumerate(files[name].splitlines(), 1):
                if STUB.match(line) and not _is_skipped(part, line.decode(errors="replace")):
                    yield f"{name}, line {number}: a stub is not filled in."


def _check_python_version(course: Course) -> Iterator[str]:
    """Yield a warning if this Python is newer than the one that grades the bundle's answers."""
    path = course.root / PYTHON_VERSION_FILE
    if path.exists():
        version = path.read_text(encoding="utf-8").strip()
        if sys.version_info[:2] > tuple(map(int, version.split("."))):
            yield (
                f"grading runs Python {version}, which is older than yours. Code that uses a newer feature passes "
                f"`check` here and fails there. To be sure, delete .venv and run install.py with Python {version}."
            )


def _zeros(pipeline: Pipeline, work: Work) -> Iterator[str]:
    """The tasks that fail outright on small examples, by cause. A stub has a warning of its own."""
    by_cause = defaultdict(list)
    for starter in pipeline.starters:
        result, _ = pipeline.grade_part(starter, work)
        if result.fault:
            yield f"{starter.part.name} could not be checked. {result.fault.strip().splitlines()[-1]}"
        for task_id, verdict in result.verdicts.items():
            faults = [finding for finding in verdict.findings if finding.is_fault and finding.id not in NOT_BEGUN]
            if faults and not verdict.works:
                place = f" ({faults[0].place})" if faults[0].line else ""
                by_cause[faults[0].title + place].append(task_id)
    for cause, task_ids in by_cause.items():
        yield f"{', '.join(task_ids)} would score 0. {cause}. `autograder check --quick` says more."


def _unanswered(course: Course, parts: list[Part], written: Written) -> Iterator[str]:
    for question in course.questions_for(parts):
        if question.id not in written.answers and not written.may_hold_any_answer:
            yield f"{answer_sheet.FILE} has no answer to {question.id}."


def _is_skipped(part: Part, stub: str) -> bool:
    """A skeleton from before the task was skipped still has its id."""
    named = re.findall(rf"\b{part.name}\.\w+", stub)
    return set(named) <= set(part.skipped) if named else NOT_GRADED in stub


def _refused_imports(part: Part, files: Mapping[str, bytes]) -> Iterator[str]:
    own_names = {name.removesuffix(".py") for path in (*files, *part.provided) for name in PurePosixPath(path).parts}
    allowed = {*sys.stdlib_module_names, *own_names, *part.packages, "coursekit"}
    for name, content in files.items():
        if name.endswith(".py"):
            for package, line in imported_packages(content).items():
                if package not in allowed:
                    finding = refused_package(package, part.packages)
                    yield f"{name}, line {line}: {finding.title}. {finding.help}"
