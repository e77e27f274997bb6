"""The form with a student's decisions: what it shows, and the changes that it makes."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any, Literal

from flask import request

from autograder.gradebook.gradebook import Row
from autograder.gradebook.inputs import MAX_EXTRA_CREDIT
from autograder.gradebook.marks.log import Change, Register, make_change
from autograder.gradebook.override_content import hash_override_content
from autograder.gradebook.overrides import NEED_A_REASON
from autograder.gradebook.roster.members import Member
from autograder.pages.marking.forms import is_edited, seen, typed_number, typed_text
from autograder.pages.marking.site import site
from autograder.pages.review_text import OVERRIDE_LABELS
from coursekit.console import CourseError

Control = Literal["number", "whole number", "moment", "choice", "files", "text"]
MAX_DAYS = 1000
CHOICES = {
    "excused": {"": "No", "yes": "Yes"},
    "competition": {"": "As the grader finds", "yes": "Let in", "no": "Leave out"},
}


@dataclass
class Field:
    register: Register
    title: str
    control: Control
    least: float = 0
    most: float = 0

    @property
    def name(self) -> str:
        return f"{self.register.key.kind}:{self.register.key.name}"

    @property
    def choices(self) -> dict[str, str]:
        return CHOICES[self.register.key.name]

    @property
    def shown(self) -> str:
        if self.control == "text":
            return " ".join(self.register.values)
        value = self.register.value
        if value is None:
            return ""
        if self.control == "moment":
            return f"{value.astimezone(_zone()):%Y-%m-%dT%H:%M}"
        if self.control == "choice":
            return "yes" if value else "no"
        return "\n".join(sorted(value)) if self.control == "files" else f"{value:g}"

    @property
    def is_edited(self) -> bool:
        if self.control == "files" and f"was:{self.name}" in request.form:
            return sorted(request.form.getlist(self.name)) != typed_text(f"was:{self.name}").splitlines()
        return is_edited(self.name)

    def typed(self) -> Any:
        """None if it is empty."""
        text = typed_text(self.name)
        if not text:
            return None
        if self.control == "text":
            return text
        if self.control == "files":
            return sorted(request.form.getlist(self.name))
        if self.control == "choice":
            return text == "yes"
        if self.control == "moment":
            return _moment(text)
        number = typed_number(self.name, self.title, self.least, self.most) or 0
        if self.control == "whole number" and number != int(number):
            raise CourseError(f"{self.title} must be a whole number.")
        return int(number) if self.control == "whole number" else number


class DecisionForm:
    def __init__(self, row: Row, members: list[Member]) -> None:
        gradebook = site().gradebook
        self.row = row
        self.members = members
        self.upload_ids = " ".join(index.upload.id for index in row.work.indexes_with_writing)
        self.zone = gradebook.course.settings.timezone or datetime.now(_zone()).tzname()
        most = MAX_EXTRA_CREDIT * gradebook.policy.max_course_points

        def field(key: str, control: Control, least: float = 0, most: float = 0) -> Field:
            register = _for_all([member.overrides.get_register(gradebook.marks, key) for member in members])
            return Field(register, OVERRIDE_LABELS[key], control, least, most)

        self.points = []
        for task in row.result.tasks:
            register = _for_all([member.overrides.get_points_register(gradebook.marks, task.id) for member in members])
            self.points.append(Field(register, f"{task.id}, of {task.max_points:g}", "number", 0, task.max_points))
        if members[0].from_toml.writeup is not None:  # so that it can be cleared, and the rubric used
            self.points.append(field("writeup", "number", 0, members[0].from_toml.writeup))
        self.total = [
            field("adjust", "number", -most, most),
            field("total", "number", 0, most),
            field("excused", "choice"),
            field("competition", "choice"),
        ]
        self.lateness = [
            field("due", "moment"),
            field("extension_days", "number", 0, MAX_DAYS),
            field("days_late", "whole number", 0, MAX_DAYS),
            field("free_late_days", "whole number", 0, MAX_DAYS),
        ]
        self.files = field("files", "files")
        paths = {path for upload in members[0].uploads for path in gradebook.indexes[upload].paths}
        self.python_files = sorted(path for path in paths if path.lower().endswith((".py", ".py.txt", ".ipynb")))
        self.reason = field("reason", "text")
        self.words = [field("comment", "text"), self.reason]
        self.fields = [*self.points, *self.total, *self.lateness, self.files, *self.words]

    @property
    def seen(self) -> str:
        return " ".join(change.id for field in self.fields for change in field.register.changes)

    def changes(self, subject: str) -> list[Change]:
        """One for each field that was edited. Raises CourseError, and so makes none, if any is wrong."""
        if request.form.get("uploads", self.upload_ids) != self.upload_ids:
            raise CourseError("the student's work has changed since this page was opened. Read it, and save again.")
        changes = []
        for field in self.fields:
            if field.is_edited:
                value = field.typed()
                key = field.register.key
                needs_reason = key.kind == "points" or key.name in NEED_A_REASON
                if needs_reason and value is not None and not typed_text(self.reason.name):
                    raise CourseError(f"give a reason for “{field.title}”.")
                content = hash_override_content(site().gradebook.policy, self.row.work, key)
                changes.append(make_change(site().session.marker, subject, field.register, value, seen(), content))
        return changes


def _for_all(registers: list[Register]) -> Register:
    """A group's members agree, but may do so by changes of their own. A new change must replace them all."""
    changes = {change.id: change for register in registers for change in register.changes}
    return Register(registers[0].key, list(changes.values()))


def _zone() -> tzinfo | None:
    """The course's, or else this machine's."""
    course = site().gradebook.course
    return course.time_zone or (course.settings.due or datetime.now().astimezone()).tzinfo


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise CourseError(f"{text[:30]!r} is not a date and a time.") from error
    if not 2000 <= moment.year < 3000:
        raise CourseError(f"the year {moment.year} cannot be meant.")
    return moment if moment.tzinfo else moment.replace(tzinfo=_zone())
