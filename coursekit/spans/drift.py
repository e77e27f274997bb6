"""Drift: a fault in the positions of the data set's marked spans.

The positions seem to have been counted in a copy of each tweet with single spaces. So after n extra spaces, where n is
at least 2, a mark starts n characters early and ends n - 2 characters early:

    " hey you!  totally adore it"    meant: "adore"    marked: "y adore"

The drift is removed before training, and added to predictions that are scored against the data set's marks.
"""

import re
from collections.abc import Sequence

from coursekit.spans.data import Tweet

MAX_SHIFT = 40  # characters; it keeps the search short in a long text
WORD_START = re.compile(r"(?<!\S)\S")


def span_texts(tweets: Sequence[Tweet], spans: Sequence[tuple[int, int]], drift: bool) -> list[str]:
    """The text of each tweet's (start, end), with the drift added if `drift`."""
    texts = []
    for tweet, (start, end) in zip(tweets, spans):
        texts.append(add_drift(tweet.text, start, end) if drift else tweet.text[start:end])
    return texts


def add_drift(text: str, start: int, end: int) -> str:
    """The span text[start:end] as the data set would have marked it."""
    span = text[start:end]
    shift = _extra_spaces(text, start)
    if shift < 2 or span == text.strip():
        return span
    drifted = text[start - shift : end - shift + 2].strip()
    return drifted or span


def remove_drift(text: str, span: str) -> tuple[int, int]:
    """The (start, end) of the characters that a marked span was meant to cover."""
    start, end = find_span(text, span)
    if span == text.strip():
        return start, end
    # Look for a word in the mark whose start would have drifted to where the mark starts.
    for word in WORD_START.finditer(text, start, min(end, start + MAX_SHIFT)):
        shift = _extra_spaces(text, word.start())
        if shift >= 2 and text[word.start() - shift :].lstrip() == text[start:]:
            meant_end = len(text[: end + shift - 2].rstrip())
            return word.start(), meant_end
    return start, end


def find_span(text: str, span: str) -> tuple[int, int]:
    """The (start, end) of `span` in `text`. A whole word is preferred: "fun" rather than the start of "funny"."""
    whole_words = re.search(rf"(?<!\w){re.escape(span)}(?!\w)", text)
    start = whole_words.start() if whole_words else text.index(span)
    return start, start + len(span)


def _extra_spaces(text: str, position: int) -> int:
    """How many characters of white space come before `position`, not counting one between each two words."""
    before = text[:position] + "x"  # stands for the word at `position`, so that the space before it is not extra
    single_spaced = " ".join(before.split())
    return len(before) - len(single_spaced)
