"""What next year's course takes from this one. Only what is listed is copied, so no student's work comes along."""

import os
from pathlib import Path
from typing import Any

import tomlkit

from autograder.course.course import Course
from autograder.course.layout import OWN_PARTS, STAFF_TESTS
from coursekit.decoding import decoded
from coursekit.files import files_under


def next_years_files(course: Course, folder: Path) -> dict[Path, bytes]:
    """By their paths in the new `folder`."""
    document: Any = tomlkit.parse(decoded(course.path.read_bytes()))  # this keeps the comments and the layout
    document.pop("due", None)  # with last year's date, everybody would be late
    for assignment in document.get("assignments", {}).values():
        assignment.pop("due", None)

    sources = [course.root / name for name in ("handout", "solutions", OWN_PARTS, STAFF_TESTS)]
    for part in course.parts.values():
        sources += [course.root / name for name in (*part.files, *part.provided)]
        for key, path in course.own_data(part).items():
            path = Path(os.path.normpath(path))
            if path.is_relative_to(course.root):
                sources.append(path)
                document[part.name][key] = path.relative_to(course.root).as_posix()
            elif not Path(document[part.name][key]).expanduser().is_absolute():
                document[part.name][key] = Path(os.path.relpath(path, folder.resolve())).as_posix()

    files = {Path("course.toml"): tomlkit.dumps(document).encode()}
    for source in filter(Path.exists, sources):
        for file in files_under(source):
            name = file.relative_to(course.root)
            if name.parts[0] != "solutions" or "output" not in name.parts:  # what a run of a reference has written
                files[name] = file.read_bytes()
    return files
