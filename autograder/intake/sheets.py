"""Lists of the class as staff save them: a roster, or a platform's own sheet to fill in."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from autograder.intake.names import letters
from coursekit.console import CourseError, warn
from coursekit.tables import Columns, Table, find_columns, open_table, parse_table

IDENTIFIER = ("Identifiant", "Identificador", "Identificativo", "Identificatie", "Kennung")
# Our name for each column, and the other headers that it may have. Moodle's follow the site's language.
NAME_COLUMNS = {
    "name": ("Student", "Full name", "Student name", "Vollständiger Name", "Nom complet", "Nombre completo"),
    "first": ("First name", "Given name", "Forename"),
    "last": ("Last name", "Surname", "Family name"),
}
ID_COLUMNS = {
    "canvas": ("Canvas ID", "Canvas user ID"),
    "sid": ("SIS User ID", "Student ID", "ID number", "Student number", "OrgDefinedId"),
    "login": ("SIS Login ID", "Login ID", "Username", "NetID"),
    "email": ("Email address", "Mail", "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo"),
    # Of no stated kind, unless the sheet is a platform's own.
    "id": ("User ID", "Identifier", "Participant ID", *IDENTIFIER),
}
COLUMNS = {
    **NAME_COLUMNS,
    **ID_COLUMNS,
    "section": ("Sections",),
    "group": ("Group name", "Team", "Groups", "Gruppe", "Groupe", "Grupo"),
}
NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")  # rows of Canvas's own export
NO_ID = ("", "-", "n/a", "na", "none")
NO_COLUMN = "has no column for a name, an id or an e-mail address."
WORKBOOKS = (".xlsx", ".xlsm", ".ods")
MAX_SHEET_MB = 32


@dataclass(eq=False)
class Person:
    name: str  # "" where marking is blind
    ids: dict[str, str] = field(default_factory=dict)  # by kind: a key of ID_COLUMNS, or a platform's own
    section: str = ""
    group: str = ""

    @property
    def participant_numbers(self) -> set[str]:
        """Moodle gives them one for each assignment."""
        return {value for kind, value in self.ids.items() if kind.partition(":")[0] == "moodle"}

    @property
    def student_id(self) -> str:
        """The id that staff are likeliest to know."""
        for kind in ("sid", "login", "id", "other", "canvas", "moodle"):
            if kind in self.ids:
                return self.ids[kind].removeprefix("#")
        return ""

    @property
    def label(self) -> str:
        """Tells namesakes apart."""
        detail = self.student_id or self.ids.get("email", "")
        return f"{self.name} ({detail})" if self.name and detail else self.name or detail


class WorksheetStatus(Struct, frozen=True):
    """What Moodle's worksheet says of one student's submission."""

    submitted_at: str  # in Moodle's words; "" if the worksheet has no such column
    delay: timedelta | None  # after any extension there; None if it may be late, and its words do not say by how much
    is_draft: bool
    sheet_time: float  # of the worksheet's file, where there is no `submitted_at` to tell two submissions apart

    @property
    def submission(self) -> tuple[str, float]:
        """It changes when the student hands in again."""
        return self.submitted_at, self.sheet_time


class Sheet(Struct):
    file: str  # its name, for messages
    header: list[str]
    rows: list[list[str]]
    platform: str = ""  # whose own sheet it is
    grade_column: str = ""  # where staff named it
    saved_at: datetime | None = None  # the modification time of its file

    def positions(self, columns: Columns = COLUMNS) -> dict[str, int]:
        """Of those of the columns that it has."""
        return find_columns(self.header, columns)

    def listed(self) -> Iterator[tuple[Person, list[str]]]:
        """Each student, and their row."""
        positions = self.positions()
        for row in self.rows:
            person = _person({column: row[position].strip() for column, position in positions.items()})
            if letters(person.label) and letters(person.name) not in NOT_STUDENTS:
                yield person, row


def read_sheet(path: Path) -> Sheet:
    if path.stat().st_size > MAX_SHEET_MB << 20:
        raise CourseError(f"{path} is past the limit of {MAX_SHEET_MB} MB for a class list.")
    if path.suffix.lower() in WORKBOOKS:
        return _as_sheet(_workbook_table(path), path)
    with open_table(path, {}, COLUMNS) as table:
        return _as_sheet(table, path)


def _as_sheet(table: Table, path: Path) -> Sheet:
    naming = _naming_positions(table)
    if not naming:
        raise CourseError(f"{path} {NO_COLUMN}")
    sheet = Sheet(path.name, table.header, rows=[], saved_at=datetime.fromtimestamp(path.stat().st_mtime, UTC))
    for line, cells in table.rows:
        named = [cells[position].strip() for position in naming]
        if any("\n" in cell for cell in named):
            raise CourseError(f"{path}, line {line}: a name or an id runs over several lines. Check its quotes.")
        if not letters("".join(named)):
            warn(f"warning: {path}, line {line} names nobody.")
        sheet.rows.append(cells[: len(table.header)])
    if not any(sheet.listed()):
        raise CourseError(f"{path} lists no students.")
    return sheet


def _naming_positions(table: Table) -> list[int]:
    return [position for column, position in table.position.items() if column in NAME_COLUMNS | ID_COLUMNS]


def _workbook_table(path: Path) -> Table:
    """The one tab that lists people."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_path(path)
        tabs = {
            name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in workbook.sheet_names
        }
    except CalamineError as error:
        raise CourseError(f"{path} is not a readable workbook: {error}") from error
    tables = {}
    for name, rows in tabs.items():
        if rows:
            text = io.StringIO(newline="")
            csv.writer(text).writerows([_without_decimals(str(cell)) for cell in row] for row in rows)
            text.seek(0)
            tables[name] = parse_table(text, path, {}, COLUMNS)
    with_people = [name for name, table in tables.items() if _naming_positions(table)]
    if not with_people:
        raise CourseError(f"{path} {NO_COLUMN}")
    if len(with_people) > 1:
        raise CourseError(f"{path} lists people on several tabs: {', '.join(with_people)}. Put the class on one.")
    return tables[with_people[0]]


def _person(cells: dict[str, str]) -> Person:
    # Beside "Surname", a column "Name" may hold only the given name. So each word is taken once, from any of them.
    name = cells.get("name", "")
    first, last = (cells.get(column, "") for column in ("first", "last"))
    words = set(name.replace(",", " ").split())
    before, after = ("" if words.issuperset(piece.split()) else piece for piece in (first, last))
    pieces = [before, name, after]
    name = " ".join(filter(None, pieces))
    ids = {kind: _without_decimals(cells[kind]) for kind in ID_COLUMNS if cells.get(kind, "").lower() not in NO_ID}
    return Person(name, ids, section=cells.get("section", ""), group=cells.get("group", ""))


def _without_decimals(cell: str) -> str:
    """A spreadsheet may have taken an id for a decimal number."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)
