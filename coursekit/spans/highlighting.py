"""The `extract` command: showing the span of each tweet that the user gives."""

import sys
from collections.abc import Iterable, Iterator

from coursekit.console import CourseError, warn
from coursekit.spans.data import Locator, Tweet, locate_all
from coursekit.spans.marked import MarkedTweets

SPAN_STYLE = "bold black on yellow"


def typed_lines() -> Iterator[str]:
    """Yield each line of standard input as it arrives."""
    if sys.stdin.isatty():
        warn("Type a tweet and press Enter. Ctrl-C ends.")
    try:
        for line in sys.stdin:
            yield line.rstrip("\n")
    except UnicodeDecodeError as error:
        raise CourseError(f"the input is not {error.encoding.upper()} text.") from error


def highlight(locate: Locator, marked: MarkedTweets, texts: Iterable[str], sentiment: str) -> None:
    """Print each text with its span in brackets, and in colour on a terminal. An empty `sentiment` is predicted."""
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for typed in texts:
        text = typed.encode(errors="replace").decode()  # a tokenizer fails on bytes that were not valid text
        if not text.strip():
            console.print(Text("(an empty text has no span)"))
            continue
        [tweet] = marked.fill_in_sentiments([Tweet(text, sentiment)])
        [(start, end)] = locate_all(locate, [tweet])
        label = sentiment or f"{tweet.sentiment} (predicted)"
        styled_span = (f"[{text[start:end]}]", SPAN_STYLE)
        console.print(Text.assemble(f"{label}: ", text[:start], styled_span, text[end:]))
