"""The course's time zone, and counting late days in it."""

import math
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from autograder.course.toml_files import convert
from coursekit.console import CourseError

ONE_DAY = timedelta(days=1)
MAX_CLOCK_CHANGE = timedelta(hours=1)


def read_time_zone(name: object, path: Path) -> ZoneInfo | None:
    """Return the zone that the key `timezone` of the file `path` names, or None if `name` is empty."""
    key: str = convert(name, str, path, "timezone")
    try:
        return ZoneInfo(key) if key else None
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise CourseError(f"{path}: timezone: {key!r} is not an IANA time zone such as 'America/New_York'.") from error


def localize_due_dates(table: dict[str, Any], zone: tzinfo | None) -> dict[str, Any]:
    """Return a copy of the TOML `table` in which each `due` that has no offset, at any depth, is in `zone`."""
    localized = {}
    for key, value in table.items():
        if isinstance(value, dict):
            value = localize_due_dates(value, zone)
        elif key == "due" and isinstance(value, datetime) and not value.tzinfo and zone:
            value = value.replace(tzinfo=timezone(value.replace(tzinfo=zone).utcoffset() or timedelta()))
        localized[key] = value
    return localized


@cache
def _list_all_zones() -> list[ZoneInfo]:
    return list(map(ZoneInfo, available_timezones()))


def add_calendar_time(start: datetime, duration: timedelta, zone: tzinfo | None) -> datetime:
    """Return the time at which clocks in `zone` are `duration` past `start`. With no `zone`, a day has 24 hours."""
    return start.astimezone(zone or start.tzinfo) + duration


def depends_on_time_zone(submitted_at: datetime, due: datetime, extension: timedelta, grace_minutes: float) -> bool:
    """Return whether the calendar of any time zone would give another count than days of 24 hours do."""

    def count(time: datetime, zone: tzinfo | None) -> int:
        return count_late_days(time, add_calendar_time(due, extension, zone), zone, grace_minutes)

    if count(submitted_at - MAX_CLOCK_CHANGE, None) == count(submitted_at + MAX_CLOCK_CHANGE, None):
        return False
    days_without_zone = count(submitted_at, None)
    return any(count(submitted_at, zone) != days_without_zone for zone in _list_all_zones())


def count_late_days(submitted_at: datetime, due: datetime, zone: tzinfo | None, grace_minutes: float) -> int:
    """Return the number of days begun between `due` and `submitted_at`, or 0 within `grace_minutes`.

    In `zone`, each day ends at the clock time of `due`, so it may have 23 or 25 hours.
    """
    if submitted_at.timestamp() - due.timestamp() <= 60 * grace_minutes:
        return 0
    zone = zone or UTC
    # Subtracting datetimes of one zone compares their clock times.
    return max(math.ceil((submitted_at.astimezone(zone) - due.astimezone(zone)) / ONE_DAY), 1)
