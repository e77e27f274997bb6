"""Which words each sentiment uses, for the `explore` command."""

from collections import Counter
from collections.abc import Mapping, Sequence

from coursekit.spans.data import SENTIMENTS, Tweet, words
from coursekit.text.words import NEGATORS, STOP_WORDS

LEFT_OUT = STOP_WORDS - NEGATORS

WordCounts = Mapping[str, Counter[str]]  # by sentiment


def frequent_words(tweets: Sequence[Tweet]) -> WordCounts:
    """How many tweets of each sentiment hold each word, apart from stop words, links and punctuation."""
    counts: WordCounts = {sentiment: Counter() for sentiment in SENTIMENTS}
    for tweet in tweets:
        distinct_words = dict.fromkeys(words(tweet.text))  # unlike a set, its order is the same in each run
        for word in distinct_words:
            if word not in LEFT_OUT and word.replace("'", "").isalpha():
                counts[tweet.sentiment][word] += 1
    return counts


def unique_words(counts: WordCounts) -> WordCounts:
    """The counts of just the words that occur with one sentiment only."""
    sentiments_with: Counter[str] = Counter()  # by word
    for word_counts in counts.values():
        sentiments_with.update(word_counts.keys())

    unique: WordCounts = {sentiment: Counter() for sentiment in counts}
    for sentiment, word_counts in counts.items():
        for word, count in word_counts.items():
            if sentiments_with[word] == 1:
                unique[sentiment][word] = count
    return unique
