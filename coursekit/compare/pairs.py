"""Comparing the models in pairs, and testing the claims that others have made."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from coursekit.compare.comparison import BASELINE, ENSEMBLE, TRANSFORMER, Comparison, Model
from coursekit.compare.inputs import CASED, ENCODER, LEARNED, NO_HASHTAGS
from coursekit.experiments.claims import Claim
from coursekit.experiments.intervals import Gain, paired_gain
from coursekit.experiments.runs import correctness

# Each claim, the input that should do better, and the one that it should beat.
CLAIMS = [
    (Claim("Lower-casing adds 1 to 3 points", least=1, most=3), LEARNED, CASED),
    (Claim("The sentence encoder adds about 2 points", least=1.5, most=2.5), ENCODER, LEARNED),
    (Claim("Keeping hashtags helps", least=0, most=100), LEARNED, NO_HASHTAGS),
]


def pair_gains(comparison: Comparison) -> dict[tuple[Model, Model], Gain]:
    """The gain of each pair's first model over its second. The pairs are fixed before any result is seen."""
    learned = [Model(name, LEARNED) for name in comparison.networks]
    pairs = [(later, earlier) for earlier, later in combinations([BASELINE, *learned], 2)]
    for model in comparison.results:
        if model.name in comparison.networks and model.input_kind != LEARNED:
            pairs.append((model, Model(model.name, LEARNED)))
    pairs += [(ENSEMBLE, Model(comparison.varied_network, ENCODER)), (TRANSFORMER, ENSEMBLE)]

    gains = {}
    for first, second in pairs:
        if first in comparison.results and second in comparison.results:
            gains[first, second] = _gain(comparison, [first], [second])
    return gains


def claim_gains(comparison: Comparison) -> dict[Claim, Gain]:
    """Each is averaged over the networks that were trained on both of its inputs."""
    gains = {}
    for claim, better, other in CLAIMS:
        names = comparison.networks if better == ENCODER else [comparison.varied_network]
        gains[claim] = _gain(comparison, [Model(own, better) for own in names], [Model(own, other) for own in names])
    return gains


def _gain(comparison: Comparison, after: list[Model], before: list[Model]) -> Gain:
    def share_correct(models: list[Model]) -> NDArray:
        test = comparison.splits.test
        return np.mean([correctness(comparison.results[model].probabilities, test) for model in models], axis=0)

    return paired_gain(share_correct(after), share_correct(before), comparison.splits)
