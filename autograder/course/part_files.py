"""Finding each part's checks, in the package or in the course's folder."""

import importlib
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from types import ModuleType

from autograder.checks.part import Part
from autograder.course.layout import OWN_PARTS, PACKAGE
from autograder.course.settings import Settings
from coursekit.console import CourseError
from coursekit.files import digest

NAME = re.compile(r"[a-z][a-z0-9_]*")
RESERVED = (*Settings.__struct_fields__, "assignments", "questions")


def find_parts(root: Path) -> dict[str, Path | None]:
    """Every part's name. The course's own have their folders."""
    found: dict[str, Path | None] = {module.name: None for module in pkgutil.iter_modules([str(PACKAGE / "parts")])}
    for checks in sorted(root.glob(f"{OWN_PARTS}/*/checks.py")):
        name = checks.parent.name
        if name in found or name in RESERVED:
            raise CourseError(f"{checks.parent}: the name {name} is taken. Give the part another.")
        if not NAME.fullmatch(name):
            raise CourseError(f"{checks.parent}: a part's name has only lower-case letters, digits and _.")
        found[name] = checks.parent
    return found


def load_part(name: str, folder: Path | None) -> Part:
    if folder is None:
        return importlib.import_module(f"autograder.parts.{name}.checks").part
    part = getattr(import_from(folder, "checks"), "part", None)
    where = folder / "checks.py"
    if not isinstance(part, Part) or part.name != name:
        raise CourseError(f"{where} must define `part`, with the name {name!r}.")
    if not part.files or any(len(PurePosixPath(file).parts) < 2 for file in part.files):
        raise CourseError(f"{where}: each answer file needs a folder, as in {name}/answer.py.")
    if not part.tasks or any(not task.id.startswith(f"{name}.") for task in part.tasks):
        raise CourseError(f"{where}: the part needs tasks, each with an id such as {name}.first.")
    return part


def import_from(folder: Path, module: str) -> ModuleType:
    """Import a file as a module of a package of its own, so that it can import the files beside it."""
    if not (folder / f"{module}.py").is_file():
        raise CourseError(f"{folder / module}.py does not exist.")
    package = ModuleType(f"course_code_{digest(str(folder))}")
    package.__path__ = [str(folder)]
    sys.modules.setdefault(package.__name__, package)
    with naming_the_line(folder):
        return importlib.import_module(f"{package.__name__}.{module}")


@contextmanager
def naming_the_line(folder: Path) -> Iterator[None]:
    """An error in the code that staff keep in this folder becomes one line, with its place."""
    try:
        yield
    except (CourseError, OSError):
        raise
    except SyntaxError as error:
        raise CourseError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent == folder]
        if not frames:
            raise
        place = f"{frames[-1].filename}, line {frames[-1].lineno}"
        raise CourseError(f"{place}: {type(error).__name__}: {error}") from error
