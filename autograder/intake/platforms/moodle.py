"""Moodle: a folder or prefix Full Name_PARTICIPANT_assignsubmission_file, and the offline grading worksheet."""

import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta

from autograder.intake.items import Item
from autograder.intake.platforms.platform import Export, Feedback, Grade, Listing, NeedsSheet, Platform, number
from autograder.intake.sheets import Person, Sheet, WorksheetStatus
from autograder.intake.submission import Receipt, Student, Submission
from coursekit.tables import Columns

# Moodle's words follow the site's language.
GRADE = ("Bewertung", "Note", "Calificación", "Valutazione", "Nota", "Cijfer", "Betyg", "Ocena", "Arvosana", "Karakter")
SUBMITTED_AT = "Last modified (submission)"
GRADED_AT = "Last modified (grade)"
IS_CHANGEABLE = "Grade can be changed"
COLUMNS = {
    "Maximum grade": (
        "Bestwertung",
        "Note maximale",
        "Calificación máxima",
        "Valutazione massima",
        "Voto massimo",
        "Nota máxima",
    ),
    "Feedback comments": ("Feedback als Kommentar", "Feedback par commentaires", "Comentarios de retroalimentación"),
    GRADED_AT: (
        "Zuletzt geändert (Bewertung)",
        "Dernière modification (note)",
        "Última modificación (calificación)",
        "Ultima modifica (valutazione)",
    ),
    IS_CHANGEABLE: (
        "Bewertung kann geändert werden",
        "La note peut être modifiée",
        "La calificación puede cambiarse",
        "La calificación puede ser cambiada",
        "La valutazione può essere cambiata",
    ),
    SUBMITTED_AT: (
        "Zuletzt geändert (Abgabe)",
        "Dernière modification (travail remis)",
        "Última modificación (entrega)",
    ),
    "Status": ("Statut", "Estado", "Stato"),
}
NO = ("no", "nein", "non")
# Recent importers pass over a grade that equals 0. Moodle stores five decimals, so this is stored as 0 by all.
ZERO_GRADE = "0.000001"
UNITS = {
    timedelta(days=365): r"years?|jahre?|ans?|années?|años?",
    timedelta(days=1): r"days?|tagen?|tag|jours?|días?|dias?|giorn[oi]|dag(en)?",
    timedelta(hours=1): r"hours?|stunden?|heures?|horas?|or[ae]|uur|uren",
    timedelta(minutes=1): r"min\w*",
    timedelta(seconds=1): r"se[ckg]\w*|s",
}
EARLY = re.compile(r"early|früh|avance|antes|anticipo|vroeg|antecipad", re.IGNORECASE)
NOT_YET = re.compile(r"no submission|keine abgabe|pas de travail remis|sin entrega|nessuna consegna", re.IGNORECASE)
DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|reopened", re.IGNORECASE)
BLIND_NAME = re.compile(r"(hidden )?participant|teilnehmer\W?in|participante|partecipante|deelnemer", re.IGNORECASE)
AMOUNT = re.compile(r"(?!\d[.,]\d{3}$)(\d+)(?:[.,](\d+))?")  # "100", "100.00" or "100,000"; "1,000" is not read
OUR_COMMENT = re.compile(r"\w+\.\w+: [\d.]*/[\d.]*\d(, [\w.-]+: [-+]?[\d.]*/?[\d.]*\d)*")


class Moodle(Platform):
    name = "moodle"
    title = "Moodle"
    # A team's folder has the group's name and the group's number. The default group has no number.
    item_name = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
    id_kind = "moodle"
    import_ids = ("moodle",)
    takes_feedback = True

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        submissions: dict[str, Submission] = {}
        for item in items:
            fields = self.fields(item)
            name = f"{fields['name']}_{fields['id']}" if fields["id"] else fields["name"]
            if name not in submissions:
                student = Student(_unless_blind(fields["name"]), fields["id"] or "")
                submissions[name] = Submission(name, students=[student], receipt=Receipt(self.name))
            submissions[name].entries += item.renamed(fields["file"])
        return list(submissions.values())

    def owns(self, sheet: Sheet) -> bool:
        return "id" in sheet.positions() and bool(sheet.positions(COLUMNS).keys() - {"Status"})

    def people(self, sheet: Sheet) -> list[Person]:
        self._positions(sheet)  # so that a missing column is named before any grading
        people = []
        for person, _ in sheet.listed():
            participant = _participant(person.ids.pop("id", ""))
            if participant:
                person.ids["moodle"] = participant
            person.name = _unless_blind(person.name)
            people.append(person)
        return people

    def export(self, grades: list[Grade], sheet: Sheet | None, titles: list[str]) -> Export:
        """The worksheet, with our cells written afresh. Moodle passes over a row with no grade."""
        if not sheet:
            raise NeedsSheet("Download the grading worksheet, and name it with --worksheet.")
        positions = self._positions(sheet)
        # In any language, a worksheet with all its columns has a maximum only if it is graded in points.
        if "Maximum grade" not in positions and (IS_CHANGEABLE in positions or sheet.positions({"Scale": ()})):
            raise NeedsSheet(
                f"{sheet.file} is of an assignment that is not graded in points, so Moodle would discard them. "
                "Set its grade type to Point, and download the worksheet again."
            )
        by_participant = {grade.person.ids["moodle"]: grade for grade in grades}
        export = Export(sheet.header)
        for row in sheet.rows:
            cells = {column: row[position] for column, position in positions.items()}
            participant = _participant(cells["id"])
            if participant:
                if "Maximum grade" in cells and _amount(cells["Maximum grade"]) is None:
                    raise NeedsSheet(
                        f"{sheet.file} has {cells['Maximum grade']!r} as the maximum grade of {cells['id']}. "
                        "Download the worksheet again."
                    )
                _fill(cells, by_participant.get(participant) or Grade(Person(""), None), sheet.saved_at, export)
            filled = {position: cells[column] for column, position in positions.items()}
            export.rows.append([filled.get(position, cell) for position, cell in enumerate(row)])
        return export

    def feedback_files(self, listed_as: str, downloaded: Collection[str], feedback: Feedback) -> dict[str, bytes]:
        """Moodle goes by the participant's or the group's number. The last underscore suits all its versions."""
        has_number = re.search(r"_\d+$", listed_as)
        return {f"{listed_as}_assignsubmission_file_/feedback.html": feedback.page} if has_number else {}

    def _positions(self, sheet: Sheet) -> dict[str, int]:
        grade: Columns = {sheet.grade_column: ()} if sheet.grade_column else {"Grade": GRADE}
        found = list(sheet.positions(grade).values())
        if "id" not in sheet.positions():
            raise NeedsSheet(f"{sheet.file} has no column named 'Identifier', so it is not a platform's own sheet.")
        if not found:
            raise NeedsSheet(f"{sheet.file} has no column named {min(grade)!r}. Name the column with --grade-column.")
        return sheet.positions(COLUMNS) | {"id": sheet.positions()["id"], "Grade": found[0]}


