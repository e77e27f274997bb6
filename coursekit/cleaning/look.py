"""The --look option: what a scrape holds, and what the cleaners make of it so far."""

from collections import Counter
from collections.abc import Mapping

from coursekit.cleaning.options import CleaningOptions
from coursekit.cleaning.scrape import Cleaner, month_at
from coursekit.console import CourseError, info, is_written, progress
from coursekit.corpora.reading import read_columns

SHOWN = 8  # tweets
BAR_WIDTH = 50


def look_at_scrape(options: CleaningOptions, cleaners: Mapping[str, Cleaner]) -> None:
    tweets: list[str] = []
    month_counts: Counter[str] = Counter()
    rows = read_columns(options.scrape_file, options.layout.columns("text", "date"), options.encoding)
    for line, (text, date) in progress(rows, "Reading"):
        if not text.strip():
            continue
        month_counts[month_at(line, date, options)] += 1
        if len(tweets) < SHOWN:
            tweets.append(text)
    if not tweets:
        raise CourseError(f"{options.scrape_file} has no tweets.")

    info(f"{options.scrape_file} has {month_counts.total():,} tweets with a text")
    most = max(month_counts.values())
    for month, count in sorted(month_counts.items()):
        print(f"{month} {count:>9,} {'#' * round(BAR_WIDTH * count / most)}")

    written = {name: clean for name, clean in cleaners.items() if is_written(clean, "rain")}
    for tweet in tweets:
        print(f"\ntweet  {tweet!r}")
        for name, clean in written.items():
            print(f"{name}  {clean(tweet)!r}")
    if len(written) < len(cleaners):
        print("\nEach cleaner that you write will show its result here.")
