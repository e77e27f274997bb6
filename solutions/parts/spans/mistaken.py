"""What each known mistake would return, for a call and its right answer."""

from collections.abc import Callable
from itertools import groupby, product
from statistics import fmean

from autograder.parts.spans.protocol import BestRun, BestSpan, CharsToTokens, Pair, TokensToText, Weights, WordWeights
from coursekit.spans.data import SENTIMENTS

from .inputs import NEGATORS

OPPOSITE = {"positive": "negative", "negative": "positive"}


def weights(call: WordWeights, right: Weights) -> dict[str, Weights]:
    tweets: dict[str, list[list[str]]] = {sentiment: [] for sentiment in SENTIMENTS}
    for text, sentiment in call.tweets:
        tweets[sentiment].append(text.split())

    tables: dict[str, Weights] = {}
    for sentiment, words in right.items():
        for word in words:
            for mistake_id, weight in _weights_of(word, sentiment, tweets).items():
                tables.setdefault(mistake_id, {}).setdefault(sentiment, {})[word] = weight
    return tables


def _weights_of(word: str, sentiment: str, tweets: dict[str, list[list[str]]]) -> dict[str, float | None]:
    other = OPPOSITE[sentiment]

    def share(*sentiments: str) -> float:
        return fmean([word in tweet for name in sentiments for tweet in tweets[name]] or [0])

    def tweets_with_word(name: str) -> float:
        return sum(word in tweet for tweet in tweets[name])

    def mean_repeats(name: str) -> float:
        return fmean([tweet.count(word) for tweet in tweets[name]] or [0])

    def contrast(measure: Callable[[str], float]) -> float:
        return float(measure(sentiment) - measure(other) - measure("neutral"))

    return {
        "weights-count-repeats": contrast(mean_repeats),
        "weights-not-shares": contrast(tweets_with_word),
        "weights-share-of-all": contrast(tweets_with_word) / sum(map(len, tweets.values())),
        "weights-no-contrast": share(sentiment),
        "weights-ignore-neutral": share(sentiment) - share(other),
        "weights-others-averaged": share(sentiment) - share(other, "neutral"),
        "weights-missing-words": contrast(share) if share(sentiment) else None,
        "negator-dropped": None if word in NEGATORS else contrast(share),
    }


def runs(call: BestRun, right: Pair) -> dict[str, Pair]:
    start, stop = right
    positions = range(len(call.weights))
    answers = {"run-end-off-by-one": (start, stop - 1)}

    stretches = groupby(positions, key=lambda position: call.weights[position] > 0)
    positive_stretches = [list(stretch) for is_positive, stretch in stretches if is_positive]
    if positive_stretches:
        best = max(positive_stretches, key=lambda stretch: sum(call.weights[position] for position in stretch))
        answers["run-stops-at-dip"] = (best[0], best[-1] + 1)

    last_restart = min(positions, key=lambda position: (sum(call.weights[:position]), -position))
    answers["run-start-lost"] = (last_restart, stop)
    return answers


def mappings(call: CharsToTokens, right: Pair) -> dict[str, Pair]:
    first, last = right
    answers = {"end-off-by-one": (first, last + 1)}
    _, end_of_previous = call.offsets[first - 1]
    if end_of_previous == call.start and call.in_tweet[first - 1]:
        answers["start-off-by-one"] = (first - 1, last)
    return answers


def texts(call: TokensToText, right: str) -> dict[str, str]:
    offsets = call.offsets[call.first : call.last + 1]
    start_of_first, _ = offsets[0]
    start_of_last, _ = offsets[-1]
    return {
        "text-end-off-by-one": call.text[start_of_first:start_of_last].strip(),
        "lost-white-space": "".join(call.text[start:end] for start, end in offsets),
    }


def spans(call: BestSpan, right: Pair) -> dict[str, Pair]:
    starts, ends = call.start_scores, call.end_scores
    tokens = [token for token, is_in_tweet in enumerate(call.in_tweet) if is_in_tweet]
    best_start = max(tokens, key=lambda token: starts[token])
    best_end = max(tokens, key=lambda token: ends[token])
    best_end_after = max((token for token in tokens if token >= best_start), key=lambda token: ends[token])
    pairs = [(first, last) for first, last in product(tokens, tokens) if first <= last]
    longer_pairs = [(first, last) for first, last in pairs if first < last]
    return {
        "end-off-by-one": (right[0], right[1] + 1),
        "end-before-start": (best_start, best_end),
        "greedy-span": (best_start, best_end_after),
        "one-token-span": max(longer_pairs, key=lambda pair: starts[pair[0]] + ends[pair[1]]),
        "scores-multiplied": max(pairs, key=lambda pair: starts[pair[0]] * ends[pair[1]]),
    }
