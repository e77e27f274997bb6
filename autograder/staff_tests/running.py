"""Choosing the test files for some parts, and running them on one student's work."""

import pickle
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

import msgspec

from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.imports import imported_packages
from autograder.course.layout import STAFF_TESTS
from autograder.course.starter import load_starter
from autograder.sandbox.process import import_path
from autograder.sandbox.sandbox import Sandbox
from autograder.staff_tests.job import Job, Outcome

MAIN = "autograder.staff_tests.__main__"
DRIVER = "autograder.staff_tests.worker.driver"
BOOT = f"import sys; sys.path[:] = sys.argv[1:]; import {MAIN} as tests; tests.main()"
GRACE_SECONDS = 2  # for the tests' process to report, once it is told to stop


def files_for(course: Course, parts: list[Part]) -> dict[Path, str]:
    """Each test file that imports no other part's answer, and the part that its points count towards."""
    names = [part.name for part in parts]
    files = {}
    for file in sorted((course.root / STAFF_TESTS).rglob("test*.py")):
        tested = _parts_tested(course, file)
        if set(tested) <= set(names):
            files[file] = (tested or names)[0]
    return files


def _parts_tested(course: Course, file: Path) -> list[str]:
    imported = imported_packages(file.read_bytes())
    tested = []
    for part in course.parts.values():
        if any(PurePosixPath(answer).stem in imported for answer in part.files):
            tested.append(part.name)
    return tested


def run_tests(
    course: Course, parts: list[Part], sandbox: Sandbox, files: Mapping[str, bytes], only_list: bool = False
) -> Outcome:
    """`files` has the student's answers to all of the parts."""
    file_names = sorted({file.name for file in files_for(course, parts)})
    if not file_names:
        return Outcome(finished=True)
    all_files = dict(files)
    for part in parts:
        all_files |= load_starter(course, part).provided
    workspace = replace(
        parts[0].workspace(all_files),
        driver=DRIVER,
        answers=tuple(name for part in parts for name in part.files),
        provided=tuple(name for part in parts for name in part.provided),
        packages=tuple(dict.fromkeys(name for part in parts for name in part.packages)),
    )
    job = Job(course.root / STAFF_TESTS, file_names, workspace, course.settings.limits, sandbox, only_list)
    seconds = min(sandbox.deadline - time.monotonic(), course.settings.gradescope.timeout_seconds)
    return _in_a_process(job, seconds)


def _in_a_process(job: Job, seconds: float) -> Outcome:
    """Stand-ins replace modules for a whole process, and a test that never ends can only be stopped from outside."""
    command = [sys.executable, "-B", "-c", BOOT, *import_path()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            reply, complaint = process.communicate(pickle.dumps(job), timeout=max(seconds, 0.1))
        except subprocess.TimeoutExpired:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=GRACE_SECONDS)
            process.kill()
            reply, complaint = process.communicate()
    try:
        return msgspec.json.decode(reply, type=Outcome)
    except msgspec.DecodeError:
        last_words = complaint.decode(errors="replace")[-2000:]
        return Outcome(finished=False, fault=f"The course's own tests did not finish. {last_words}".strip())
