"""How late a person's work is, and what that costs."""

import math
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from autograder.course.course import Course
from autograder.course.dates import add_calendar_time, count_late_days, depends_on_time_zone
from autograder.gradebook.overrides import GradeOverride
from autograder.gradebook.storage.state import GradebookState, Participant, Upload
from autograder.grading.results import Adjustment
from autograder.grading.scoring import late_penalty
from autograder.intake.names import letters
from autograder.intake.platforms.known import FOLDERS, PLATFORMS
from autograder.intake.sheets import Person, WorksheetStatus

ANY_DUE_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # from which to count a delay where the course has none


class LatenessResult(NamedTuple):
    days: int | None  # after any extension; None if it may be late, and nothing says by how much
    has_evidence: bool = True  # False if it is taken to be on time because nothing can show otherwise
    needs_time_zone: bool = False  # `timezone` is not set, and a change of the clocks could give another count


class LatenessFinder:
    def __init__(self, course: Course, state: GradebookState) -> None:
        self.course = course
        self._participants = state.participants
        self._participants_by_name: dict[str, list[Participant]] = defaultdict(list)
        for participant in state.participants.values():
            self._participants_by_name[letters(participant.name)].append(participant)
        self._versions: dict[str, list[Upload]] = defaultdict(list)
        for upload in state.uploads:
            self._versions[upload.name].append(upload)

    def find(self, upload: Upload, person: Person, override: GradeOverride) -> LatenessResult:
        receipt = upload.receipt
        due = override.due or self.course.settings.due
        if override.days_late is not None:
            return self._count_from_delay(timedelta(days=override.days_late), override, is_calendar_time=True)
        if receipt.days_late is not None and not override.due:
            recorded = self._count_from_delay(timedelta(days=receipt.days_late), override, is_calendar_time=True)
            return recorded._replace(needs_time_zone=receipt.needs_time_zone)
        if receipt.handed_in and due:
            zone = receipt.handed_in.tzinfo or self.course.time_zone or due.tzinfo
            is_elapsed_time = receipt.handed_in.tzinfo is not None
            return self._count_days(receipt.handed_in.replace(tzinfo=zone), due, override, is_elapsed_time)
        if receipt.marked_late:
            return LatenessResult(None)
        statuses = self._get_statuses(upload, person) if receipt.platform == "moodle" else []
        if statuses:
            status = self._select_status(statuses, upload)
            if status is None or status.delay is None:
                return LatenessResult(None)
            return self._count_from_delay(status.delay, override, is_calendar_time=False)
        if upload.legacy_result:
            return LatenessResult(upload.legacy_result.days_late)
        return LatenessResult(0, has_evidence=PLATFORMS.get(receipt.platform, FOLDERS).is_on_time_by_default)

    def _count_from_delay(self, delay: timedelta, override: GradeOverride, is_calendar_time: bool) -> LatenessResult:
        """`delay` is counted from the course's own due date."""
        due = self.course.settings.due
        if not delay:
            return LatenessResult(0)
        if override.due and not due:
            return LatenessResult(override.days_late)
        start = due or ANY_DUE_DATE
        submitted_at = add_calendar_time(start, delay, self.course.time_zone if is_calendar_time else UTC)
        return self._count_days(submitted_at, override.due or start, override, not is_calendar_time)

    def _count_days(
        self, submitted_at: datetime, due: datetime, override: GradeOverride, is_elapsed_time: bool
    ) -> LatenessResult:
        """`is_elapsed_time` is False where both times were read off one clock, so that no time zone matters."""
        zone = self.course.time_zone
        extension = timedelta(days=override.extension_days)
        grace_minutes = self.course.settings.late.grace_minutes
        days = count_late_days(submitted_at, add_calendar_time(due, extension, zone), zone, grace_minutes)
        may_need_zone = is_elapsed_time and not zone
        return LatenessResult(
            days, needs_time_zone=may_need_zone and depends_on_time_zone(submitted_at, due, extension, grace_minutes)
        )

    def _get_statuses(self, upload: Upload, person: Person) -> list[tuple[int, WorksheetStatus]]:
        """Return what the worksheets have said of `person`, each with the index of the run that first read it."""
        numbers = {student.id for student in upload.students} & person.participant_numbers
        participants = [self._participants.get(number) for number in numbers or person.participant_numbers]
        if not numbers and person.group:  # a team's upload, perhaps to an assignment with other participant numbers
            namesakes = self._participants_by_name.get(letters(person.name), [])
            participants += [participant for participant in namesakes if participant.group == person.group]
        statuses = (status for participant in participants if participant for status in participant.statuses)
        return sorted(statuses, key=lambda status: status[0])

    def _select_status(self, statuses: list[tuple[int, WorksheetStatus]], upload: Upload) -> WorksheetStatus | None:
        """Return the status from a worksheet that was read while `upload` was the student's latest version."""
        versions = [version for version in self._versions[upload.name] if not version.copy_of]
        original = next((version for version in versions if version.content == (upload.copy_of or None)), upload)
        run_indexes = [version.run_index for version in versions]
        start = max((index for index in run_indexes if index < original.run_index), default=-1)
        end = min((index for index in run_indexes if index > original.run_index), default=math.inf)
        before = [status for run_index, status in statuses if run_index < original.run_index]
        current = [status for run_index, status in statuses if original.run_index <= run_index < end]
        if before and not current and not before[-1].is_draft:
            # A worksheet that came first is about this version if it is the first, or if it shows a new submission.
            is_new = (
                any(status.submission != before[-1].submission for status in before)
                and statuses[len(before) - 1][0] > start
            )
            current = before[-1:] if start < 0 or is_new else []
        if not current:  # it is on time if a later version is
            later = (status for run_index, status in statuses if run_index >= end)
            return next((status for status in later if status.delay == timedelta()), None)
        # An extension changes the delay of the same submission. Another submission's is not this version's.
        latest = {status.submission: status for _, status in statuses}
        submissions = [status.submission for status in current if status.submitted_at and status.delay is not None]
        if len({latest[submission].delay for submission in submissions}) > 1:
            return None
        return latest[current[-1].submission]


def compute_penalties(
    course: Course, earned: Mapping[str, float], days: Mapping[str, int], override: GradeOverride
) -> list[Adjustment]:
    """Both mappings are by part, since parts that were handed in apart can be late by different amounts."""
    free_days = course.settings.late.free_days if override.free_late_days is None else override.free_late_days
    parts_by_days = defaultdict(list)
    for part, day_count in days.items():
        parts_by_days[day_count].append(part)
    penalties = []
    for day_count, parts in parts_by_days.items():
        penalty = late_penalty(course, sum(earned[part] for part in parts), day_count, free_days)
        if penalty:
            if len(parts_by_days) > 1:
                penalty.reason += f" {', '.join(parts)}"
            penalties.append(penalty)
    return penalties
