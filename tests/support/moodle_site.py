"""A test double of a Moodle assignment: its offline grading worksheet and its importer. It uses no product code.

The rules were read in moodle/moodle and were not compared with a live site:

| Rule | File |
|---|---|
| Which rows are stored, before and after multiple markers | mod/assign/feedback/offline/locallib.php |
| Required columns, identifiers and dates | mod/assign/feedback/offline/importgradeslib.php |
| The worksheet | mod/assign/gradingtable.php |
| Durations and numbers | lib/moodlelib.php |
| Five decimals in a grade | mod/assign/db/install.xml |
"""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from support.importers import ImportResult, parse_csv

UNPARSED_DATE = datetime.fromtimestamp(0, UTC)  # PHP's strtotime returns false, which counts as 0
DATE_TOLERANCE = timedelta(seconds=60)


class Language(NamedTuple):
    identifier: str
    name: str
    grade: str
    maximum: str
    scale: str
    is_changeable: str
    modified_at: str
    comment: str
    participant: str
    yes: str
    no: str
    decimal_separator: str
    date_format: str


ENGLISH = Language(
    *("Identifier", "Full name", "Grade", "Maximum grade", "Scale", "Grade can be changed", "Last modified (grade)"),
    *("Feedback comments", "Participant ", "Yes", "No", ".", "%A, %d %B %Y, %I:%M %p"),
)
GERMAN = Language(
    *("ID", "Vollständiger Name", "Bewertung", "Bestwertung", "Skala", "Bewertung kann geändert werden"),
    *("Zuletzt geändert (Bewertung)", "Feedback als Kommentar", "Teilnehmer/in", "Ja", "Nein", ","),
    "Montag, %d. März %Y, %H:%M",  # only its being German matters
)


@dataclass
class Participant:
    name: str
    grade: float | None = None
    modified_at: datetime | None = None  # None if there is no grade record. A record may have no grade.
    comment: str = ""
    is_locked: bool = False
    delay: timedelta = timedelta()


@dataclass
class MoodleSite:
    participants: dict[str, Participant]  # by participant number
    language: Language = ENGLISH
    has_multiple_markers: bool = True  # the recent importer
    maximum: float = 100  # 0 for the grade type "None"
    scale: list[str] = field(default_factory=list)
    decimal_count: int = 2

    def download_worksheet(self):
        language = self.language
        grade_type = {language.maximum: self._format_number(self.maximum)} if self.maximum else {}
        rows = [
            {
                language.identifier: language.participant + number,
                language.name: participant.name,
                "Status": f"Submitted for grading - {format_duration(participant.delay)} late"
                if participant.delay
                else "Submitted for grading",
                language.grade: self._format_number(participant.grade),
                **({language.scale: "\n".join(self.scale)} if self.scale else grade_type),
                language.is_changeable: language.no if participant.is_locked else language.yes,
                language.modified_at: f"{participant.modified_at:{language.date_format}}"
                if participant.modified_at
                else "-",
                language.comment: participant.comment,
            }
            for number, participant in self.participants.items()
        ]
        text = io.StringIO()
        csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
        return text.getvalue()

    def import_worksheet(self, text, ignores_dates=False):
        """Store the grades and comments of `text`. `ignores_dates` is the box that allows updating newer records."""
        language = self.language
        header, rows = parse_csv(text)
        is_valid = {language.identifier, language.grade, language.modified_at} <= set(header)
        result = ImportResult()
        for cells in (dict(zip(header, row)) for row in rows):
            number = cells.get(language.identifier, "")[len(language.participant) :]
            participant = self.participants.get(number)
            if participant and is_valid:
                self._import_row(participant, cells, ignores_dates)
            offered = parse_number(cells.get(language.grade, ""), language)
            if offered is not None and (not participant or participant.grade != round(offered, 5)):
                result.skipped.add(number)
        result.stored = {number: item.grade for number, item in self.participants.items() if item.grade is not None}
        return result

    def _import_row(self, participant, cells, ignores_dates):
        sheet_time = parse_date(cells[self.language.modified_at])
        if not ignores_dates and participant.modified_at and participant.modified_at > sheet_time + DATE_TOLERANCE:
            return
        cell = cells[self.language.grade]
        if self.scale:
            grade = self.scale.index(cell) + 1 if cell in self.scale else None
        else:
            grade = parse_number(cell, self.language)
        is_storable = grade is not None and (self.scale or 0 <= grade <= self.maximum) and not participant.is_locked
        if is_storable and grade != participant.grade and (grade or not self.has_multiple_markers):
            participant.grade, participant.modified_at = round(grade, 5), datetime.now(UTC)
        comment = cells.get(self.language.comment, participant.comment)
        if comment != participant.comment:  # even where the grade is locked
            participant.comment, participant.modified_at = comment, datetime.now(UTC)

    def _format_number(self, value):
        return "" if value is None else f"{value:.{self.decimal_count}f}".replace(".", self.language.decimal_separator)


def rebuild_site(header, rows):
    """Return the site that a worksheet with `header` and `rows` came from, or None if its language is not known here."""
    language = next((language for language in (ENGLISH, GERMAN) if language.grade in header), None)
    if not language:
        return None
    site = MoodleSite({}, language, maximum=float("inf"))
    for row in rows:
        cells = {title.capitalize(): cell for title, cell in zip(header, row)}  # once "Maximum Grade"
        date = cells.get(language.modified_at.capitalize(), "-")
        site.participants[cells[language.identifier.capitalize()][len(language.participant) :]] = Participant(
            name="",
            grade=parse_number(cells[language.grade], language),
            modified_at=None if date == "-" else max(parse_date(date), datetime(2000, 1, 1, tzinfo=UTC)),
            is_locked=cells.get(language.is_changeable.capitalize()) == language.no,
        )
        site.maximum = parse_number(cells.get(language.maximum, ""), language) or site.maximum
    return site


def parse_number(cell, language):
    """Return None for an empty `cell`. Like PHP's cast to float, read its leading number, or else 0."""
    text = cell.replace(" ", "").replace(language.decimal_separator, ".")
    leading = re.match(r"[-+]?\d+(\.\d*)?(e[-+]?\d+)?", text)
    return (float(leading[0]) if leading else 0.0) if text else None


def parse_date(cell):
    """Read ISO 8601 and Moodle's English format, as strtotime does."""
    with suppress(ValueError):
        return datetime.fromisoformat(cell).astimezone(UTC)
    with suppress(ValueError):
        return datetime.strptime(cell, ENGLISH.date_format).replace(tzinfo=UTC)
    return UNPARSED_DATE


def format_duration(duration):
    """Return the largest unit of `duration`, and the next one down unless that is 0."""
    minute_count, second_count = divmod(duration.seconds, 60)
    amounts = [(duration.days, "day"), *zip(divmod(minute_count, 60), ("hour", "min")), (second_count, "sec")]
    start = next(index for index, (amount, _) in enumerate(amounts) if amount)
    return " ".join(f"{amount} {unit}{'s' * (amount > 1)}" for amount, unit in amounts[start : start + 2] if amount)
