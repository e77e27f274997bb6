"""Published claims of a gain in accuracy, and whether an experiment bears them out."""

from typing import NamedTuple

from coursekit.experiments.intervals import Gain


class Claim(NamedTuple):
    text: str
    least: float  # the published gain, in points of accuracy, is from `least` to `most`; a loss is negative
    most: float

    def verdict(self, gain: Gain) -> str:
        """Compare the 95% interval of a measured gain with the claim. docs/labs.md explains each verdict."""
        if gain.obstacle:
            return gain.verdict
        # A claimed loss is mirrored, so that below it can be treated as a claimed gain.
        sign = 1 if self.most > 0 else -1
        low, high = sorted((sign * gain.points.low, sign * gain.points.high))
        least, most = sorted((sign * self.least, sign * self.most))
        if high < 0:
            return "does not hold: the effect is the opposite"
        if low <= 0:
            return "does not hold" if high < least else "undecided"
        if high < least:
            return "right direction, but smaller"
        if low > most:
            return "holds, and is larger"
        return "holds"
