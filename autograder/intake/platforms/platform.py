"""What each platform's module provides."""

import re
from collections.abc import Collection, Container
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from autograder.intake.exclusions import Exclusion
from autograder.intake.items import Item
from autograder.intake.sheets import Person, Sheet
from autograder.intake.submission import Submission
from coursekit.console import CourseError
from coursekit.tables import simplified

ExportNotice = Literal["export-capped", "export-above-maximum", "export-locked", "export-undated"]


@dataclass
class Listing:
    """The top of a download."""

    items: list[Item]
    folder: str  # the name of what holds them
    known: Container[str]  # the names and ids of the class so far


@dataclass(eq=False)
class Grade:
    """One person's, for an import."""

    person: Person
    total: float | None
    excused: bool = False
    breakdown: str = ""  # "task.id: 5/10, late: -2"
    changed_at: datetime | None = None  # when it last changed, if an earlier export had another


@dataclass
class Export:
    header: list[str]
    rows: list[list[object]] = field(default_factory=list)
    accepted: list[Grade] = field(default_factory=list)  # those that the platform has once it imports `rows`
    notices: dict[Grade, ExportNotice] = field(default_factory=dict)  # why one is not accepted, or not in full


@dataclass
class Feedback:
    page: bytes  # HTML
    text: bytes


class NeedsSheet(CourseError):
    """No import can be written until staff supply something. The message says what."""


class Platform:
    name = ""  # as in --platform, and of its export NAME.csv
    title = ""
    item_name = re.compile("")  # fits each item of its download
    id_kind = ""  # of the id that its download gives a student
    ids_are_certain = False  # an id is believed even under another name
    ids_span_assignments = False  # its download names a student alike in every assignment, and names no assignment
    is_on_time_by_default = False  # so that a submission with no sign of lateness needs no further evidence
    lists_members = False  # of a group, so that no upload has a group's name
    import_ids: tuple[str, ...] = ()  # the kinds of id that its import takes; none if it has no import
    takes_feedback = False  # as a zip of files

    def claims(self, listing: Listing) -> list[Item]:
        """The items that are named as this platform names them."""
        return [item for item in listing.items if self.item_name.fullmatch(item.name)]

    def is_consistent(self, items: Collection[Item], listing: Listing) -> bool:
        """Whether the claimed items, taken together, can have come from it."""
        return True

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        """One for each handing-in among the claimed items."""
        raise NotImplementedError

    def own_files(self, listing: Listing) -> dict[str, Exclusion]:
        """What it adds beside the submissions, with the reason for leaving each out."""
        return {}

    def owns(self, sheet: Sheet) -> bool:
        """Whether the sheet was downloaded from it."""
        return False

    def people(self, sheet: Sheet) -> list[Person]:
        return [person for person, _ in sheet.listed()]

    def export(self, grades: list[Grade], sheet: Sheet | None, titles: list[str]) -> Export:
        """Its import. `sheet` is its own, if staff gave one. `titles` has the assignment's, the course's first."""
        raise NotImplementedError

    def feedback_files(self, listed_as: str, downloaded: Collection[str], feedback: Feedback) -> dict[str, bytes]:
        """What its zip of feedback has for one submission, whose files had these paths in the download."""
        raise NotImplementedError

    def fields(self, item: Item) -> re.Match[str]:
        """The parts of a claimed item's name."""
        match = self.item_name.fullmatch(item.name)
        assert match
        return match


def number(points: float | None) -> float | str:
    """As a cell: empty for None, and with no ".0"."""
    if points is None:
        return ""
    return int(points) if points == int(points) else round(points, 6)


def grade_column(sheet: Sheet, pattern: re.Pattern[str], titles: list[str]) -> str:
    """The assignment's header in a platform's gradebook; "" if it has none. `pattern` finds a header's title."""
    by_title = []
    for header in sheet.header:
        match = pattern.fullmatch(header)
        if match:
            by_title.append((simplified(match["title"]), header))
    for title in filter(None, [sheet.grade_column, *titles]):
        found = [header for own, header in by_title if simplified(title) in (own, simplified(header))]
        if len(found) == 1:
            return found[0]
        if found or title == sheet.grade_column:
            choices = "; ".join(found or [header for _, header in by_title]) or "none"
            raise NeedsSheet(f"Name one column of {sheet.file} with --grade-column. It has {choices}.")
    return ""
