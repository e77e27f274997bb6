"""The marked tweets that a command trains and scores on."""

from collections.abc import Sequence
from functools import cached_property

from coursekit.datasets import fetch
from coursekit.spans.data import Tweet, read_tweets, split_three_ways
from coursekit.spans.options import OUTPUT, DataOptions
from coursekit.spans.sentiment import Classifier, train_classifier


class MarkedTweets:
    """The tweets of the user's file, or else the competition's. They are read when first needed."""

    def __init__(self, options: DataOptions) -> None:
        self.path = options.data
        self.options = options

    @property
    def from_competition(self) -> bool:
        return self.path is None

    @property
    def training(self) -> list[Tweet]:
        return self._splits[0]

    @property
    def development(self) -> list[Tweet]:
        """The tweets on which to choose settings."""
        return self._splits[1]

    @property
    def held_out(self) -> list[Tweet]:
        """The fixed fifth, on which nothing is trained or tuned."""
        return self._splits[2]

    def fill_in_sentiments(self, tweets: Sequence[Tweet]) -> list[Tweet]:
        """`tweets`, with each missing sentiment predicted by a classifier of the training tweets."""
        filled = list(tweets)
        unknown_rows = [row for row, tweet in enumerate(tweets) if not tweet.sentiment]
        if unknown_rows:
            sentiments = self._classify([tweets[row].text for row in unknown_rows])
            for row, sentiment in zip(unknown_rows, sentiments):
                filled[row] = tweets[row]._replace(sentiment=sentiment)
        return filled

    @cached_property
    def _splits(self) -> tuple[list[Tweet], list[Tweet], list[Tweet]]:
        path = self.path or fetch("spans")
        return split_three_ways(read_tweets(path))

    @cached_property
    def _classify(self) -> Classifier:
        return train_classifier(self.training, self.options.classifier, OUTPUT)
