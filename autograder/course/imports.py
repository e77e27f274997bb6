"""Which of our own modules some code needs. This decides what a bundle carries, and when a cache is out of date."""

import ast
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from autograder.checks.part import Part
from autograder.course.layout import OWN_PARTS, PACKAGE
from autograder.course.starter import Starter
from coursekit.files import digest

# Every command reads dozens of modules this way, and parsing them would take twenty times as long.
FROM_IMPORT = re.compile(r"^[ \t]*from ((?:autograder|coursekit)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
PLAIN_IMPORT = re.compile(r"^[ \t]*import ((?:autograder|coursekit)[\w.]*)", re.MULTILINE)
WORKER_MAIN = "autograder.sandbox.inside.serve"
# Grading never runs a main() or draws a picture or a page, so no verdict depends on provided modules of these names.
NEVER_GRADED = ("command", "commands", "plots", "report")


def imports_in(source: str) -> set[str]:
    """The modules of ours that the source imports, anywhere in it."""
    names = set(PLAIN_IMPORT.findall(source))
    for module, imported in FROM_IMPORT.findall(source):
        names.add(module)
        names.update(f"{module}.{name}" for name in re.findall(r"\w+", imported))  # some of these are modules too
    return set(filter(_path_of, names))


def imported_packages(source: bytes) -> dict[str, int]:
    """The top package of each absolute import in anybody's code, and a line that has it."""
    found: dict[str, int] = {}
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    found.setdefault(alias.name.partition(".")[0], node.lineno)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found.setdefault(node.module.partition(".")[0], node.lineno)
    return found


def part_modules(starter: Starter) -> set[str]:
    """Where a part's code begins: its checks, its worker, and what the students' own files import."""
    modules = {f"autograder.parts.{starter.part.name}.checks", starter.part.driver, WORKER_MAIN}
    for source in own_checks(starter.part).values():
        modules |= imports_in(source.decode(errors="replace"))
    for skeleton in starter.skeletons.values():
        modules |= imports_in(skeleton)
    for name, content in starter.provided.items():
        if name.endswith(".py"):
            modules |= imports_in(content.decode(errors="replace"))
    return modules


def own_checks(part: Part) -> dict[str, bytes]:
    """The code of a part that lives in the course's folder, by its path there."""
    files = sorted(part.folder.glob("*.py")) if part.folder else []
    return {f"{OWN_PARTS}/{part.name}/{file.name}": file.read_bytes() for file in files}


def needed_files(modules: Iterable[str], leave_out: Callable[[str], bool]) -> list[Path]:
    """The files of these modules and of all that they import. A module that is left out is not looked into."""
    found: dict[str, Path] = {}
    unvisited = list(modules)
    while unvisited:
        module = unvisited.pop()
        path = _path_of(module)
        if path and module not in found and not leave_out(module):
            found[module] = path
            unvisited.append(module.rpartition(".")[0])  # its package
            unvisited += _imports_of(path)
    return sorted(found.values())


def code_version(modules: Iterable[str]) -> str:
    """A hash of all the code that grading can run, starting from these modules."""
    return digest(*needed_files(modules, leave_out=_is_never_graded))


def _is_never_graded(module: str) -> bool:
    return module.startswith("coursekit.") and module.rpartition(".")[2] in NEVER_GRADED


@cache
def _path_of(module: str) -> Path | None:
    if not module.islower():  # a class or a constant; on Windows and macOS, `Part` would find part.py
        return None
    stem = PACKAGE.parent.joinpath(*module.split("."))
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            return path
    return None


@cache
def _imports_of(path: Path) -> set[str]:
    return imports_in(path.read_text(encoding="utf-8"))
