"""The `score` command: a model's mean Jaccard against the marked spans."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from coursekit.console import CourseError, info
from coursekit.files import digest_of_texts, write_whole
from coursekit.metrics import accuracy, bootstrap
from coursekit.spans.data import SENTIMENTS, Extractor, Locator, Tweet, jaccard, locate_all
from coursekit.spans.drift import span_texts
from coursekit.spans.marked import MarkedTweets
from coursekit.spans.options import OUTPUT


class Scored(msgspec.Struct):
    title: str  # of the model
    jaccards: list[float]  # of each tweet


def score_model(extractor: Extractor, marked: MarkedTweets, *, dev: bool, classify: bool) -> None:
    """Print the scores on the held-out tweets, or on the development ones. `classify` predicts the sentiments first."""
    tweets = marked.development if dev else marked.held_out
    if not tweets:
        raise CourseError(f"{marked.path} has too few tweets to set any aside for scoring.")
    info(f"{extractor.title}, on {len(tweets):,} {'development' if dev else 'held-out'} tweets")
    if classify:
        gold = [tweet.sentiment for tweet in tweets]
        hidden = [tweet._replace(sentiment="") for tweet in tweets]
        tweets = marked.fill_in_sentiments(hidden)
        predicted = [tweet.sentiment for tweet in tweets]
        info(f"Sentiment accuracy: {accuracy(gold, predicted):.4f}")
    scores = print_scores(extractor.locate, tweets, drift=extractor.drift and marked.from_competition)

    title = extractor.title
    if classify:
        title += f", after classifying with {marked.options.classifier or 'TF-IDF'}"
    same_tweets = OUTPUT / "scores" / digest_of_texts(*(f"{tweet.text}\n{tweet.span}" for tweet in tweets))
    _compare_in_pairs(Scored(title, scores.tolist()), same_tweets)


def _compare_in_pairs(scored: Scored, folder: Path) -> None:
    """Print the gain over each other model in `folder`, as it was when it was last scored, and add this one."""
    others = [msgspec.json.decode(path.read_bytes(), type=Scored) for path in folder.glob("*.json")]
    others = [other for other in others if other.title != scored.title]
    for other in sorted(others, key=lambda other: other.title):
        _print_mean(f"Gain over [{other.title}]", np.subtract(scored.jaccards, other.jaccards))
    if others:
        info("A gain is paired on the tweets. Its interval covers their choice, and not a transformer's seed.")
    write_whole(folder / f"{digest_of_texts(scored.title)}.json", msgspec.json.encode(scored))


def print_scores(locate: Locator, tweets: Sequence[Tweet], drift: bool) -> NDArray:
    """Print the mean Jaccard overall and by sentiment, beside the whole tweet's. Returns each tweet's."""
    spans = locate_all(locate, tweets)
    scores = _jaccards(span_texts(tweets, spans, drift), tweets)
    _print_mean("Jaccard", scores)
    for sentiment in SENTIMENTS:
        rows = [row for row, tweet in enumerate(tweets) if tweet.sentiment == sentiment]
        if rows:
            _print_mean(f"  {len(rows):,} {sentiment}", scores[rows])
    if drift:
        _print_mean("Without the marks' drift", _jaccards(span_texts(tweets, spans, drift=False), tweets))
    baseline = _jaccards([tweet.text for tweet in tweets], tweets)
    _print_mean("The whole tweet", baseline)
    _print_mean("Gain over the whole tweet", scores - baseline)
    return scores


def _jaccards(answers: Sequence[str], tweets: Sequence[Tweet]) -> NDArray:
    return np.array([jaccard(answer, tweet.span) for answer, tweet in zip(answers, tweets)])


def _print_mean(name: str, scores: NDArray) -> None:
    mean, low, high = bootstrap(scores)
    info(f"{name}: {mean:.4f} (95% interval {low:.4f} to {high:.4f})")
