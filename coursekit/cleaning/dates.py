"""The month of a date, however it is spelled. It is the month as written: no time zone is converted."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal, get_args

from dateutil import parser

DateOrder = Literal["dmy", "mdy", "ymd"]

TIME_OF_DAY = re.compile(
    r"(?:(?<=\d)T|\bat |(?<![\d:]))"  # what leads up to it
    r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"  # 22:19 or 22:19:45.000
    r"(?:\s*[ap]\.?m\b\.?)?"  # pm
    r"(?:\s*(?-i:Z|UTC|GMT|[A-Z]{1,3}[SD]T|[CEW]ET)\b)?"  # PDT
    r"(?:\s*[+-]\d\d:?(?:\d\d)?\b)?",  # -07:00
    re.IGNORECASE,
)
NUMERIC_DATE = re.compile(r"(\d{1,4})[-/. ]+(\d\d?)[-/. ]+(\d{1,4})\.?")
UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}){0,3}(?:\.\d+)?")  # in seconds, or in any unit down to nanoseconds
UNIX_EPOCH = date(1970, 1, 1)
SPREADSHEET_DAY = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?")
SPREADSHEET_EPOCH = date(1899, 12, 30)


def month_of(spelling: str, order: DateOrder | None = None) -> str:
    """The month of a date, such as `2009-04`.

    Raises ValueError if the date is unreadable or could be in two months. The message completes "the date ...".
    """
    spelling = spelling.strip()
    if not spelling:
        raise ValueError("is empty")

    unix_time = UNIX_TIME.fullmatch(spelling)
    if unix_time:
        return _month(UNIX_EPOCH + timedelta(seconds=int(unix_time[1])))
    spreadsheet_day = SPREADSHEET_DAY.fullmatch(spelling)
    if spreadsheet_day:
        return _month(SPREADSHEET_EPOCH + timedelta(days=int(spreadsheet_day[1])))

    # Parsing is slow. Without the time, all the tweets of one day share one cached result.
    day = TIME_OF_DAY.sub(" ", spelling).strip(" ,-·")
    return _month_of_day(day, order)


def _month(day: date) -> str:
    return f"{day:%Y-%m}"


@lru_cache(maxsize=2**14)
def _month_of_day(day: str, order: DateOrder | None) -> str:
    numeric = NUMERIC_DATE.fullmatch(day)
    months = _months_from_numbers(numeric.groups(), order) if numeric else _months_from_words(day, order)
    if not months:
        in_order = f" in the order {order}" if order else ""
        raise ValueError(f"is not a date with a month and a year{in_order}")
    if len(months) > 1:
        raise ValueError(f"could be in {' or '.join(sorted(months))}. Say which with --date-order dmy, mdy or ymd")
    return months.pop()


def _months_from_numbers(numbers: tuple[str, ...], order: DateOrder | None) -> set[str]:
    """Every month that three numbers, such as ("01", "02", "2020"), could be a date in."""
    if len(numbers[0]) == 4:
        orders = ["ymd"]
    elif order:
        orders = [order]
    else:
        orders = list(get_args(DateOrder))

    months = set()
    for letters in orders:
        fields = dict(zip(letters, numbers))
        year_format = "%y" if len(fields["y"]) == 2 else "%Y"
        try:
            day = datetime.strptime(f"{fields['y']} {fields['m']} {fields['d']}", f"{year_format} %m %d")
        except ValueError:
            continue
        months.add(_month(day))
    return months


def _months_from_words(day: str, order: DateOrder | None) -> set[str]:
    """Every month that a date such as "April 6th, 2009" could be in."""
    day_first = order == "dmy" and not day[:4].isdigit()
    # dateutil takes a missing month or year from `default`. If two defaults give two months, one was missing.
    try:
        first = parser.parse(day, default=datetime(2000, 1, 1), ignoretz=True, dayfirst=day_first)
        second = parser.parse(day, default=datetime(2004, 3, 1), ignoretz=True, dayfirst=day_first)
    except (ValueError, OverflowError):
        return set()
    if _month(first) != _month(second):
        return set()

    numeric = NUMERIC_DATE.search(day)  # as in "Mon 01/02/2020"
    if numeric:
        return _months_from_numbers(numeric.groups(), order)
    return {_month(first)}
