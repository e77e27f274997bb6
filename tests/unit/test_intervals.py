"""The labs' intervals cover the seed, and give no verdict from too little."""

import numpy as np
import pytest

from coursekit.corpora.labelled import LabelledTexts, Splits
from coursekit.experiments.claims import Claim
from coursekit.experiments.intervals import Gain, mean_accuracy, paired_gain
from coursekit.metrics import Interval


def sized(train, test):
    train, test = (LabelledTexts(name="", texts=[""] * size, labels=[0] * size, classes=[]) for size in (train, test))
    return Splits(train=train, dev=test, test=test)


def runs(rng, texts, accuracy, spread, seeds=3):
    """Whether each seed gets each text right. Seeds differ in skill, and agree on which texts are hard."""
    return (texts < rng.normal(accuracy, spread, size=(seeds, 1))).astype(float)


@pytest.mark.parametrize("spread", [0.002, 0.02, 0.06])
@pytest.mark.parametrize("true_gain", [0, 3])
def test_an_interval_holds_the_true_gain_however_much_the_seeds_differ(spread, true_gain):
    rng = np.random.default_rng(0)
    splits = sized(2000, 1000)
    held = 0
    for _ in range(400):
        texts = rng.random(1000)
        gain = paired_gain(runs(rng, texts, 0.7 + true_gain / 100, spread), runs(rng, texts, 0.7, spread), splits)
        held += gain.points.low <= true_gain <= gain.points.high
    assert held >= 0.94 * 400


def test_a_real_gain_is_found_unless_there_is_too_little_to_go_on():
    rng = np.random.default_rng(0)
    texts = rng.random(1000)
    better, worse = runs(rng, texts, 0.8, 0.005), runs(rng, texts, 0.7, 0.005)
    assert paired_gain(better, worse, sized(2000, 1000)).verdict == "better"
    assert paired_gain(worse, better, sized(2000, 1000)).verdict == "worse"
    assert paired_gain(better[:1], worse, sized(2000, 1000)).verdict == "no verdict: one seed"
    on_few = paired_gain(better[:, :129], worse[:, :129], sized(2000, 129))
    assert on_few.verdict == Claim("", 1, 3).verdict(on_few) == "no verdict: too little data"


def test_texts_that_all_agree_still_leave_doubt():
    all_right = np.ones((3, 129))
    assert paired_gain(all_right, all_right, sized(2000, 129)).points.high > 2
    assert mean_accuracy(all_right).low < 0.98


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.5, 2, "holds"),
        (4, 5, "holds, and is larger"),
        (0.1, 0.9, "right direction, but smaller"),
        (-1, 2, "undecided"),
        (-1, 0.5, "does not hold"),
        (-2, -1, "does not hold: the effect is the opposite"),
    ],
)
def test_verdicts(sign, low, high, verdict):
    claim = Claim("", *sorted((sign, 3 * sign)))
    assert claim.verdict(Gain(points=Interval(0, *sorted((sign * low, sign * high))), obstacle="")) == verdict
