"""Task spans.counts: weigh each word of a tweet, and take the run of words with the highest sum.

The provided code returns the whole tweet when it is neutral, or when no run has a sum above 0.
Run `python span_counts.py -h` for the commands.
"""

from collections import Counter
from collections.abc import Sequence

from coursekit.spans.commands import counts_command
from coursekit.spans.data import SENTIMENTS, Tweet, words

# BEGIN SOLUTION
# These three were chosen on a quarter of the training tweets.
SMOOTHING = 3  # a rare word counts as if it had also gone unmarked this often
WORD_COST = 0.1  # what a word must be worth to join the span
SHORT_TWEET_COST = 0.5  # shared among a tweet's words, since a short tweet is often marked whole
# END SOLUTION


def word_weights(tweets: Sequence[Tweet]) -> dict[str, dict[str, float]]:
    """weights[sentiment][word], for each sentiment and every word that `words` finds in any tweet's text.

        weight = the share of that sentiment's tweets that hold the word - its shares in the other two sentiments

    A word in 3 of 4 positive, 1 of 2 neutral and 0 of 5 negative tweets has the positive weight 3/4 - 1/2 - 0.
    You may leave out stop words, but never a negator such as "not". A sentiment with no tweets has shares of 0.
    """
    # BEGIN SOLUTION spans.counts
    sizes = Counter(tweet.sentiment for tweet in tweets)
    holding = Counter((tweet.sentiment, word) for tweet in tweets for word in set(words(tweet.text)))
    weights = {sentiment: {word: 0.0 for _, word in holding} for sentiment in SENTIMENTS}
    for (source, word), count in holding.items():
        share = count / sizes[source]
        for sentiment in SENTIMENTS:
            weights[sentiment][word] += share if sentiment == source else -share
    return weights
    # END SOLUTION


def best_run(weights: list[float]) -> tuple[int, int]:
    """(start, stop) with the highest sum(weights[start:stop]), in time linear in the number of weights.

    There is at least one weight. [-1, 3, -1, 2, -4, 1] gives (1, 4).
    """
    # BEGIN SOLUTION spans.counts
    best, best_total = (0, 1), weights[0]
    start, total = 0, 0.0
    for position, weight in enumerate(weights):
        if total <= 0:  # what came before can only lower a run that ends here
            start, total = position, 0.0
        total += weight
        if total > best_total:
            best, best_total = (start, position + 1), total
    return best
    # END SOLUTION


class CountModel:
    """`word_weights` alone is enough to pass. To do better, also count the words of each `tweet.span`."""

    def __init__(self, tweets: Sequence[Tweet]) -> None:
        # BEGIN SOLUTION spans.counts
        self.weights = word_weights(tweets)
        # What each word would have scored as the whole answer: 1 where it alone was marked, 1/2 as one of two...
        seen = Counter((tweet.sentiment, word) for tweet in tweets for word in set(words(tweet.text)))
        self.alone = dict.fromkeys(seen, 0.0)
        for tweet in tweets:
            marked = set(tweet.span.lower().split())
            for typed in marked.intersection(tweet.text.lower().split()):
                entry = tweet.sentiment, words(typed)[0]
                self.alone[entry] += 1 / len(marked) / (seen[entry] + SMOOTHING)
        # END SOLUTION

    def weigh(self, tweet_words: list[str], sentiment: str) -> list[float]:
        """A weight for each of a positive or negative tweet's `words`, of which some may be new."""
        # BEGIN SOLUTION spans.counts
        cost = WORD_COST + SHORT_TWEET_COST / len(tweet_words)
        return [
            self.weights[sentiment].get(word, 0) + self.alone.get((sentiment, word), 0) - cost for word in tweet_words
        ]
        # END SOLUTION


if __name__ == "__main__":
    counts_command(CountModel, best_run)
