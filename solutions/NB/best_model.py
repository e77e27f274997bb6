"""The best model for Part 1: NBSVM (Wang and Manning, 2012).

1. A review becomes a set of features: its words, marked where they are negated, and its bigrams.
2. Binary Naive Bayes gives each feature a log-count ratio, which is positive if the feature is a sign of "pos".
3. Naive Bayes would now add up the ratios. Here a linear classifier first learns a weight for each one.
"""

from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

NEGATIONS = {
    "ain't", "aren't", "can't", "cannot", "couldn't", "didn't", "doesn't", "don't", "hadn't", "hardly", "hasn't",
    "haven't", "isn't", "neither", "never", "no", "nor", "not", "nothing", "shouldn't", "wasn't", "weren't",
    "without", "won't", "wouldn't",
}  # fmt: skip
CLAUSE_ENDS = {".", ",", "!", "?", ";", ":", "(", ")", '"', "but"}
LAST_WORD_VALUE = 4  # the first word's value is 1
BASE_WEIGHT = 2  # added to every learned weight, as a multiple of their mean size

# The hashing trick: a feature's id is its hash modulo this number, so counts and weights are plain arrays.
FEATURE_IDS = 2**21
BIGRAM_PRIME = 1_000_003  # multiplies the first word's hash, so that `a b` and `b a` get different ids


class Features(NamedTuple):
    """One review as a sparse vector."""

    ids: np.ndarray  # of the features that it has, each once
    values: np.ndarray  # one for each id


def negated_positions(words: tuple[str, ...]) -> list[int]:
    """The positions after a negation, up to the end of its clause: `very` and `good` in `not very good , but fun`."""
    positions = []
    in_negation = False
    for position, word in enumerate(words):
        if not in_negation:
            in_negation = word in NEGATIONS
        elif word in CLAUSE_ENDS:
            in_negation = False
        else:
            positions.append(position)
    return positions


@cache
def word_hash(word: str) -> int:
    """A number for the word. Unlike Python's `hash`, it is the same in every run."""
    return crc32(word.encode())


@lru_cache(maxsize=4096)  # cross-validation meets each review ten times; a cache needs a tuple, not a list
def extract_features(words: tuple[str, ...]) -> Features:
    """The review's words and bigrams. The later a feature last appears, the larger its value."""
    unigram_hashes = np.fromiter(map(word_hash, words), dtype=np.int64, count=len(words))
    bigram_hashes = unigram_hashes[:-1] * BIGRAM_PRIME + unigram_hashes[1:]
    unigram_hashes[negated_positions(words)] += 1  # another hash, so a negated word is another feature

    relative_positions = np.arange(len(words), dtype=np.float32) / len(words)  # from 0 to 1
    unigram_values = 1 + (LAST_WORD_VALUE - 1) * relative_positions**2
    bigram_values = unigram_values[1:]  # the value of the second word

    ids = np.concatenate([unigram_hashes, bigram_hashes]) % FEATURE_IDS
    values = np.concatenate([unigram_values, bigram_values])

    # np.unique finds where each id first appears. We want where it last appears, so both arrays are reversed.
    ids, values = ids[::-1], values[::-1]
    distinct_ids, places = np.unique(ids, return_index=True)
    return Features(distinct_ids, values[places])


def log_count_ratios(reviews: list[tuple[str, Features]]) -> np.ndarray:
    """For each feature id, log P(feature | pos) - log P(feature | neg) in binary Naive Bayes, or 0 if it is unseen."""
    counts = {"pos": np.zeros(FEATURE_IDS, np.int32), "neg": np.zeros(FEATURE_IDS, np.int32)}
    for label, features in reviews:
        counts[label][features.ids] += 1

    seen_ids = np.flatnonzero(counts["pos"] + counts["neg"] > 0)
    positive_counts = counts["pos"][seen_ids] + 1  # Laplace smoothing
    negative_counts = counts["neg"][seen_ids] + 1
    positive_likelihoods = positive_counts / positive_counts.sum()
    negative_likelihoods = negative_counts / negative_counts.sum()

    ratios = np.zeros(FEATURE_IDS, np.float32)
    ratios[seen_ids] = np.log(positive_likelihoods / negative_likelihoods)
    return ratios


def learn_weights(reviews: list[tuple[str, Features]], ratios: np.ndarray) -> np.ndarray:
    """A weight for each ratio, from one pass of passive-aggressive learning, which is an online relative of the SVM.

    A review's margin is its score, with the sign turned round if it is negative. Where the margin is below 1, the
    weights take the smallest step that raises it to 1.
    """
    weights = np.zeros(FEATURE_IDS, np.float32)
    shuffled_order = np.random.default_rng(seed=0).permutation(len(reviews))
    for index in shuffled_order:
        label, features = reviews[index]
        sign = 1 if label == "pos" else -1
        signed_inputs = sign * features.values * ratios[features.ids]
        margin = weights[features.ids] @ signed_inputs
        if margin < 1 and signed_inputs.any():
            step_size = (1 - margin) / (signed_inputs @ signed_inputs)
            weights[features.ids] += step_size * signed_inputs
    return weights


def fit(reviews: list[tuple[str, Features]]) -> np.ndarray:
    """For each feature id, its ratio times its weight: what a value of 1 adds to a review's score."""
    ratios = log_count_ratios(reviews)
    weights = learn_weights(reviews, ratios)

    # Naive Bayes gives all ratios the same weight. Moving back towards that helps most on short reviews.
    features_in_use = max(np.count_nonzero(ratios), 1)
    base_weight = BASE_WEIGHT * np.abs(weights).sum() / features_in_use
    return (weights + base_weight) * ratios


class NBSVM:
    """Collects labelled reviews, and fits itself to them when it is first asked for a label."""

    def __init__(self) -> None:
        self.reviews: list[tuple[str, Features]] = []
        self.coefficients: np.ndarray | None = None

    def add_review(self, label: str, words: list[str]) -> None:
        """Keep one training review, whose label is "pos" or "neg"."""
        features = extract_features(tuple(words))
        self.reviews.append((label, features))
        self.coefficients = None  # an earlier fit is now out of date

    def classify(self, words: list[str]) -> str:
        """Return "pos" or "neg", by the sign of the review's score."""
        if self.coefficients is None:
            self.coefficients = fit(self.reviews)
        features = extract_features(tuple(words))
        score = self.coefficients[features.ids] @ features.values
        return "pos" if score >= 0 else "neg"
