"""submission_metadata.json: when a submission came, and what came before it."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from autograder.course.course import Course
from autograder.course.dates import count_late_days, depends_on_time_zone


class Dates(Struct):
    due_date: datetime | None = None


class Assignment(Dates):
    total_points: float | str | None = None  # the autograder's and the manual questions' together


class User(Struct):
    assignment: Dates | None = None


class Previous(Struct):
    submission_time: datetime
    score: float | str | None = None
    autograder_error: bool | None = False
    results: dict[str, Any] | None = None


class Metadata(Struct):
    id: int | str = ""
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    assignment: Assignment | None = None
    users: list[User] = []
    previous_submissions: list[Previous] = []

    @property
    def total_points(self) -> float | None:
        points = self.assignment.total_points if self.assignment else None
        return float(points) if points else None


def read(path: Path) -> Metadata:
    """Of the previous submissions, only those that ran and came before this one are kept, oldest first."""
    sent = msgspec.json.decode(path.read_bytes()) if path.exists() else {}
    facts = msgspec.convert({key: value for key, value in sent.items() if value is not None}, Metadata)
    earlier = []
    for previous in facts.previous_submissions:
        if not previous.autograder_error and previous.submission_time < facts.created_at:
            earlier.append(previous)
    facts.previous_submissions = sorted(earlier, key=lambda previous: previous.submission_time)
    return facts


def get_due_date(course: Course, facts: Metadata) -> datetime | None:
    """A student's own date is an extension, and a group has its members' latest."""
    extensions = [user.assignment.due_date for user in facts.users if user.assignment and user.assignment.due_date]
    for_everyone = facts.assignment.due_date if facts.assignment else None
    return max(extensions, default=None) or for_everyone or course.settings.due


def lateness(course: Course, facts: Metadata) -> int:
    """In days."""
    due = get_due_date(course, facts)
    return count_late_days(facts.created_at, due, course.time_zone, course.settings.late.grace_minutes) if due else 0


def needs_time_zone(course: Course, facts: Metadata) -> bool:
    """Return whether the late penalty could differ if `course` had a `timezone`."""
    due, late = get_due_date(course, facts), course.settings.late
    if not due or course.time_zone or not late.percent_per_day:
        return False
    return depends_on_time_zone(facts.created_at, due, timedelta(), late.grace_minutes)
