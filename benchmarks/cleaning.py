"""Both cleaning profiles against their peers, on one core, on real tweets that do not repeat."""

import runpy
from collections.abc import Iterable
from pathlib import Path

import preprocessor
from nltk.stem import PorterStemmer
from nltk.tokenize import TweetTokenizer
from timing import Row, seconds

from coursekit import datasets
from coursekit.cleaning.words import stem
from coursekit.corpora.layout import Layout
from coursekit.corpora.loading import load_corpus
from coursekit.corpora.reading import read_columns

SOLUTION = Path(__file__).parents[1] / "solutions/labs/cleaning/cleaning.py"
MOST = 30_000  # tweets from each data set


def rows() -> Iterable[Row]:
    ours = runpy.run_path(str(SOLUTION))
    crowdflower = [text for _, (text,) in read_columns(datasets.fetch("crowdflower"), Layout().columns("text"))]
    tweets = list(dict.fromkeys(load_corpus("sentiment140", Layout()).texts[:MOST] + crowdflower[:MOST]))
    tokenizer, porter = TweetTokenizer(preserve_case=False, strip_handles=True), PorterStemmer()

    def heavy() -> list[str]:
        stem.cache_clear()  # or a repeat would find every stem ready
        return [ours["clean_heavy"](tweet) for tweet in tweets]

    yield Row(
        f"Light cleaning of {len(tweets):,} tweets",
        "tweet-preprocessor",
        seconds(lambda: [preprocessor.clean(tweet) for tweet in tweets]),
        seconds(lambda: [ours["clean_light"](tweet) for tweet in tweets]),
        2,
    )
    yield Row(
        f"Heavy cleaning of {len(tweets):,} tweets",
        "NLTK's TweetTokenizer with Porter",
        seconds(lambda: [[porter.stem(token) for token in tokenizer.tokenize(tweet)] for tweet in tweets]),
        seconds(heavy),
        5,
    )
