"""Which columns of a user's CSV file hold the text, the label and the date."""

from collections.abc import Sequence
from dataclasses import dataclass

# The headers that are recognised for each column, besides its name.
USUAL_HEADERS = {
    "text": ("tweet", "tweet_text", "full_text", "content", "raw_content", "body", "review", "sentence", "message"),
    "label": ("sentiment", "polarity", "class", "target", "category"),
    "date": ("created_at", "datetime", "timestamp", "tweet_date", "created", "time"),
}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What the user said about their file. None means one of the usual encodings or headers."""

    encoding: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    date_column: str | None = None

    def columns(self, *names: str) -> dict[str, Sequence[str]]:
        """For each of `names` ("text", "label" or "date") in order, the header to look for and its alternatives."""
        given = {"text": self.text_column, "label": self.label_column, "date": self.date_column}
        columns: dict[str, Sequence[str]] = {}
        for name in names:
            header = given[name]
            if header:
                columns[header] = ()
            else:
                columns[name] = USUAL_HEADERS[name]
        return columns
