"""What one would work out by hand for each probe, so that the grader can show it and need hold no model."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

from autograder.parts.nb.key import Working
from autograder.parts.nb.protocol import Probe

Counted = Callable[[list[str]], Iterable[str]]  # the words of a review that count


def workings(probes: list[Probe]) -> dict[str, list[Working]]:
    return {
        "tokens": [_working(probe, counted=list) for probe in probes],
        "binary": [_working(probe, counted=dict.fromkeys) for probe in probes],
    }


def _working(probe: Probe, counted: Counted) -> Working:
    reviews = Counter(label for label, _ in probe.reviews)
    counts: dict[str, Counter[str]] = {"pos": Counter(), "neg": Counter()}
    for label, text in probe.reviews:
        counts[label].update(list(counted(text.split())))
    vocabulary = sorted(counts["pos"] | counts["neg"])

    def score(label: str, question: str) -> float:
        denominator = counts[label].total() + len(vocabulary)
        likelihoods = [(counts[label][word] + 1) / denominator for word in counted(question.split())]
        return math.log(reviews[label] / reviews.total()) + sum(map(math.log, likelihoods))

    return Working(
        reviews=(reviews["pos"], reviews["neg"]),
        tokens=(counts["pos"].total(), counts["neg"].total()),
        vocabulary=len(vocabulary),
        counts={word: (counts["pos"][word], counts["neg"][word]) for word in vocabulary},
        scores=[(score("pos", question), score("neg", question)) for question in probe.questions],
    )
