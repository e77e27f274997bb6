"""Storing the roster and the worksheet that a run was given."""

from pathlib import Path

from autograder.gradebook.roster.class_lists import read_class_list
from autograder.gradebook.storage.state import GradebookState, Participant
from autograder.intake.platforms.moodle import read_statuses
from autograder.intake.sheets import Sheet


def import_sheets(state: GradebookState, roster: Path | None, worksheet: Path | None, grade_column: str | None) -> None:
    """A sheet that is named replaces the stored one."""
    earlier = state.worksheet or state.roster
    if roster:
        state.roster = read_class_list(roster)
    if worksheet:
        state.worksheet = read_class_list(worksheet, otherwise="moodle")
    to_fill = state.worksheet or state.roster
    if to_fill:
        earlier_column = earlier.grade_column if earlier and earlier.header == to_fill.header else ""
        to_fill.grade_column = grade_column or earlier_column
    for sheet, path in ((state.roster, roster), (state.worksheet, worksheet)):
        if sheet and path and sheet.platform == "moodle":
            _record_statuses(state, sheet, path.stat().st_mtime)


def _record_statuses(state: GradebookState, sheet: Sheet, saved_at: float) -> None:
    """Keep each new status, since a worksheet shows the lateness only of the submission that Moodle had then."""
    for number, person, status in read_statuses(sheet, saved_at):
        participant = state.participants.setdefault(number, Participant(person.name, person.group, []))
        participant.name, participant.group = person.name, person.group
        known = [earlier for _, earlier in participant.statuses]
        is_update = bool(known) and status.submission == known[-1].submission and status != known[-1]
        if is_update or all(status.submission != earlier.submission for earlier in known):
            participant.statuses.append((state.run_count, status))
