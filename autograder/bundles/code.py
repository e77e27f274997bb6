"""A bundle as a small Python project: only the modules and the packages that its parts need."""

from collections.abc import Iterable

import tomli_w

from autograder import __version__
from autograder.bundles.requirements import build_requirement_files, read_project_table
from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.imports import needed_files, part_modules
from autograder.course.layout import PACKAGE, PYPROJECT
from autograder.course.starter import Starter

STAFF_COMMANDS = "autograder.commands.staff"
NO_TESTS_IN = [".*", "autograder", "coursekit", "data", "output", "skeletons", "venv"]


def modules(entry_points: Iterable[str], starters: Iterable[Starter]) -> dict[str, bytes]:
    """The files of the entry points and the parts, and of all that they import. A module's page has its name."""
    roots = set(entry_points)
    for starter in starters:
        roots |= part_modules(starter)
    paths = needed_files(roots, leave_out=lambda module: module.startswith(STAFF_COMMANDS))
    paths += [page for path in paths if (page := path.with_suffix(".html")).exists()]
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


def packaging(course: Course, parts: list[Part], for_students: bool) -> dict[str, bytes]:
    """Return the files that install.py reads: the bundle's pyproject.toml and its requirement files."""
    files = build_requirement_files(course, parts, "student" if for_students else "gradescope")
    source_project = read_project_table()
    project = {
        "name": f"{source_project['name']}-bundle",
        "version": __version__,
        "requires-python": source_project["requires-python"],
        "classifiers": source_project["classifiers"],
        "dependencies": files["requirements.txt"].decode().splitlines(),
        "scripts": source_project["scripts"] if for_students else {},
    }
    pyproject = {
        "build-system": {"requires": ["hatchling"], "build-backend": "hatchling.build"},
        "project": project,
        "tool": {
            "hatch": {"build": {"targets": {"wheel": {"packages": ["autograder", "coursekit"]}}}},
            "pytest": {"ini_options": {"pythonpath": ["."], "norecursedirs": NO_TESTS_IN}},
        },
    }
    return files | {PYPROJECT: tomli_w.dumps(pyproject).encode()}
