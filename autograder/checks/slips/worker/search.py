"""Running the student's code with each small edit in turn."""

import _thread
import ast
import gc
import signal
import sys
import threading
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from types import FrameType
from typing import Any

from autograder.checks.slips.protocol import Edit
from autograder.checks.slips.worker import edits
from autograder.checks.slips.worker.compiling import Compiler
from autograder.sandbox.inside import student

SUSPECT_RANKS = 3.5  # by which an edit of a suspect line moves up
TRACE_SECONDS = 1
WATCHDOG_SECONDS = 0.01


@dataclass
class Trace:
    lines: dict[str, set[int]]  # of the student's that ran, by file
    suspects: list[tuple[str, int]] = field(default_factory=list)  # the places of an error, or of a loop's control


@cache
def tree_of(file: str) -> ast.Module:
    """With the edits that have been made for good."""
    return student.syntax_tree(file)


def mend(edit: Edit) -> None:
    tree = tree_of(edit.file)
    edits.make(edits.candidates(edit.file, tree, [edit.line])[edit.number].changes())
    student.compiled[edit.file] = student.compile_tree(edit.file, tree)


def each_edit(traced: Trace, without: Collection[Edit], most: int) -> Generator[Edit]:
    """The edits of the lines that ran, likeliest first. While the loop's body runs, a fresh load has that edit."""
    warnings.simplefilter("ignore")  # many edits earn one
    candidates = []
    for file, numbers in traced.lines.items():
        # A line that is wrongly indented may never run, so any line of a function that ran may be moved.
        for candidate in edits.candidates(file, tree_of(file), numbers | _functions_around(file, numbers)):
            if candidate.edit.line in numbers or candidate.rank == edits.MOVE_RANK:
                candidates.append(candidate)
    candidates.sort(key=lambda candidate: _rank(candidate, traced))
    compilers = {file: Compiler(file, tree_of(file)) for file in traced.lines}
    gc.freeze()  # or collecting garbage among so many objects could make a right edit look endless

    for candidate in candidates[:most]:
        file = candidate.edit.file
        try:
            student.compiled[file] = compilers[file].with_changes(candidate.changes())
        except (SyntaxError, ValueError):
            continue
        try:
            if candidate.edit not in without:
                yield candidate.edit
        finally:
            student.compiled[file] = compilers[file].unedited


def _functions_around(file: str, numbers: set[int]) -> set[int]:
    lines: set[int] = set()
    for node in ast.walk(tree_of(file)):
        if isinstance(node, ast.FunctionDef):
            body = range(node.body[0].lineno, (node.end_lineno or 0) + 1)
            if not numbers.isdisjoint(body):
                lines.update(body)
    return lines


def _rank(candidate: edits.Candidate, traced: Trace) -> float:
    is_suspect = (candidate.edit.file, candidate.edit.line) in traced.suspects
    return candidate.rank - SUSPECT_RANKS if is_suspect else candidate.rank


def trace(work: Callable[[], object], watchdog: "Watchdog", seconds: float = TRACE_SECONDS) -> Trace:
    """The work may raise an error. If it does not end, the lines are those of the loop that it is caught in."""
    hits: Counter[tuple[str, int]] = Counter()
    is_students = cache(student.is_students)

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        if not is_students(frame.f_code.co_filename):
            return None
        hits[frame.f_code.co_filename, frame.f_lineno] += 1
        return count

    found = Trace(defaultdict(set))
    least_hits = 0
    sys.settrace(count)
    try:
        with watchdog.allowing(seconds):
            work()
    except KeyboardInterrupt:
        least_hits = max(hits.values(), default=0) // 10
    except Exception as error:
        found.suspects = [(frame.file, frame.line) for frame in student.describe(error).frames[-1:]]
    finally:
        sys.settrace(None)

    for (path, line), times in hits.items():
        if times >= least_hits and student.name_of(path) in student.compiled:
            found.lines[student.name_of(path)].add(line)
    if least_hits:
        found.suspects = [(file, line) for file, lines in found.lines.items() for line in _loop_control(file, lines)]
    return found


def _loop_control(file: str, lines: set[int]) -> Iterator[int]:
    """The head of each `while` loop among these lines, and the lines that change what it tests."""
    tree = tree_of(file)
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While) and loop.lineno in lines:
            yield loop.lineno
            tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
            for node in ast.walk(tree):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in tested:
                    yield node.lineno


class Watchdog:
    """Interrupts an edit that has made a loop endless. It is a thread, since Windows has no timers."""

    def __init__(self) -> None:
        self.deadline = float("inf")
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Raises KeyboardInterrupt after so much processor time."""
        self.deadline = time.process_time() + seconds
        try:
            yield
        finally:
            self.deadline = float("inf")

    def _watch(self) -> None:
        while True:
            time.sleep(WATCHDOG_SECONDS)
            if time.process_time() > self.deadline:
                _thread.interrupt_main()

    def _interrupt(self, signal_number: int, frame: FrameType | None) -> None:
        if time.process_time() > self.deadline:  # or else the work has just ended
            raise KeyboardInterrupt
