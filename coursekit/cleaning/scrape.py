"""Cleaning a scrape in two passes, so that memory does not grow with its size.

The first pass cleans each tweet into a temporary file, and counts each month's tweets. The second reads that file
back, and draws the sample.
"""

import csv
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from coursekit.cleaning.dates import month_of
from coursekit.cleaning.options import CleaningOptions
from coursekit.console import CourseError, info, progress, warn
from coursekit.corpora.reading import read_columns
from coursekit.files import replacing
from coursekit.tables import write_table

# The student's functions.
Cleaner = Callable[[str], str]
JoinMonths = Callable[[dict[str, int], int], list[list[str]]]
Draw = Callable[[Iterable[tuple[str, Any]], dict[str, int], int, random.Random], Iterable[Any]]

Row = list[str]  # a cleaned text, then the cells of the --keep columns


def clean_scrape(options: CleaningOptions, *, clean: Cleaner, join_months: JoinMonths, draw: Draw) -> None:
    """Clean the scrape, draw each month's tweets unless all are wanted, and write them to the output file."""
    out = options.output_file
    if out.is_dir() or (out.exists() and out.samefile(options.scrape_file)):
        raise CourseError(f"--out {out} is a folder, or the scrape itself. Name a new file.")

    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as temporary:
        month_counts = _clean_into(temporary, clean, options)
        temporary.seek(0)
        lines = progress(csv.reader(temporary), "Writing", month_counts.total())
        rows: Iterable[Row]
        if options.all:
            rows = (cells[1:] for cells in lines)
        else:
            period_of, period_sizes = _group_months(month_counts, join_months, options.quota)
            tweets = ((period_of[cells[0]], cells[1:]) for cells in lines)
            rows = draw(tweets, period_sizes, options.quota, random.Random(options.seed))
        written = _write_tweets(out, ["text", *options.keep], rows)
    info(f"Wrote {written:,} tweets to {out} ({options.profile} profile)")


def _clean_into(file: IO[str], clean: Cleaner, options: CleaningOptions) -> Counter[str]:
    """Write a CSV line for each tweet that has text left: its month, then its Row. Returns each month's count."""
    needed = ["text"] if options.all else ["text", "date"]
    columns = options.layout.columns(*needed)
    for header in options.keep:
        columns.setdefault(header, ())
    kept_positions = [list(columns).index(header) for header in options.keep]

    writer = csv.writer(file)
    month_counts: Counter[str] = Counter()
    empty = 0
    for line, cells in progress(read_columns(options.scrape_file, columns, options.encoding), "Cleaning"):
        text = clean(cells[0])
        if not text:
            empty += 1
            continue
        month = "" if options.all else month_at(line, cells[1], options)
        month_counts[month] += 1
        kept_cells = [cells[position] for position in kept_positions]
        writer.writerow([month, text, *kept_cells])

    if not month_counts:
        raise CourseError(f"{options.scrape_file} has no tweet with any text left after cleaning.")
    info(f"Read {month_counts.total() + empty:,} tweets; left out {empty:,} that are empty after cleaning")
    return month_counts


def month_at(line: int, date: str, options: CleaningOptions) -> str:
    try:
        return month_of(date, options.date_order)
    except ValueError as cause:
        raise CourseError(f"{options.scrape_file}, line {line}: the date {date[:60]!r} {cause}.") from None


def _group_months(
    month_counts: Counter[str], join_months: JoinMonths, quota: int
) -> tuple[dict[str, str], dict[str, int]]:
    """Join small months into periods, and print them. Returns each month's period, and each period's size."""
    period_of = {}
    period_sizes = {}
    for months in join_months(dict(month_counts), quota):
        period = months[0] if len(months) == 1 else f"{months[0]} to {months[-1]}"
        size = 0
        for month in months:
            period_of[month] = period
            size += month_counts[month]
        period_sizes[period] = size
        info(f"{period}: {min(size, quota):,} of {size:,}")
    if month_counts.total() < quota:
        warn(f"The whole scrape has fewer than {quota:,} tweets, so all are kept. Lower --per-month.")
    return period_of, period_sizes


def _write_tweets(path: Path, header: list[str], rows: Iterable[Row]) -> int:
    """Write a CSV file if the name ends in .csv, and otherwise a text on each line. Returns the number of tweets."""
    written = 0

    def counted_rows() -> Iterator[Row]:
        nonlocal written
        for row in rows:
            written += 1
            yield row

    if path.suffix.lower() == ".csv":
        write_table(path, header, counted_rows())
    else:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            for row in counted_rows():
                file.write(f"{row[0]}\n")
    return written
