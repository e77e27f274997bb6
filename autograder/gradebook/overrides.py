"""Staff decisions: one plain file that grading reads and never rewrites."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from autograder.checks.part import Part
from autograder.checks.verdict import WRITEUP_GOAL
from autograder.course.course import Course
from autograder.course.dates import localize_due_dates
from autograder.course.grade_items import GradeItem, list_grade_items
from autograder.course.questions import PREFIX
from autograder.course.toml_files import Amount, Moment, Table, convert, read_toml
from autograder.gradebook.review_items import RULES, Response
from coursekit.console import CourseError
from coursekit.files import digest

Days = Annotated[int, Meta(ge=0, le=1_000_000)]
NEED_A_REASON = ("points", "total", "adjust", "competition", "excused", "remove")


class GradeOverride(Table, frozen=True):
    reason: str = ""
    comment: str = ""
    points: dict[str, Any] = msgspec.field(default_factory=dict)
    writeup: Amount | None = None
    adjust: Annotated[float, Meta(ge=-1e6, le=1e6)] = 0
    total: Amount | None = None
    excused: bool = False
    competition: bool | None = None  # true lets in a result that the grader found implausible
    due: Moment | None = None
    extension_days: Annotated[float, Meta(ge=0, le=1000)] = 0
    days_late: Days | None = None
    free_late_days: Days | None = None
    files: list[str] = msgspec.field(default_factory=list)
    students: list[str] = msgspec.field(default_factory=list)
    remove: bool = False

    @property
    def given(self) -> dict[str, Any]:
        """The keys that staff set."""
        return {key: value for key, value in msgspec.structs.asdict(self).items() if value != getattr(UNDECIDED, key)}


UNDECIDED = GradeOverride()


@dataclass(eq=False)
class Overrides:
    path: Path
    by_key: dict[str, GradeOverride] = field(default_factory=dict)  # a key names a submission or a person
    without_parts: list[str] = field(default_factory=list)
    responses: dict[str, Response] = field(default_factory=dict)  # by the id of an open question or a notice
    content_hash: str = ""

    @cached_property
    def confirmed_ids(self) -> set[str]:
        return {item_id for item_id, response in self.responses.items() if response == "confirm"}

    def error(self, message: str) -> CourseError:
        return CourseError(f"{self.path}: {message}")


def make_template(part: Part) -> str:
    """A file with no decisions, and an example of each kind."""
    file_name = part.files[0].rpartition("/")[2]
    examples = {
        f'points = {{ "{part.tasks[0].id}" = 3 }}': "in place of the grader's points for a task",
        "writeup = 3": "marks for the student's written description",
        "adjust = -5": "added to the total",
        "total = 80": "in place of the whole total",
        "excused = true": "no grade is due",
        "competition = false": "leave out of the competition; true lets in a result that was held",
        "due = 2027-02-17T23:59:00-05:00": "an extension to this time",
        "extension_days = 2": "or by so many days",
        "days_late = 1": "before any extension, where the download does not say or is wrong",
        "free_late_days = 2": "late days that cost nothing",
        f'files = ["final/{file_name}"]': "the answer, where there are several",
        'students = ["ann@example.edu"]': "whose submission it is; several, for joint work",
        "remove = true": "take the submission out of the gradebook",
    }
    lines = [
        "# Staff decisions. Grading reads this file and never changes it. Run `autograder grade` again to apply it.",
        "# `autograder mark` makes the same decisions in a browser.",
        "format = 1",
        "",
        '# confirm = ["stale-override:3f9c2a71b0"]  # answers open questions and notices, by their ids in report.html',
        "",
        '# ["a submission in grades.csv, or a student\'s id, address or name"]',
        f'# reason = "Needed for {", ".join(NEED_A_REASON)}. Students do not see it."',
        '# comment = "Shown on the student\'s feedback page."',
    ]
    width = max(map(len, examples))
    lines += [f"# {example:{width}}  # {meaning}" for example, meaning in examples.items()]
    return "\n".join(lines) + "\n"


def read_overrides(path: Path, course: Course, instructor_tests: Iterable[GradeItem]) -> Overrides:
    """Read the decisions file at `path`, and check it against `course` and its `instructor_tests`."""
    content = path.read_bytes()
    table = localize_due_dates(read_toml(path), course.time_zone)
    convert(table.pop("format", 1), Literal[1], path, "format")
    overrides = Overrides(path, content_hash=digest(content))
    overrides.without_parts = convert(table.pop("without_parts", []), list[str], path, "without_parts")
    for name in overrides.without_parts:
        if name not in course.parts:
            raise overrides.error(f"without_parts: there is no part named {name!r}.")
    items = {item.id: item for item in list_grade_items(course, list(course.parts.values()), instructor_tests)}
    _take_responses(table, overrides)
    for key, entry in table.items():
        if isinstance(entry, dict):
            _take_responses(entry, overrides)
            if isinstance(entry.get("points"), dict):
                entry["points"] = _by_task_id(entry["points"])
        overrides.by_key[key] = convert(entry, GradeOverride, path, key)
        _check(overrides.by_key[key], course, items, path, key)
    return overrides


def _take_responses(table: dict[str, Any], overrides: Overrides) -> None:
    """Move `confirm` and `decline` out of `table`. An id says what it is about, so they may stand in any table."""
    for response in get_args(Response):
        if response in table and not isinstance(table[response], dict):
            value = table.pop(response)
            item_ids: list[str] = convert(
                [value] if isinstance(value, str) else value, list[str], overrides.path, response
            )
            for item_id in item_ids:
                code, _, content_hash = item_id.partition(":")
                if code not in RULES or not content_hash:
                    raise overrides.error(f"{response}: {item_id!r} is not an id from report.html, as in CODE:HASH.")
                if response not in RULES[code].responses and (code, response) != ("conflict", "confirm"):
                    raise overrides.error(f"{response}: that does not answer {item_id}. report.html says what does.")
                if overrides.responses.setdefault(item_id, response) != response:
                    raise overrides.error(f"{item_id} is in both `confirm` and `decline`.")


def _by_task_id(points: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted PART.TASK as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in points.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{task}": amount for task, amount in value.items()}
        else:
            flat[key] = value
    return flat


def _check(override: GradeOverride, course: Course, items: Mapping[str, GradeItem], path: Path, key: str) -> None:
    for name, value in override.given.items():
        is_plain_entry = name == "competition" and value
        if name in NEED_A_REASON and not is_plain_entry and not override.reason.strip():
            raise CourseError(f"{path}: {key}: `{name}` needs a `reason`.")
    for item_id, points in override.points.items():
        is_switched_off = item_id not in items and item_id.removeprefix(PREFIX) in course.question_tables
        if is_switched_off or any(item_id in part.skipped for part in course.parts.values()):
            continue  # it applies again if the item comes back
        if item_id not in items:
            raise CourseError(f"{path}: {key}.points: there is no task {item_id!r}.")
        convert(points, Annotated[float, Meta(ge=0, le=items[item_id].max_points)], path, f"{key}.points.{item_id}")
    max_writeup = max(item.points.get(WRITEUP_GOAL, 0) for item in items.values())
    if max_writeup:  # or else its task is skipped
        convert(override.writeup or 0, Annotated[float, Meta(le=max_writeup)], path, f"{key}.writeup")
