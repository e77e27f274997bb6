"""Test doubles of the Canvas, Blackboard and Brightspace grade importers. They use none of the product's code.

None was compared with a live service. Each docstring names the source of its rules.
"""

import csv
import io
import re
from dataclasses import dataclass, field

NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclass
class ImportResult:
    """Both fields are by the student's id on the platform."""

    stored: dict[str, float | str] = field(default_factory=dict)  # the grade that the platform has afterwards
    skipped: set[str] = field(default_factory=set)  # whose row has a grade that the platform does not have


def parse_csv(text):
    """Return the header and the other rows of the comma-separated `text`."""
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    return header, rows


def import_into_canvas(text, deductions=None):
    """Import the last column of `text`. `deductions` has the points that Canvas's late policy takes, by user id.

    The rules for headers and ids were read in canvas-lms, lib/gradebook_importer.rb. That the late policy applies
    whenever a late submission is graded comes from the instructor guide. Every numeric id counts as enrolled.
    """
    header, rows = parse_csv(text)
    section_index = 4 if header[2:4] == ["SIS User ID", "SIS Login ID"] else 2
    is_valid = "Student" in header[0] and "ID" in header[1] and "Section" in header[section_index]
    total_titles = [f"{kind} {unit}" for kind in ("Current", "Final") for unit in ("Score", "Points", "Grade")]
    is_total = any(title in header[-1] for title in [*total_titles, "Override Score", "Override Grade"])
    result = ImportResult()
    for row in rows:
        user_id, cell = row[1], row[-1].strip()
        if not is_valid or is_total or not user_id.isdigit():
            result.skipped.add(user_id)
        elif cell.upper() == "EX":
            result.stored[user_id] = "EX"
        elif NUMBER.fullmatch(cell):
            result.stored[user_id] = max(float(cell) - (deductions or {}).get(user_id, 0), 0)
        else:
            result.skipped.add(user_id)
    return result


def import_into_blackboard(text, grade_center_header):
    """Import the last column of `text` into a Grade Center whose download has `grade_center_header`.

    From Blackboard's help: a student is identified by `Username`, and a column without a known id becomes a new
    text column. That the id follows "|" is from third-party code. The help also asks for quotes around every cell,
    which is not enforced here, since a file that a spreadsheet saves has none.
    """
    header, rows = parse_csv(text)
    column_ids = {title.rpartition("|")[2] for title in grade_center_header if "|" in title}
    is_known_column = header[-1].rpartition("|")[2] in column_ids
    result = ImportResult()
    for row in rows:
        username = row[header.index("Username")]
        if is_known_column and NUMBER.fullmatch(row[-1]):
            result.stored[username] = float(row[-1])
        else:
            result.skipped.add(username)
    return result


def import_into_brightspace(text, can_exceed=True):
    """Import the one grade item of `text`. `can_exceed` is the item's setting "Can Exceed".

    From D2L's help: a row needs `OrgDefinedId` or `Username`, the item's header has "Points Grade", the last column
    is `End-of-Line Indicator`, and a grade is capped at the item's maximum unless it can exceed it. The "#" before
    an id and `MaxPoints` in the header are from third-party code.
    """
    header, rows = parse_csv(text)
    id_indexes = [index for index, title in enumerate(header) if title.lower() in ("orgdefinedid", "username")]
    is_valid = header[-1] == "End-of-Line Indicator" and " Points Grade" in header[-2]
    max_points = None if can_exceed else float(re.search(r"MaxPoints:([\d.]+)", header[-2])[1])
    result = ImportResult()
    for row in rows:
        student_id = next((row[index].removeprefix("#") for index in id_indexes if row[index]), "")
        if is_valid and student_id and row[-1] == "#" and NUMBER.fullmatch(row[-2]):
            result.stored[student_id] = min(float(row[-2]), max_points or float("inf"))
        else:
            result.skipped.add(student_id)
    return result
