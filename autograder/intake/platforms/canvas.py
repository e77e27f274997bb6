"""Canvas: a flat zip of NAME[_LATE]_USERID_ATTACHMENTID_FILENAME, and its gradebook import."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from statistics import median_low

from autograder.intake.items import Item
from autograder.intake.platforms.platform import (
    Export,
    Feedback,
    Grade,
    Listing,
    NeedsSheet,
    Platform,
    grade_column,
    number,
)
from autograder.intake.sheets import Person, Sheet
from autograder.intake.submission import Receipt, Student, Submission
from autograder.zips import zipped

UPLOAD = r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<text_entry>(?:\d+_)?(?:text|link)\.html))"
AFTER_NAME = re.compile(rf"_(?P<late>LATE_)?(?P<id>[1-9]\d{{0,19}})_{UPLOAD}")
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)_{UPLOAD}")
# The numbers of alice_2027_11_14.zip or bob_14_11_2027.zip.
DATE = re.compile(
    r"(19|20)\d\d_[0-3]?\d_[0-3]?\d(?!\d)|[0-3]?\d_[0-3]?\d_(19|20)\d\d(?!\d)|20\d\d[01]\d[0-3]\d_\d{4,6}_"
)
ASSIGNMENT_HEADER = re.compile(r"(?P<title>.+) \(\d+\)")
# Canvas takes a header that contains one of these for a total of its own, and does not import that column.
TOTAL_HEADER = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
SMALL_NUMBER = 100  # less than this is more likely the end of a name, as in group_7, than a user's id


@dataclass(frozen=True)
class Reading:
    """One way to split an item's name. NAME and FILENAME can both hold numbers, so there may be several."""

    name: str  # "" where grading is anonymous
    id: str
    is_late: bool
    attachment: int  # 0 for a text entry
    file: str


class Canvas(Platform):
    name = "canvas"
    title = "Canvas"
    id_kind = "canvas"
    ids_are_certain = True  # a group's upload has the group's name
    ids_span_assignments = True
    is_on_time_by_default = True
    import_ids = ("canvas",)
    takes_feedback = True

    def claims(self, listing: Listing) -> list[Item]:
        return [item for item in listing.items if _readings(item.name)]

    def is_consistent(self, items: Collection[Item], listing: Listing) -> bool:
        """Each id has one name, each attachment one owner, and the numbers are not all dates."""
        readings = _best_readings(items, listing).values()
        names = {(reading.id, reading.name) for reading in readings}
        owners = {(reading.attachment, reading.id) for reading in readings if reading.attachment}
        are_dates = all(DATE.match(f"{reading.id}_{reading.attachment}_{reading.file}") for reading in readings)
        are_distinct = len(dict(names)) == len(names) and len(dict(owners)) == len(owners)
        return are_distinct and not are_dates and any(item.is_file for item in items)

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        submissions: dict[str, Submission] = {}
        for item, reading in _best_readings(items, listing).items():
            name = f"{reading.name}_{reading.id}" if reading.name else reading.id
            if name not in submissions:
                student = Student(reading.name, reading.id) if reading.name else Student(name)
                submissions[name] = Submission(name, students=[student], receipt=Receipt(self.name))
            submission = submissions[name]
            submission.entries += [replace(entry, attempt=reading.attachment) for entry in item.renamed(reading.file)]
            submission.receipt.marked_late |= reading.is_late
            submission.receipt.sequence = max(submission.receipt.sequence, reading.attachment)
        return list(submissions.values())

    def owns(self, sheet: Sheet) -> bool:
        found = sheet.positions(dict.fromkeys(HEADER, ()))
        return "canvas" in sheet.positions() or ("ID" in found and bool(found.keys() - {"ID", "Section"}))

    def people(self, sheet: Sheet) -> list[Person]:
        people = super().people(sheet)
        has_own_column = "canvas" in sheet.positions()
        for person in people:
            if "id" in person.ids and not has_own_column:
                person.ids["canvas"] = person.ids.pop("id")
        return people

    def export(self, grades: list[Grade], sheet: Sheet | None, titles: list[str]) -> Export:
        """A student with no grade has no row, so that an import cannot clear a grade that was entered by hand."""
        column = grade_column(sheet, ASSIGNMENT_HEADER, titles) if sheet else ""
        column = column or titles[0]
        if reserved := TOTAL_HEADER.search(column):
            raise NeedsSheet(f"Canvas ignores a column whose title has {reserved[0]!r}. Rename the assignment.")
        export = Export([*HEADER, column])
        for grade in grades:
            person = grade.person
            if grade.excused or grade.total is not None:
                ids = [person.ids.get(kind, "") for kind in ("canvas", "sid", "login")]
                export.rows.append([person.name, *ids, person.section, "EX" if grade.excused else number(grade.total)])
                export.accepted.append(grade)
        return export

    def feedback_files(self, listed_as: str, downloaded: Collection[str], feedback: Feedback) -> dict[str, bytes]:
        """Canvas shows it under the name of one of the student's files, so it must be of that file's type."""
        attachments = []
        for name in sorted({path.partition("/")[0] for path in downloaded}):
            if any(own.attachment and f"{own.name}_{own.id}" == listed_as for own in _readings(name)):
                attachments.append(name)
        for suffixes in ((".zip",), (".html",), (".py", ".txt", ".md")):
            for name in attachments:
                if name.lower().endswith(suffixes):
                    return {name: _as_type_of(name, feedback)}
        return {}


def _as_type_of(name: str, feedback: Feedback) -> bytes:
    if name.lower().endswith(".zip"):
        return zipped({"feedback.html": feedback.page})
    return feedback.page if name.lower().endswith(".html") else feedback.text


def _readings(file_name: str) -> list[Reading]:
    """From the shortest NAME to the longest."""
    anonymous = ANONYMOUS.fullmatch(file_name)
    if anonymous:
        return [_reading("", anonymous)]
    readings = []
    for underscore in re.finditer("_", file_name):
        name = file_name[: underscore.start()]
        if re.search(r"[A-Z ]", name):  # Canvas writes it in lower case, with no spaces
            break
        match = AFTER_NAME.fullmatch(file_name, underscore.start())
        if name and match:
            readings.append(_reading(name, match))
    return readings


def _reading(name: str, match: re.Match[str]) -> Reading:
    file = match["file"] or match["text_entry"]
    return Reading(name, match["id"], is_late=bool(match["late"]), attachment=int(match["attachment"] or 0), file=file)


def _best_readings(items: Collection[Item], listing: Listing) -> dict[Item, Reading]:
    """Of equally good readings the first is taken, so that no FILENAME can pass for another student's numbers."""
    readings = {item: _readings(item.name) for item in items}
    certain = [own[0].attachment for own in readings.values() if len(own) == 1 and own[0].attachment]
    usual_attachment = median_low(certain) if certain else 0  # those of one assignment are close together

    def likelihood(reading: Reading) -> tuple[bool, bool, bool]:
        is_usual = usual_attachment / 2 <= reading.attachment <= usual_attachment * 2
        return reading.id in listing.known, is_usual, not reading.name or int(reading.id) >= SMALL_NUMBER

    return {item: max(own, key=likelihood) for item, own in readings.items()}
