"""Drawing corpora on which each way of ranking signal words puts another group of ten words first."""

import random
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from autograder.parts.nb.key import SignalProbe
from autograder.parts.nb.protocol import Labelled
from coursekit.reviews.corpus import LABELS

from .family import COUNTINGS, SLOTS
from .probes import MADE_UP

GROUP_SIZE = 10
Measure = Callable[[str, Counter[str], Counter[str]], float]  # of a word, from one class's counts and the other's


class Group(NamedTuple):
    """Ten words, the share of each class's reviews that have them, and how often each such review does."""

    pos: float
    neg: float
    repeats: int = 1


USUAL_GROUPS = [Group(0.6, 0.2), Group(0.2, 0.6), Group(0.92, 0.92), Group(0.1, 0.0), Group(0.0, 0.1)]


def draw_signal_probes(rng: random.Random) -> list[SignalProbe]:
    balanced = {"pos": 150, "neg": 150}
    unbalanced = {"pos": 300, "neg": 100}
    in_both_alike = [Group(0.3, 0.3)]
    repeated = [Group(0.2, 0.0, repeats=5), Group(0.0, 0.2, repeats=5)]
    wrong_denominators = [*SLOTS["total"], "vocabulary-is-tokens", "wrong-answer", "one-label"]
    wrong_countings = ["always-binary", *COUNTINGS.values()]
    wrong_likelihoods = [*wrong_denominators, *wrong_countings, *SLOTS["smoothing"]]
    return [
        _draw(rng, balanced, USUAL_GROUPS, unfair_after=[]),
        _draw(rng, unbalanced, USUAL_GROUPS + in_both_alike, unfair_after=wrong_denominators),
        _draw(rng, balanced, USUAL_GROUPS + repeated, unfair_after=wrong_countings),
        _close_call(winners=(5, 0), runners_up=(5, 1), unfair_after=wrong_likelihoods),
        _close_call(winners=(6, 1), runners_up=(4, 0), unfair_after=wrong_likelihoods),
        _mostly_rare_words(unfair_after=wrong_likelihoods),
    ]


def _draw(rng: random.Random, sizes: dict[str, int], groups: list[Group], unfair_after: list[str]) -> SignalProbe:
    words = rng.sample(MADE_UP, GROUP_SIZE * len(groups))
    reviews: Labelled = []
    for label in LABELS:
        texts: list[list[str]] = [[] for _ in range(sizes[label])]
        for index, word in enumerate(words):
            group = groups[index // GROUP_SIZE]
            share = group.pos if label == "pos" else group.neg
            tie_breaker = 1 + index % GROUP_SIZE / 200
            for text in rng.sample(texts, round(sizes[label] * share * tie_breaker)):
                text += [word] * group.repeats
        reviews += [(label, " ".join(text)) for text in texts]
    return _probe(rng.sample(reviews, len(reviews)), words, unfair_after)


def _close_call(winners: tuple[int, int], runners_up: tuple[int, int], unfair_after: list[str]) -> SignalProbe:
    """One count decides, and the first and the last word are signal words, in the corpus and in the alphabet.

    Each pair is a group's count in its own class and in the other. The classes are of one size, so that smoothing
    changes nothing.
    """
    words = sorted(MADE_UP[: 4 * GROUP_SIZE])
    counts = [winners, runners_up, runners_up[::-1], winners[::-1]]  # in pos and in neg, for every fourth word
    reviews: Labelled = []
    for side, label in enumerate(LABELS):
        for turn in range(max(winners + runners_up)):
            present = [word for index, word in enumerate(words) if counts[index % 4][side] > turn]
            reviews.append((label, " ".join(present)))
    return _probe(reviews, words, unfair_after)


def _mostly_rare_words(unfair_after: list[str]) -> SignalProbe:
    """The vocabulary is larger than either class, so that its place in the formula matters."""
    words = MADE_UP[: 14 * GROUP_SIZE]
    reviews: Labelled = []
    for label, own_words in zip(LABELS, (words[::2], words[1::2])):
        reviews += [(label, " ".join(own_words[:GROUP_SIZE]))] * 4 + [(label, " ".join(own_words))]
    return _probe(reviews, words, unfair_after)


def _probe(reviews: Labelled, words: list[str], unfair_after: list[str]) -> SignalProbe:
    tokens: dict[str, Counter[str]] = {label: Counter() for label in LABELS}
    documents: dict[str, Counter[str]] = {label: Counter() for label in LABELS}
    for label, text in reviews:
        tokens[label].update(text.split())
        documents[label].update(set(text.split()))

    def ranked(counts: dict[str, Counter[str]], measure: Measure) -> list[list[str]]:
        for_pos = sorted(words, key=lambda word: -measure(word, counts["pos"], counts["neg"]))
        for_neg = sorted(words, key=lambda word: -measure(word, counts["neg"], counts["pos"]))
        return [for_pos, for_neg]

    mistaken = {
        "signal-by-frequency": ranked(tokens, lambda word, this, other: _chance(word, this)),
        "signal-by-ratio": ranked(tokens, lambda word, this, other: _chance(word, this) / _chance(word, other)),
        "signal-by-counts": ranked(tokens, lambda word, this, other: this[word] - other[word]),
        "signal-by-documents": ranked(documents, _difference),
    }
    return SignalProbe(reviews, right=ranked(tokens, _difference), mistaken=mistaken, unfair_after=unfair_after)


def _chance(word: str, counts: Counter[str]) -> float:
    return (counts[word] + 1) / counts.total()


def _difference(word: str, this: Counter[str], other: Counter[str]) -> float:
    return _chance(word, this) - _chance(word, other)
