"""`autograder upgrade`: write a course's folder in the present format, with the same prices and the same TA model."""

from collections.abc import Iterator, MutableMapping
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit

from autograder.course.course import Course
from autograder.course.earlier_pages import unedited_earlier_pages
from autograder.course.layout import TEMPLATE
from autograder.course.migrations import FORMAT
from autograder.course.toml_files import merged, read_toml
from coursekit.console import CourseError
from coursekit.decoding import decoded
from coursekit.files import replacing, write_whole


def upgrade(course: Course) -> None:
    pages = unedited_earlier_pages(course)
    if course.migration:
        _upgrade_settings(course)
    for page in pages:
        copy = _free_name(course.root / "earlier-handout" / page.name)
        write_whole(copy, page.read_bytes())
        write_whole(page, (TEMPLATE / "handout" / page.name).read_bytes())
        print(f"Renewed handout/{page.name}, which you had not edited. The earlier page is in {copy.parent.name}/.")
    if not course.migration and not pages:
        print(f"{course.path} is of format {FORMAT} already. Nothing was changed.")


def _upgrade_settings(course: Course) -> None:
    original = course.path.read_bytes()
    document = tomlkit.parse(decoded(original))  # this keeps the comments and the layout
    _add(document, course.migration)

    copy = _free_name(course.path.with_name(f"course.format-{course.format}.toml"))
    with replacing(course.path) as draft:
        draft.write_bytes(tomlkit.dumps(document).encode())
        if read_toml(draft) != merged(read_toml(course.path), course.migration):
            lines = ", ".join(_as_lines(course.migration))
            raise CourseError(f"{course.path} cannot be rewritten safely, and is unchanged. Set these in it: {lines}")
        write_whole(copy, original)

    print(f"Upgraded {course.path} to format {FORMAT}. The earlier file is {copy.name}.")
    print("These keys keep the course as it was. Delete one to take the new default:")
    for line in _as_lines(course.migration):
        if not line.startswith("format"):
            print(f"  {line}")
    print("The labs' new tasks and questions also need their new files. CHANGELOG.md says which to copy.")


def _add(table: MutableMapping[str, Any], keys: dict[str, Any]) -> None:
    for key, value in keys.items():
        if isinstance(value, dict) and key in table:
            _add(table[key], value)
        elif isinstance(value, dict):
            # An inline table cannot be added to later. Within another table, one with a header would take in its keys.
            new_table = tomlkit.table() if isinstance(table, tomlkit.TOMLDocument) else tomlkit.inline_table()
            _add(new_table, value)
            table[key] = new_table
        else:
            table[key] = value


def _as_lines(keys: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, dict):
            yield from _as_lines(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key} = {tomlkit.item(value).as_string()}"


def _free_name(path: Path) -> Path:
    names = (path.with_suffix(f".{number}{path.suffix}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())
