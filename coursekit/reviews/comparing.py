"""Whether one model's gain over another, on the same reviews, is more than noise."""

from typing import NamedTuple

SIGNIFICANT = 0.05


class Comparison(NamedTuple):
    reviews: int
    only_ours: int  # that our model alone gets right
    only_theirs: int

    @classmethod
    def of(cls, gold: list[str], ours: list[str], theirs: list[str]) -> "Comparison":
        outcomes = [(one == label, other == label) for label, one, other in zip(gold, ours, theirs)]
        return cls(len(gold), only_ours=outcomes.count((True, False)), only_theirs=outcomes.count((False, True)))

    @property
    def gain(self) -> float:
        return (self.only_ours - self.only_theirs) / self.reviews

    @property
    def p_value(self) -> float:
        """McNemar's exact test: between equal models, each review that only one gets right is a coin toss."""
        tosses = self.only_ours + self.only_theirs
        as_uneven = 0
        ways = 1  # to get so many heads
        for heads in range(min(self.only_ours, self.only_theirs) + 1):
            as_uneven += ways
            ways = ways * (tosses - heads) // (heads + 1)
        return min(2 * as_uneven / 2**tosses, 1)

    @property
    def verdict(self) -> str:
        if not self.only_ours + self.only_theirs:
            return "The two models give the same labels."
        change = f"{'gain' if self.gain >= 0 else 'loss'} of {100 * abs(self.gain):.2f} points"
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return f"The {change} {'is more than' if self.p_value < SIGNIFICANT else 'may be'} noise ({chance})."
