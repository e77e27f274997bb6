"""The words that best predict the labels of a set of reviews."""

import math
from collections import Counter
from collections.abc import Iterable

WORDS_PER_LABEL = 200
MIN_Z_SCORE = 2


def find_indicative_words(reviews: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return (label, word) for the WORDS_PER_LABEL words whose presence most favours each label.

    `reviews` has (label, text) pairs, with about as many of each label. The result is empty if a label has too few
    words that reach MIN_Z_SCORE.
    """
    review_counts: dict[str, Counter[str]] = {"pos": Counter(), "neg": Counter()}
    for label, text in reviews:
        review_counts[label].update(set(text.split()))
    positive, negative = review_counts["pos"], review_counts["neg"]
    z_scores = {word: (positive[word] - negative[word]) / math.sqrt(n) for word, n in (positive + negative).items()}
    ranking = sorted(z_scores, key=lambda word: (z_scores[word], word))
    words = [("neg", word) for word in ranking[:WORDS_PER_LABEL] if z_scores[word] <= -MIN_Z_SCORE]
    words += [("pos", word) for word in ranking[-WORDS_PER_LABEL:] if z_scores[word] >= MIN_Z_SCORE]
    return words if len(words) == 2 * WORDS_PER_LABEL else []
