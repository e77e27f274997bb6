"""The TA model: binary Naive Bayes with the course's constant, and whichever treatment of unknown words does better.

With a constant of 10 a stop list does not beat it, and a heuristic with a tuned constant does: see docs/figures.md.
"""

import math
from collections import Counter

from autograder.course.course import Course
from coursekit.reviews.corpus import Document


def ta_constants(course: Course) -> set[float]:
    """It takes whichever does better. On other reviews, a large constant can be worse than plain Naive Bayes."""
    options = course.options["nb"]
    return {options.ta_smoothing, 1} if options.corpus or options.held_out else {options.ta_smoothing}


def ta_accuracy(training: list[Document], held_out: list[Document], constant: float) -> float:
    counts: dict[str, Counter[str]] = {"pos": Counter(), "neg": Counter()}
    for review in training:
        counts[review.classifier].update(set(review.words))
    pos, neg = counts["pos"], counts["neg"]
    vocabulary = pos.keys() | neg.keys()
    added = constant * len(vocabulary)
    denominator_ratio = (neg.total() + added) / (pos.total() + added)
    log_ratios = {}
    for word in vocabulary:
        log_ratios[word] = math.log((pos[word] + constant) / (neg[word] + constant) * denominator_ratio)

    def accuracy(unknown_log_ratio: float) -> float:
        right = 0
        for review in held_out:
            margin = math.fsum(log_ratios.get(word, unknown_log_ratio) for word in set(review.words))
            predicted = "pos" if margin > 0 else "neg"
            right += predicted == review.classifier
        return right / len(held_out)

    when_skipped = accuracy(0)
    when_smoothed = accuracy(math.log(denominator_ratio))
    return max(when_skipped, when_smoothed)
