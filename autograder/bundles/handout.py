"""The handout: Typst pages from handout/, filled in from course.toml."""

import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import typst

from autograder.bundles.requirements import get_grading_python_version, get_minimum_python_version
from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.earlier_pages import unedited_earlier_pages
from autograder.course.grade_items import list_grade_items
from autograder.course.layout import TEMPLATE
from autograder.staff_tests.scores import list_tests
from coursekit.console import CourseError
from coursekit.decoding import decoded


def build_handout(course: Course, parts: list[Part]) -> bytes:
    # The facts are passed as data, so that nothing an instructor wrote is read as markup.
    inputs = {"course": json.dumps(_facts(course, parts))}
    with tempfile.TemporaryDirectory() as folder:
        for source in (TEMPLATE / "handout", course.file("handout")):
            shutil.copytree(source, folder, dirs_exist_ok=True)
        for page in unedited_earlier_pages(course):
            shutil.copyfile(TEMPLATE / "handout" / page.name, Path(folder, page.name))
        for part in parts:
            _leave_out_skipped(Path(folder, f"{part.name}.typ"), part)
        if course.questions_for(parts):
            _add_questions(Path(folder, "main.typ"))
        try:
            return typst.compile(str(Path(folder, "main.typ")), sys_inputs=inputs, ignore_system_fonts=True)
        except typst.TypstError as error:
            places = [line.strip(" ┌─") for line in error.diagnostic.splitlines() if ".typ:" in line]
            place = Path(places[0]).name if places else ""
            raise CourseError(f"the handout does not build: {error.message} ({place})") from error


def _add_questions(page: Path) -> None:
    """They go at the end, even of a main page that the course has rewritten, unless that gives them a place."""
    source = decoded(page.read_bytes())
    if "questions.typ" not in source:
        page.write_bytes(f'{source}\n#include "questions.typ"\n'.encode())


def _leave_out_skipped(page: Path, part: Part) -> None:
    """A task's section runs from its heading to the next heading."""
    if not page.exists():
        raise CourseError(f"the handout has no page for {part.name}. Write handout/{page.name}.")
    source = decoded(page.read_bytes())
    for task_id in part.skipped:
        section = rf'^#task\("{re.escape(task_id)}"\).*?(?=^#task\(|^==? |\Z)'
        # Its lines stay, empty, so that an error further down has the right number.
        source = re.sub(section, lambda found: "\n" * found[0].count("\n"), source, flags=re.MULTILINE | re.DOTALL)
    page.write_bytes(source.encode())


def _facts(course: Course, parts: list[Part]) -> dict[str, Any]:
    facts = msgspec.to_builtins(course.settings)
    due = course.settings.due
    if due:
        due = due.astimezone(course.time_zone or due.tzinfo)
        facts["due"] = f"{due:%A} {due.day} {due:%B %Y, %H:%M} ({due.tzname()})"
    facts["python"] = {"minimum": get_minimum_python_version(), "grading": get_grading_python_version()}
    facts["thresholds"] = course.thresholds
    facts["options"] = msgspec.to_builtins(course.options)
    facts["credits"] = {name: settings.credit for name, settings in course.part_settings.items()}
    facts["parts"] = []
    facts["tasks"] = {}
    items = list_grade_items(course, parts, (test.grade_item for test in list_tests(course, parts)))
    questions = course.questions_for(parts)
    facts["questions"] = {question.id: question.prompt for question in questions}
    first_required = next(part.name for part in parts if part.name not in course.bonus_parts(parts))
    for part in parts:
        tasks = {
            item.id: {"title": item.title, "points": item.points, "hidden": item.is_hidden}
            for item in items
            if (item.part or first_required) == part.name
        }
        settings = course.part_settings[part.name]
        facts["tasks"] |= tasks
        facts["parts"].append(
            {
                "name": part.name,
                "title": part.title,
                "files": part.files,
                "tasks": list(tasks),
                "bonus": part.name in course.bonus_parts(parts),
                "packages": [package.name for package in settings.packages],
            }
        )
    return facts
