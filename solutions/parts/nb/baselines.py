"""What the simpler models score on a course's reviews, and the pass marks that this suggests."""

import math
from collections.abc import Mapping
from functools import cache

from autograder.course.course import Course
from autograder.course.keys import Key
from autograder.parts.nb.key import PublicKey, Review
from autograder.parts.nb.protocol import Probe
from coursekit.reviews.corpus import FOLDS

from .formula import BINARY, Model, Questions
from .ta_model import ta_constants

TA_CONSTANTS = (1, 2, 5, 10, 20)


def baselines(course: Course, key: Key, figures: Mapping[str, float]) -> list[str]:
    """`figures` has the reference's."""
    public: PublicKey = key.public
    held_out: list[Review] = key.hidden.held_out
    folds = Questions(_probe(_without(public.folds, fold), public.folds[fold]) for fold in range(FOLDS))
    test = Questions([_probe(public.reviews, held_out)])

    def on_held_out(model: Model) -> float:
        return _accuracy(test, held_out, model)

    @cache
    def as_ta_model(constant: float) -> float:
        return max(on_held_out(Model(constant, unknown_words, BINARY)) for unknown_words in (0, 1))

    constant = max(sorted(ta_constants(course)), key=as_ta_model)
    ta_in_folds = _accuracy(folds, public.reviews, Model(counting=BINARY, constant=constant))
    rows = {
        "Plain": (public.accuracy["plain"], on_held_out(Model())),
        "Binary": (public.accuracy["binary"], on_held_out(Model(counting=BINARY))),
        f"TA model, constant {constant:g}": (ta_in_folds, key.hidden.ta_accuracy),
    }
    lines = [
        f"{len(public.reviews):,} reviews in the corpus, and {len(held_out):,} held out.",
        f"{'':26}10-fold  Held out",
    ]
    if "nb.best:heldout_accuracy" in figures:
        rows["The reference's best"] = (figures["nb.best:cv_accuracy"], figures["nb.best:heldout_accuracy"])
    lines += [f"{name:26}{in_folds:7.4f}  {apart:8.4f}" for name, (in_folds, apart) in rows.items()]
    error = math.sqrt(key.hidden.ta_accuracy * (1 - key.hidden.ta_accuracy) / len(held_out))
    lines.append(f"A held-out figure has a standard error of about {error:.3f}.")
    if "The reference's best" not in rows:
        return lines

    best_in_folds, best_held_out = rows["The reference's best"]
    by_constant = {each: as_ta_model(each) for each in TA_CONSTANTS if as_ta_model(each) >= as_ta_model(1)}
    lines += ["", "Proposed for [nb] in course.toml:"]
    lines.append(_propose_threshold(course, max(public.accuracy["plain"], public.accuracy["binary"]), best_in_folds))
    lines.append(_propose_constant(by_constant, best_held_out, error))
    return lines


def _propose_threshold(course: Course, baseline: float, best: float) -> str:
    """The first whole percent that neither the plain nor the binary model reaches."""
    if best <= baseline:
        return 'skip = ["best"]   # the reference does not beat its own baselines on these reviews'
    target = min(math.floor(round(100 * baseline, 6) + 1) / 100, math.floor(10_000 * best) / 10_000)
    name = "synthetic_thresholds" if course.synthetic else "thresholds"
    return f"{name} = {{ cv_accuracy = {target:g} }}   # it is {course.thresholds['nb']['cv_accuracy']:g} now"


def _propose_constant(by_constant: Mapping[int, float], best: float, error: float) -> str:
    """The strongest TA model that the reference beats by more than luck."""
    beaten = {constant: accuracy for constant, accuracy in by_constant.items() if accuracy + error < best}
    if not beaten:
        return "points.best.beats_ta = 0   # the reference does not clearly beat any TA model on these reviews"
    constant = max(beaten, key=beaten.__getitem__)
    return f"ta_smoothing = {constant}   # the TA model then has {beaten[constant]:.4f}"


def _without(folds: list[list[Review]], left_out: int) -> list[Review]:
    return [review for number, fold in enumerate(folds) if number != left_out for review in fold]


def _probe(training: list[Review], testing: list[Review]) -> Probe:
    return Probe([(review.label, review.text) for review in training], [review.text for review in testing])


def _accuracy(questions: Questions, reviews: list[Review], model: Model) -> float:
    says_positive = questions.margins(model) > 0
    return sum(bool(said) == (review.label == "pos") for said, review in zip(says_positive, reviews)) / len(reviews)
