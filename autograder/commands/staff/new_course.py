"""`autograder init` and `autograder demo`: commands that start from the package's own course."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from autograder.commands.context import staff_course
from autograder.commands.options import GradeOptions
from autograder.commands.staff.grade import grade
from autograder.course.course import Course
from autograder.course.discovery import register_course
from autograder.course.layout import EXTRA_PARTS, TEMPLATE, editable_files, files_in
from autograder.course.migrations import FORMAT
from autograder.course.next_year import next_years_files
from autograder.course.toml_files import read_toml
from coursekit.console import CourseError
from coursekit.decoding import decoded
from coursekit.files import write_whole


def init(folder: Path, extra: str, earlier: Path | None) -> None:
    is_course = (folder / "course.toml").exists()
    extra_files = _extra_part(extra) if extra else {}
    if earlier:
        _write_new(folder, next_years_files(staff_course(earlier), folder))
        print(f"Copied the course to {folder}, without its secret, its results or its due dates.")
        print("Set `due` in course.toml there. Held-out data and hidden tests will be drawn afresh.")
    elif not (is_course and extra):
        _write_new(folder, {name: (TEMPLATE / name).read_bytes() for name in editable_files(TEMPLATE)})
        print(f"Wrote a course to {folder}. Edit course.toml there, and run `autograder` from that folder.")
        print("It holds the answers, so keep it private. Students get the zip that `autograder release` builds.")
    if extra:
        _add_part(folder, extra, extra_files)
    register_course(folder)


def _write_new(folder: Path, files: Mapping[Path, bytes]) -> None:
    for name in files:
        if (folder / name).exists():
            raise CourseError(f"{folder / name} exists already. Name a new folder.")
    for name, content in files.items():
        write_whole(folder / name, content)


def _extra_part(name: str) -> dict[Path, bytes]:
    known = sorted(folder.name for folder in (TEMPLATE / EXTRA_PARTS).iterdir() if folder.is_dir())
    if name not in known:
        raise CourseError(f"--with: there is no part named {name!r} to add. There is {', '.join(known)}.")
    root = TEMPLATE / EXTRA_PARTS / name
    return {file: (root / file).read_bytes() for file in files_in(root, [root])}


def _add_part(folder: Path, name: str, files: dict[Path, bytes]) -> None:
    """Its course.toml has only its own table, which goes at the end of the course's."""
    settings = folder / "course.toml"
    if name in read_toml(settings):
        raise CourseError(f"{settings} has [{name}] already.")
    table = files.pop(Path("course.toml")).decode()
    _write_new(folder, files)
    write_whole(settings, f"{decoded(settings.read_bytes()).rstrip()}\n\n{table}")
    print(f"Added the part {name}. Its points are under [{name}] in course.toml.")


def demo(out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_whole(Path(folder, "course.toml"), f'format = {FORMAT}\ntitle = "Example class"\nsynthetic = true\n')
        write_whole(Path(folder, ".course", "secret"), "demo")  # so that the demo is the same everywhere
        course = Course(Path(folder))
        first_part = next(iter(course.parts))  # the examples answer this one
        grade(course, TEMPLATE / "examples", GradeOptions(out=out, only=first_part, unconfined=True))