def _participant(identifier: str) -> str:
    digits = re.search(r"\d+", identifier)
    return digits[0] if digits else ""


def _unless_blind(name: str) -> str:
    return "" if BLIND_NAME.fullmatch(name.rstrip("0123456789 ")) else name


def read_statuses(sheet: Sheet, saved_at: float = 0) -> Iterator[tuple[str, Person, WorksheetStatus]]:
    """Yield each participant's number, person and status. `saved_at` is the time of the worksheet's file."""
    positions = sheet.positions(COLUMNS)
    for person, row in sheet.listed() if "Status" in positions else ():
        number = _participant(person.ids.get("id", ""))
        submitted_at = row[positions[SUBMITTED_AT]].strip() if SUBMITTED_AT in positions else ""
        status = row[positions["Status"]]
        is_draft = bool(DRAFT.match(status.strip()))
        if number:
            yield (
                number,
                person,
                WorksheetStatus(submitted_at, _parse_delay(status), is_draft, 0 if submitted_at else saved_at),
            )


def _parse_delay(status: str) -> timedelta | None:
    """From "Submitted for grading - 4 days 2 hours late - Graded". Returns None if `status` does not say."""
    if NOT_YET.match(status.strip()):  # so any upload came after this worksheet was downloaded
        return None
    delay = timedelta()
    for remark in re.split(r" - |\n", status):
        has_date = re.search(r"\d{4}", remark)
        if has_date or EARLY.search(remark):
            continue
        for amount, word in re.findall(r"(\d+)\s*(\w+)", remark):
            unit = next((unit for unit, words in UNITS.items() if re.fullmatch(words, word.lower())), None)
            if not unit:
                return None
            delay += int(amount) * unit
    # Moodle shows two units and truncates the rest: "1 day" is anything from 24 hours to just under 25.
    return delay + timedelta(seconds=1) if delay >= timedelta(hours=1) else delay


def _fill(cells: dict[str, str], grade: Grade, saved_at: datetime | None, export: Export) -> None:
    """Write `grade` into `cells`, a row of the worksheet of `saved_at`, and tell `export` whether Moodle stores it."""
    total = grade.total
    maximum = _amount(cells.get("Maximum grade", ""))
    if total is not None and maximum is not None and total > maximum:
        total = maximum
        export.notices[grade] = "export-capped"

    if cells.get(IS_CHANGEABLE, "").strip().casefold() in NO:
        # The row stays as it is, since Moodle would store a new comment beside the locked grade.
        if total is not None and total == _amount(cells["Grade"]):
            export.accepted.append(grade)
        elif total is not None:
            export.notices[grade] = "export-locked"
        return

    cells["Grade"] = ZERO_GRADE if total == 0 else str(number(total))
    comment = cells.get("Feedback comments", "")
    if OUR_COMMENT.search(comment):  # what staff wrote around it stays
        cells["Feedback comments"] = OUR_COMMENT.sub(grade.breakdown, comment)
    elif not comment.strip():
        cells["Feedback comments"] = grade.breakdown

    if total is not None and GRADED_AT in cells:
        cells[GRADED_AT] = _format_graded_at(cells[GRADED_AT], saved_at, grade.changed_at)
        export.accepted.append(grade)
    elif total is not None:
        export.notices[grade] = "export-undated"


def _format_graded_at(cell: str, saved_at: datetime | None, changed_at: datetime | None) -> str:
    """Return the later of `saved_at` and `changed_at` in ISO 8601, or `cell` if there is neither.

    Moodle skips a row that is older than its own record, and it cannot parse its own dates unless they are in English.
    No record in the worksheet is later than `saved_at`, and a grade that was entered by hand since is kept.
    """
    if not saved_at and re.search(r"\d", cell):  # a stored worksheet may have no time
        saved_at = datetime.now(UTC)
    latest = max(filter(None, [saved_at, changed_at]), default=None)
    return latest.isoformat(timespec="seconds") if latest else cell


def _amount(cell: str) -> float | None:
    written = AMOUNT.fullmatch(cell.strip())
    return float(f"{written[1]}.{written[2] or 0}") if written else None
