"""The words that decided a wrong label: a few without which the student's own model gives the right one.

A model only has to return labels, so its weights cannot be read. Counts of our own say which words to try first.
"""

import math
from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from coursekit.reviews.corpus import LABELS, Document

MOST_REMOVED = 32  # different words


class Deciding(NamedTuple):
    words: list[str]  # the most misleading first
    mends: bool  # whether the label is right without them


class Leanings:
    """How far each word leans to pos, in all the folds but one."""

    def __init__(self, folds: list[list[Document]], counts_repeats: bool) -> None:
        self.counts_repeats = counts_repeats
        self.by_fold = [{label: self._count(fold, label) for label in LABELS} for fold in folds]
        self.in_all = {label: self._count(list(chain(*folds)), label) for label in LABELS}
        self.vocabulary = len(self.in_all["pos"].keys() | self.in_all["neg"].keys())

    def _count(self, reviews: list[Document], label: str) -> Counter[str]:
        return Counter(chain.from_iterable(self._counted(own) for own in reviews if own.classifier == label))

    def _counted(self, review: Document) -> list[str]:
        return review.words if self.counts_repeats else list(dict.fromkeys(review.words))

    def without_fold(self, fold: int) -> Callable[[Document], list[str]]:
        """A function that gives a review's words that lean away from its label, the most misleading first."""
        left_out = self.by_fold[fold]
        totals = {label: self.in_all[label].total() - left_out[label].total() + self.vocabulary for label in LABELS}
        leanings: dict[str, float] = {}

        def likelihood(word: str, label: str) -> float:
            return (self.in_all[label].get(word, 0) - left_out[label].get(word, 0) + 1) / totals[label]

        def misleading(review: Document) -> list[str]:
            times = Counter(self._counted(review))
            for word in times.keys() - leanings.keys():
                leanings[word] = math.log(likelihood(word, "pos") / likelihood(word, "neg"))
            away = 1 if review.classifier == "neg" else -1
            pull = {word: away * count * leanings[word] for word, count in times.items()}
            strongest = sorted(pull, key=pull.__getitem__, reverse=True)[:MOST_REMOVED]
            return [word for word in strongest if pull[word] > 0]

        return misleading


def deciding_words(review: Document, suspects: list[str], label_of: Callable[[list[str]], str]) -> Deciding:
    """Remove 1, 2, 4 and more of the suspects until the label is right, and then narrow that number down."""

    def is_mended_by(count: int) -> bool:
        removed = set(suspects[:count])
        rest = [word for word in review.words if word not in removed]
        return bool(rest) and label_of(rest) == review.classifier

    too_few, enough = 0, 1
    while not is_mended_by(enough):
        if enough >= len(suspects):
            return Deciding(suspects, mends=False)
        too_few, enough = enough, min(2 * enough, len(suspects))
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if is_mended_by(middle):
            enough = middle
        else:
            too_few = middle
    return Deciding(suspects[:enough], mends=True)
