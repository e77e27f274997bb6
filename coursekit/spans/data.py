"""Tweets with marked spans: reading them, the fixed split, and the Jaccard score."""

import string
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from coursekit.console import CourseError
from coursekit.corpora.hash_split import split_by_hash
from coursekit.tables import Columns, open_table

SENTIMENTS = ("negative", "neutral", "positive")
SPLIT_SEED = 0
HELD_OUT_PARTS = 5  # a fifth of all tweets
DEVELOPMENT_PARTS = 20  # a twentieth of the rest

COLUMNS: Columns = {
    "textID": ("id", "tweet_id"),
    "text": ("tweet", "content"),
    "sentiment": ("label",),
    "selected_text": ("span",),
}


class Tweet(NamedTuple):
    text: str
    sentiment: str  # one of SENTIMENTS, or "" when it is not known
    span: str = ""  # the marked part of `text`; "" in a tweet to predict
    id: str = ""


# A function that gives (start, end) for each tweet, such that its predicted span is text[start:end].
Locator = Callable[[Sequence[Tweet]], list[tuple[int, int]]]


class Extractor(NamedTuple):
    """A trained model of either kind, as the commands see it."""

    locate: Locator
    name: str  # for file names
    title: str  # for people
    drift: bool  # whether it was trained with the drift removed; see drift.py


def with_apostrophes(text: str) -> str:
    """The data set has backticks in their place. One character replaces another, so no position changes."""
    return text.replace("`", "'")


def words(text: str) -> list[str]:
    """One word for each of `text.split()`, in lower case and without the punctuation round it. ":)" stays."""
    typed_words = with_apostrophes(text).lower().split()
    return [word.strip(string.punctuation) or word for word in typed_words]


def jaccard(first: str, second: str) -> float:
    """The number of words in both texts over the number in either, ignoring case. Two empty texts score 1."""
    first_words = set(first.lower().split())
    second_words = set(second.lower().split())
    in_either = first_words | second_words
    if not in_either:
        return 1.0
    return len(first_words & second_words) / len(in_either)


def read_tweets(path: Path, marked: bool = True) -> list[Tweet]:
    """Every row of a CSV file. With `marked=False` only the text column is required, and spans are not read."""
    required_names = ["text", "sentiment", "selected_text"] if marked else ["text"]
    required = {name: COLUMNS[name] for name in required_names}
    tweets = []
    with open_table(path, required, optional=COLUMNS) as table:
        for line, row in table.records():
            sentiment = row.get("sentiment", "").strip().lower()
            may_be_unknown = not marked and not sentiment
            if sentiment not in SENTIMENTS and not may_be_unknown:
                choices = "negative, neutral or positive"
                raise CourseError(f"{path}, line {line}: the sentiment {sentiment!r} is not {choices}.")
            span = row["selected_text"].strip() if marked else ""
            if span not in row["text"]:
                raise CourseError(f"{path}, line {line}: the selected_text {span[:60]!r} is not part of the text.")
            tweet_id = row.get("textID", str(line)).strip()
            tweets.append(Tweet(text=row["text"], sentiment=sentiment, span=span, id=tweet_id))
    if not tweets:
        raise CourseError(f"{path} has a header but no tweets.")
    return tweets


def split(tweets: Sequence[Tweet], parts: int = HELD_OUT_PARTS) -> tuple[list[Tweet], list[Tweet]]:
    """Set aside one tweet in `parts`. Returns the rest, and those set aside. Repeated texts stay on one side."""
    set_aside, rest = split_by_hash(tweets, key=lambda tweet: f"{SPLIT_SEED} {tweet.text}", cuts=[len(tweets) // parts])
    return rest, set_aside


def split_three_ways(tweets: Sequence[Tweet]) -> tuple[list[Tweet], list[Tweet], list[Tweet]]:
    """The training, development and held-out tweets."""
    rest, held_out = split(tweets, HELD_OUT_PARTS)
    training, development = split(rest, DEVELOPMENT_PARTS)
    return training, development, held_out


def needs_model(tweet: Tweet) -> bool:
    """False for a neutral or blank tweet, whose span is always its whole text."""
    return tweet.sentiment != "neutral" and bool(tweet.text.strip())


def locate_all(locate: Locator, tweets: Sequence[Tweet]) -> list[tuple[int, int]]:
    """The (start, end) of every tweet's span. The model gets only the tweets that need it, without their marks."""
    questions = [Tweet(tweet.text, tweet.sentiment) for tweet in tweets if needs_model(tweet)]
    answers = iter(locate(questions))
    spans = []
    for tweet in tweets:
        spans.append(next(answers) if needs_model(tweet) else whole_text(tweet.text))
    return spans


def whole_text(text: str) -> tuple[int, int]:
    """The (start, end) of the whole text, without the white space round it."""
    end = len(text.rstrip())
    start = end - len(text.strip())
    return start, end
