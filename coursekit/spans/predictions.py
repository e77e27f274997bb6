"""The `predict` command: writing a span for each row of a file."""

from pathlib import Path

from coursekit.console import CourseError, info, warn
from coursekit.datasets import fetch
from coursekit.spans.data import Extractor, locate_all, read_tweets
from coursekit.spans.drift import span_texts
from coursekit.spans.marked import MarkedTweets
from coursekit.tables import write_table


def write_predictions(extractor: Extractor, marked: MarkedTweets, file: Path | None, out: Path) -> None:
    """Write textID,selected_text to `out` for each row of `file`, or of the competition's test.csv if that is None."""
    for_competition = file is None
    source = file or fetch("spans-test")
    if out.is_dir() or _same_file(out, source) or _same_file(out, marked.path):
        raise CourseError(f"{out} is a folder or an input file. Name another file with --out.")

    tweets = read_tweets(source, marked=False)
    unknown = sum(not tweet.sentiment for tweet in tweets)
    if unknown:
        warn(f"{unknown:,} of {len(tweets):,} rows have no sentiment, so it is predicted first.")
    tweets = marked.fill_in_sentiments(tweets)
    spans = locate_all(extractor.locate, tweets)
    texts = span_texts(tweets, spans, drift=extractor.drift and for_competition)

    rows = [(tweet.id, text) for tweet, text in zip(tweets, texts)]
    # The competition needs exact spans. Any other file may be opened in a spreadsheet, so formulas are disarmed.
    write_table(out, ("textID", "selected_text"), rows, guard=not for_competition)
    info(f"Wrote {len(rows):,} rows to {out}")


def _same_file(out: Path, other: Path | None) -> bool:
    return other is not None and out.exists() and out.samefile(other)
