"""Making a skeleton from a solution, by removing its marked regions.

# BEGIN SOLUTION task.id        becomes a stub that names the task
# BEGIN SOLUTION                is removed with no trace
# STUB: text                    inside a region, stays as `text`
# END SOLUTION
"""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.checks.part import Part
from autograder.course.course import Course
from coursekit.console import NOT_GRADED, CourseError
from coursekit.files import same_text

BEGIN = re.compile(r"(?P<indent>\s*)# BEGIN SOLUTION(?P<tasks>(?: +[\w.]+,?)*)\s*")
END = "# END SOLUTION"
STUB = re.compile(r"(?P<indent>\s*)# STUB:(?: (?P<text>.*))?")
ANY_MARKER = re.compile(r"#\s*((BEGIN|END)[\s_]*SOLUTION|STUB:)", re.IGNORECASE)
DEFINITION = re.compile(r"\s*def (\w+)")
MAX_UNFILLED_BYTES = 100_000


@dataclass(frozen=True)
class Solution:
    """An answer file, in its two halves."""

    skeleton: str
    removed: str


def read_solution(course: Course, part: Part, name: str) -> Solution:
    source = course.file(f"solutions/{name}").read_text(encoding="utf-8-sig")
    solution = split(source, f"solutions/{name}", part.all_task_ids)
    return Solution(marked_as_skipped(solution.skeleton, part.skipped), solution.removed)


def marked_as_skipped(skeleton: str, task_ids: Iterable[str]) -> str:
    """The stubs stay, since provided code may refer to them, but they no longer name a task."""
    for task_id in task_ids:
        skeleton = re.sub(rf"\b{re.escape(task_id)}\b(?![(.]\w|\()", NOT_GRADED, skeleton)
    return skeleton


def is_unfilled(answer: bytes, skeleton: str) -> bool:
    """Whether no function has been written, so that it may be the skeleton of another release, or in a notebook."""
    if same_text(answer, skeleton):
        return True
    if b"raise NotImplementedError" not in answer or len(answer) > MAX_UNFILLED_BYTES:
        return False
    try:
        return _functions(answer) <= _functions(skeleton.encode())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _functions(source: bytes) -> set[tuple[str, ...]]:
    """Each one's name and statements, without its docstring and its stub. Grading never runs `main`."""
    functions = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and node.name != "main":
            body = node.body[1:] if ast.get_docstring(node) else node.body
            functions.add((node.name, *(ast.dump(own) for own in body if not isinstance(own, ast.Raise))))
    return functions


def split(source: str, name: str, task_ids: list[str]) -> Solution:
    kept = []
    removed = []
    function = ""  # the latest one that the skeleton defines
    region = None  # the marker that began the region that is open
    for number, line in enumerate(source.splitlines(), 1):
        begin = BEGIN.fullmatch(line)
        stub = STUB.fullmatch(line)
        if begin and not region:
            region = begin
            for task in _tasks(region):
                if task not in task_ids:
                    raise CourseError(f"{name}, line {number}: there is no task {task}.")
        elif region and line.strip() == END:
            tasks = ", ".join(_tasks(region))
            if tasks:
                kept.append(f'{region["indent"]}raise NotImplementedError("write {function} ({tasks})")')
            region = None
        elif region and stub:
            kept.append((stub["indent"] + (stub["text"] or "")).rstrip())
        elif ANY_MARKER.search(line):
            raise CourseError(f"{name}, line {number}: this marker is misspelt or out of place.")
        elif region:
            removed.append(line)
        else:
            kept.append(line)
            definition = DEFINITION.match(line)
            if definition:
                function = definition[1]
    if region:
        raise CourseError(f"{name}: a solution region is never ended.")

    skeleton = _close_gaps("\n".join(kept))
    try:
        ast.parse(skeleton)
    except SyntaxError as error:
        raise CourseError(f"{name}: its skeleton would not be valid Python ({error.msg}).") from error
    return Solution(skeleton, "\n".join(removed))


def _tasks(marker: re.Match[str]) -> list[str]:
    return marker["tasks"].replace(",", " ").split()


def _close_gaps(code: str) -> str:
    """At most two empty lines in a row, and one before an indented line."""
    code = re.sub(r"\n{4,}", "\n\n\n", code).strip("\n") + "\n"
    return re.sub(r"\n{3}(?= )", "\n\n", code)
