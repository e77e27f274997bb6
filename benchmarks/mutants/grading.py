"""Grading one file of a mutant, on the tasks that it is for."""

import signal
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import tomli_w

from autograder.course.course import Course
from autograder.course.migrations import FORMAT
from autograder.findings import Finding
from autograder.grading.pipeline import Pipeline
from autograder.intake.submission import read_submission
from autograder.sandbox import process
from autograder.sandbox.sandbox import Sandbox
from coursekit.files import write_whole

ROOT = Path(__file__).resolve().parents[2]
ORACLE_SECONDS = 15
CALL_SECONDS = 4  # less than a course's, since some mutants never end


class Kind(NamedTuple):
    file: str
    tasks: tuple[str, ...]


def write_course(folder: Path, synthetic: bool) -> None:
    settings = {"format": FORMAT, "synthetic": synthetic, "limits": {"call_seconds": CALL_SECONDS}}
    write_whole(folder / "course.toml", tomli_w.dumps(settings))
    write_whole(folder / ".course/secret", "mutants")


@cache
def pipeline(course: Path, kind: Kind) -> Pipeline:
    own = Course(course)
    part = own.parts[kind.tasks[0].partition(".")[0]]
    if part.requires:  # forked workers spare each mutant the import of PyTorch
        sys.path.append(str(ROOT / "tests"))
        vars(process)["launch"] = import_module("support.forked_workers").ForkedProcess
    whole = Pipeline(own, [part], Sandbox())
    narrowed = replace(part, tasks=[task for task in part.tasks if task.id in kind.tasks])
    whole.parts = [narrowed]
    whole.starters = [replace(starter, part=narrowed) for starter in whole.starters]
    return whole


def grade(course: Path, kind: Kind, source: str) -> tuple[bool, list[Finding], float]:
    """Whether it has full points, its faults, and the seconds that this took."""
    with tempfile.TemporaryDirectory() as folder:
        write_whole(Path(folder, kind.file), source)
        start = time.perf_counter()
        result = pipeline(course, kind).grade(read_submission(Path(folder))).result
        seconds = time.perf_counter() - start
    assert result.total is not None, result.parts
    tasks = [task for task in result.tasks if task.id in kind.tasks]
    faults = [finding for task in tasks for finding in task.verdict.findings if finding.is_fault]
    return all(task.points == task.max_points for task in tasks), faults, seconds


def ask_oracle(is_right: Callable[[], bool]) -> bool:
    """A mutant that fails there, or never ends, is wrong."""
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, ORACLE_SECONDS)
    try:
        return is_right()
    except (Exception, KeyboardInterrupt):
        return False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
