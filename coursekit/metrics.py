"""Scores for classifiers, and their confidence intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Interval(NamedTuple):
    """A measured value, and the ends of its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def _as_arrays(gold: ArrayLike, predicted: ArrayLike) -> tuple[NDArray, NDArray]:
    gold = np.asarray(gold)
    predicted = np.asarray(predicted)
    if gold.shape != predicted.shape or not gold.size:
        raise ValueError(f"need one prediction for each label, but the shapes are {predicted.shape} and {gold.shape}")
    return gold, predicted


def accuracy(gold: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the predictions that equal their gold label."""
    gold, predicted = _as_arrays(gold, predicted)
    return float(np.mean(gold == predicted))


def confusion_matrix(gold: ArrayLike, predicted: ArrayLike, classes: int) -> NDArray[np.int64]:
    """Counts, with a row for each true class and a column for each predicted one. Classes are numbered from 0."""
    counts = np.zeros((classes, classes), dtype=np.int64)
    np.add.at(counts, _as_arrays(gold, predicted), 1)
    return counts


def macro_f1(gold: ArrayLike, predicted: ArrayLike) -> float:
    """The mean F1 of the classes that occur in either argument."""
    both = np.concatenate(_as_arrays(gold, predicted))
    labels, numbers = np.unique(both, return_inverse=True)  # numbers the classes from 0
    gold_numbers, predicted_numbers = np.split(numbers, 2)
    counts = confusion_matrix(gold_numbers, predicted_numbers, len(labels))
    true_positives = counts.diagonal()
    times_predicted = counts.sum(axis=0)
    times_gold = counts.sum(axis=1)
    f1_by_class = 2 * true_positives / (times_predicted + times_gold)
    return float(np.mean(f1_by_class))


def bootstrap(
    *columns: ArrayLike, statistic: Callable[..., float] = np.mean, rounds: int = 1000, seed: int = 0
) -> Interval:
    """`statistic(*columns)` with its 95% percentile interval, from resampling the rows.

    `bootstrap(is_correct)` bounds an accuracy, and `bootstrap(gold, predicted, statistic=macro_f1)` an F1.
    `bootstrap(scores_a - scores_b)` bounds the paired difference of two models scored on the same examples.
    """
    arrays = [np.asarray(column) for column in columns]
    rows = len(arrays[0])
    if not rows or any(len(array) != rows for array in arrays):
        raise ValueError("need columns of the same length, with at least one row")
    random = np.random.default_rng(seed)
    estimates = []
    for _ in range(rounds):
        drawn_rows = random.integers(rows, size=rows)
        resampled = [array[drawn_rows] for array in arrays]
        estimates.append(statistic(*resampled))
    low, high = np.percentile(estimates, [2.5, 97.5])
    return Interval(value=float(statistic(*arrays)), low=float(low), high=float(high))
