"""A course's assignments. Each is the course with its own title, dates and parts."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from autograder.course.settings import Assignment
from autograder.course.toml_files import convert
from coursekit.console import CourseError


def read_assignments(written: object, part_names: Collection[str], path: Path) -> dict[str, Assignment]:
    tables: dict[str, Any] = convert(written, dict[str, Any], path, "assignments")
    assignments: dict[str, Assignment] = {}
    for name, table in tables.items():
        where = f"assignments.{name}"
        assignment: Assignment = convert(table, Assignment, path, where)
        for part in assignment.parts:
            if part not in part_names:
                raise CourseError(f"{path}: {where}.parts: no part {part!r}. The parts are {', '.join(part_names)}.")
        if any(assignment.title == other.title for other in assignments.values()):
            raise CourseError(f"{path}: {where}.title: another has this title, and it names the gradebook's column.")
        assignments[name] = assignment
    return assignments


def choose_assignment(assignments: dict[str, Assignment], named: str, parts: Collection[str], title: str = "") -> str:
    """The one that is named, or else the only one with this title, or else the only one that has all these parts."""
    listed = ", ".join(assignments)
    if named and named not in assignments:
        known = f"The assignments are {listed}." if listed else "course.toml has no [assignments]."
        raise CourseError(f"there is no assignment named {named!r}. {known}")
    if named or not assignments:
        return named
    with_title = [name for name, own in assignments.items() if own.title == title]
    with_parts = [name for name, own in assignments.items() if set(parts) <= set(own.parts)]
    candidates = with_title or with_parts
    if len(candidates) != 1:
        raise CourseError(f"say which assignment you mean, with --assignment. The assignments are {listed}.")
    return candidates[0]
