"""Task spans.counts: weigh each word of a tweet, and take the run of words with the highest sum.

The provided code returns the whole tweet when it is neutral, or when no run has a sum above 0.
Run `python span_counts.py -h` for the commands.
"""

from collections import Counter
from collections.abc import Sequence

from coursekit.spans.commands import counts_command
from coursekit.spans.data import SENTIMENTS, Tweet, words


def word_weights(tweets: Sequence[Tweet]) -> dict[str, dict[str, float]]:
    """weights[sentiment][word], for each sentiment and every word that `words` finds in any tweet's text.

        weight = the share of that sentiment's tweets that hold the word - its shares in the other two sentiments

    A word in 3 of 4 positive, 1 of 2 neutral and 0 of 5 negative tweets has the positive weight 3/4 - 1/2 - 0.
    You may leave out stop words, but never a negator such as "not". A sentiment with no tweets has shares of 0.
    """
    raise NotImplementedError("write word_weights (spans.counts)")


def best_run(weights: list[float]) -> tuple[int, int]:
    """(start, stop) with the highest sum(weights[start:stop]), in time linear in the number of weights.

    There is at least one weight. [-1, 3, -1, 2, -4, 1] gives (1, 4).
    """
    raise NotImplementedError("write best_run (spans.counts)")


class CountModel:
    """`word_weights` alone is enough to pass. To do better, also count the words of each `tweet.span`."""

    def __init__(self, tweets: Sequence[Tweet]) -> None:
        raise NotImplementedError("write __init__ (spans.counts)")

    def weigh(self, tweet_words: list[str], sentiment: str) -> list[float]:
        """A weight for each of a positive or negative tweet's `words`, of which some may be new."""
        raise NotImplementedError("write weigh (spans.counts)")


if __name__ == "__main__":
    counts_command(CountModel, best_run)
