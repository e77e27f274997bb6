"""Brightspace: a folder or prefix 12345-67890 - First Last - Sep 24, 2024 926 PM, and its grade import."""

import re
from datetime import date, datetime, timedelta
from functools import cache

from autograder.intake.exclusions import PLATFORM_FILE, Exclusion
from autograder.intake.items import Item
from autograder.intake.platforms.platform import Export, Grade, Listing, NeedsSheet, Platform, grade_column, number
from autograder.intake.sheets import Sheet
from autograder.intake.submission import Receipt, Student, Submission

STAMP = re.compile(r"(?P<day>.+?),?\s+(?P<hour>\d\d?)[:h_]?(?P<minute>[0-5]\d)(?:\s?(?P<half>[ap])\.?\s?m\.?)?", re.I)
DAY_OR_MONTH_FIRST = re.compile(r"\d\d?\W+\d\d?\W+\d{4}")
ASSIGNMENT_HEADER = re.compile(r"(?P<title>.+) Points Grade\b.*")
MAX_POINTS = re.compile(r"MaxPoints:(\d+(?:\.\d+)?)")
LAST_COLUMN = "End-of-Line Indicator"
INDEX = "index.html"


class Brightspace(Platform):
    name = "brightspace"
    title = "Brightspace"
    # The date follows the locale, so it is known only by its year.
    item_name = re.compile(
        r"(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<stamp>(?:(?! - ).){0,30}20\d\d(?:(?! - ).){4,30})(?: - (?P<file>.+))?"
    )
    id_kind = "brightspace"  # no class list has it, but it tells a resubmission from a namesake
    import_ids = ("sid", "login")

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        submissions: dict[tuple[str, str], Submission] = {}
        for item in items:
            fields = self.fields(item)
            handing_in = (fields["id"], fields["stamp"])
            if handing_in not in submissions:
                student = Student(fields["name"], fields["id"])
                receipt = Receipt(self.name, handed_in=_moment(fields["stamp"]))
                submissions[handing_in] = Submission(f"{student.name}_{student.id}", [], [student], receipt)
            submissions[handing_in].entries += item.renamed(fields["file"] or "")
        return list(submissions.values())

    def own_files(self, listing: Listing) -> dict[str, Exclusion]:
        return {item.name: PLATFORM_FILE for item in listing.items if item.name == INDEX}

    def owns(self, sheet: Sheet) -> bool:
        return bool(sheet.positions({"OrgDefinedId": (), LAST_COLUMN: ()}))

    def export(self, grades: list[Grade], sheet: Sheet | None, titles: list[str]) -> Export:
        headers = {"sid": "OrgDefinedId", "login": "Username"}
        kinds = [kind for kind in headers if any(kind in grade.person.ids for grade in grades)]
        if not kinds:
            raise NeedsSheet("Export the grades from Brightspace, and name that file with --roster.")
        column = grade_column(sheet, ASSIGNMENT_HEADER, titles) if sheet else ""
        export = Export([*map(headers.__getitem__, kinds), column or f"{titles[0]} Points Grade", LAST_COLUMN])
        max_points = MAX_POINTS.search(column)
        for grade in grades:
            if grade.total is not None:
                export.rows.append([*(grade.person.ids.get(kind, "") for kind in kinds), number(grade.total), "#"])
                export.accepted.append(grade)
                if max_points and grade.total > float(max_points[1]):
                    export.notices[grade] = "export-above-maximum"
        return export


def _moment(stamp: str) -> datetime | None:
    """None if it cannot be read for certain."""
    fields = STAMP.fullmatch(stamp)
    day = _day(fields["day"]) if fields else None
    if not fields or not day:
        return None
    hour = int(fields["hour"])
    if fields["half"]:
        hour = hour % 12 + (12 if fields["half"].lower() == "p" else 0)
    return datetime(day.year, day.month, day.day) + timedelta(hours=hour, minutes=int(fields["minute"]))


@cache
def _day(text: str) -> date | None:
    import dateparser  # here, since no other platform needs it

    orders = ("DMY", "MDY") if DAY_OR_MONTH_FIRST.fullmatch(text) else ("YMD" if text[:4].isdigit() else "DMY",)
    readings = {dateparser.parse(text, settings={"STRICT_PARSING": True, "DATE_ORDER": order}) for order in orders}
    days = {reading.date() for reading in readings if reading}
    return days.pop() if len(days) == 1 else None
