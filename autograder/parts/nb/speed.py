"""Stopping a hopelessly slow model early, and saying which call is slow and how its time grows."""

import math
from dataclasses import dataclass

from autograder.findings import Failure
from autograder.parts.nb.key import Review
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import Classify, Mode, Train
from autograder.sandbox.client import Worker
from coursekit.reviews.corpus import FOLDS

# Each size of training set, and how many times the limit a projection from it must be to count as hopeless.
TRIALS = ((25, math.inf), (100, 4), (400, 1.25))
REVIEWS_CLASSIFIED = 4
SHORTEST_MEASURABLE = 1e-3  # seconds
# The limit is for the plain loop, whether or not training can be shared. The held-out reviews are short.
CALLS_FOR_EACH_REVIEW = {"addDocument": FOLDS, "classify": 1.4}
ADVICE = {
    "addDocument": "It should only count the new review. Searching a list, or recounting earlier reviews, is slow.",
    "classify": "Work out totals and the vocabulary once, and not for every word or every review.",
}


@dataclass
class Timing:
    training_size: int
    seconds: dict[str, float]  # for one call of each method


def check_speed(worker: Worker, mode: Mode, reviews: list[Review]) -> Failure | None:
    """Raise if the corpus would clearly take too long. If it only might, return what to say should it do so."""
    limit = worker.limits.run_seconds
    timings: list[Timing] = []
    too_slow = None
    for size, hopeless in TRIALS:
        timing = _time(worker, mode, reviews, min(size, len(reviews) // 2))
        if timing is None:
            break
        timings.append(timing)
        if len(timings) == 1 or timing.training_size == timings[-2].training_size:
            continue

        projected = _project(timings[-2], timing, len(reviews))
        total = sum(projected.values())
        if total < limit / 2:
            return None
        slowest = max(projected, key=lambda method: projected[method])
        too_slow = _too_slow(slowest, _report(timings, slowest, total, limit))
        if total > limit * hopeless:
            raise too_slow
    return too_slow


def _time(worker: Worker, mode: Mode, reviews: list[Review], size: int) -> Timing | None:
    """None if the code raises an error, since it may rightly assume a whole corpus."""
    limits = worker.limits
    seconds = max(3 * limits.call_seconds, limits.run_seconds * size / len(reviews))
    training = [(review.label, review.text) for review in reviews[:size]]
    first, *others = [review.text for review in reviews[-REVIEWS_CLASSIFIED - 1 :]]
    method = "addDocument"
    try:
        training_seconds = worker.call(Train(mode, training), seconds)
        method = "classify"
        worker.call(Classify([first]), seconds)  # not timed, since the model may finish training here
        classified = worker.call(Classify(others), seconds)
    except Failure as failure:
        if failure.finding.id == "timeout":
            example = f"With {size} training reviews, it had not finished after {seconds:g} seconds."
            raise _too_slow(method, example) from None
        if not worker.is_running or failure.finding.id == "not-written":
            raise
        return None
    return Timing(size, {"addDocument": training_seconds / size, "classify": classified.seconds / len(others)})


def _project(small: Timing, large: Timing, corpus_size: int) -> dict[str, float]:
    """The seconds that each method would take in all, on the whole corpus."""
    projected = {}
    for method, calls in CALLS_FOR_EACH_REVIEW.items():
        growth = (corpus_size / large.training_size) ** _exponent(small, large, method)
        projected[method] = calls * corpus_size * large.seconds[method] * growth
    return projected


def _exponent(small: Timing, large: Timing, method: str) -> float:
    """0 if the time of a call is constant, and 1 if it is in proportion to the training set."""
    slowdown = max(large.seconds[method], SHORTEST_MEASURABLE) / max(small.seconds[method], SHORTEST_MEASURABLE)
    exponent = math.log(slowdown, large.training_size / small.training_size)
    return min(max(exponent, 0), 1)


def _report(timings: list[Timing], method: str, total: float, limit: float) -> str:
    lines = []
    for timing in timings:
        milliseconds = 1000 * timing.seconds[method]
        lines.append(f"With {timing.training_size} training reviews, one call takes {milliseconds:.1f} ms.")
    relation = "grows with" if _exponent(timings[-2], timings[-1], method) > 0.3 else "does not depend on"
    lines.append(f"The time of a call {relation} the training set.")
    lines.append(f"At this rate the corpus takes about {total:.0f} seconds. The limit is {limit:g}.")
    return "\n".join(lines)


def _too_slow(method: str, example: str) -> Failure:
    return MISTAKES.failure("too-slow", example, method=method, advice=ADVICE[method])
