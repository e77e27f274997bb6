"""95% intervals that cover both the choice of test texts and the seed, and what may be concluded from one.

`correct` is always an array of shape (seeds, test texts), with 1.0 where that seed's model got that text right.
docs/labs.md explains the method.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from coursekit.corpora.labelled import Splits
from coursekit.metrics import Interval

QUANTILE = 0.975  # of a two-sided 95% interval
MIN_TRAINING_TEXTS = 1000
MIN_TEST_TEXTS = 300
NO_VERDICT = "no verdict"


@dataclass(frozen=True, kw_only=True)
class Gain:
    """Of one model over another, on the same test texts."""

    points: Interval  # of accuracy
    obstacle: str  # why nothing may be concluded, wherever the interval lies; empty if something may

    @property
    def verdict(self) -> str:
        if self.obstacle:
            return f"{NO_VERDICT}: {self.obstacle}"
        if self.points.low > 0:
            return "better"
        if self.points.high < 0:
            return "worse"
        return NO_VERDICT

    def __str__(self) -> str:
        """Such as `+1.2 (-0.3 to +2.6)`."""
        return f"{self.points.value:+.1f} ({self.points.low:+.1f} to {self.points.high:+.1f})"


def mean_accuracy(correct: NDArray) -> Interval:
    by_text = correct.mean(axis=0)
    margin = math.hypot(_margin_of_texts(by_text, least=0, most=1), _margin_of_seeds([correct]))
    accuracy = float(by_text.mean())
    return Interval(value=accuracy, low=max(accuracy - margin, 0), high=min(accuracy + margin, 1))


def paired_gain(after: NDArray, before: NDArray, splits: Splits) -> Gain:
    by_text = after.mean(axis=0) - before.mean(axis=0)
    margin = 100 * math.hypot(_margin_of_texts(by_text, least=-1, most=1), _margin_of_seeds([after, before]))
    gain = 100 * float(by_text.mean())

    obstacle = ""
    if len(splits.train) < MIN_TRAINING_TEXTS or len(splits.test) < MIN_TEST_TEXTS:
        obstacle = "too little data"
    elif min(len(after), len(before)) < 2:
        obstacle = "one seed"
    return Gain(points=Interval(value=gain, low=gain - margin, high=gain + margin), obstacle=obstacle)


def _margin_of_texts(by_text: NDArray, least: float, most: float) -> float:
    # Texts that all agree do not show that no text would differ. So two of each extreme count towards the spread.
    spread = np.std([*by_text, least, least, most, most], ddof=1)
    return float(stats.norm.ppf(QUANTILE) * spread / math.sqrt(len(by_text)))


def _margin_of_seeds(models: Sequence[NDArray]) -> float:
    """Of one model's mean accuracy, or of the difference between two. One seed shows no spread, and adds nothing."""
    variance = 0.0
    degrees_of_freedom = 0
    for correct in models:
        by_seed = correct.mean(axis=1)
        if len(by_seed) > 1:
            variance += by_seed.var(ddof=1) / len(by_seed)
            degrees_of_freedom += len(by_seed) - 1
    if not degrees_of_freedom:
        return 0
    return float(stats.t.ppf(QUANTILE, degrees_of_freedom) * math.sqrt(variance))
