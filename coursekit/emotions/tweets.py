"""Reading the labelled tweets, and splitting them so that no text is in two sets."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from coursekit.console import CourseError, progress
from coursekit.corpora.hash_split import split_by_hash
from coursekit.emotions.tokens import tokenize
from coursekit.tables import open_table

LABELS = ("happiness", "neutral", "sadness", "worry")
# The original download has these as well. Their rows are left out.
OTHER_LABELS = ("anger", "boredom", "empty", "enthusiasm", "fun", "hate", "love", "relief", "surprise")
# Each column that we read, and the other headers that it may have.
COLUMNS = {"sentiment": ("label", "emotion"), "content": ("text", "tweet")}


class Tweet(NamedTuple):
    tokens: list[str]
    label: int  # an index into LABELS
    text: str


def tweet(text: str, label: str) -> Tweet:
    """Tokenise a text that has one of LABELS."""
    return Tweet(tokens=tokenize(text), label=LABELS.index(label), text=text)


def read_tweets(path: Path) -> list[Tweet]:
    """The tweets that have text and one of our four labels, from CrowdFlower's file or a `sentiment,content` one."""
    tweets = []
    labels_found = set()
    with open_table(path, COLUMNS) as table:
        for line, row in progress(table.records(), "Tokenising"):
            label = row["sentiment"].strip().lower()
            text = row["content"]
            if label not in LABELS + OTHER_LABELS:
                raise CourseError(f"{path}, line {line}: unknown label {label[:40]!r}. Use {', '.join(LABELS)}.")
            if label in LABELS and text.strip():
                tweets.append(tweet(text, label))
                labels_found.add(label)

    for label in LABELS:
        if label not in labels_found:
            raise CourseError(f"{path} has no tweet labelled {label!r}.")
    return tweets


def split(tweets: Iterable[Tweet], shares: Sequence[float], salt: str = "") -> list[list[Tweet]]:
    """Random sets that hold the given shares of the tweets. Tweets with the same tokens go to the same set.

    The result depends on `salt`, and not on the order of the tweets.
    """
    ordered = sorted(tweets)
    cuts = [len(ordered) * share for share in accumulate(shares[:-1])]  # the last set takes the rest
    sets = split_by_hash(ordered, key=lambda tweet: " ".join([salt, *tweet.tokens]), cuts=cuts)
    if not all(sets):
        raise CourseError(f"{len(ordered)} tweets are too few, or too much alike, to split into {len(shares)} sets.")
    return sets
