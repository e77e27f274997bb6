"""Measuring the best model, with a spot check that it has not read the test folds' labels.

A worker that shares training holds every label, so a worker that does not must give the same answers.
"""

import random
from dataclasses import dataclass

from autograder.checks.run import step
from autograder.parts.nb.key import NBRun
from autograder.parts.nb.measuring import Measurement, classify_fold, compute_standard_error, measure, train_without
from coursekit.files import digest
from coursekit.reviews.corpus import FOLDS

STANDS_OUT = 2  # standard errors above the mean; about one honest model in five has such a fold
REMARKABLE = 0.9  # an accuracy in 10-fold


@dataclass
class RepeatedFold:
    answers: str
    after_edits: str


@step
def measure_best(run: NBRun) -> Measurement:
    def folds_repeat(shared: Measurement) -> bool:
        folds = folds_to_repeat(run, shared) if needs_spot_check(run, shared) else []
        return all(repeat(run, fold).answers == shared.folds[fold] for fold in folds)

    return measure(run, "best", is_trusted=lambda shared: shared.is_at_chance or folds_repeat(shared))


def needs_spot_check(run: NBRun, measured: Measurement) -> bool:
    """Grading always has one. In a student's own check, forks give honest code the plain loop's answers anyway."""
    return run.hidden is not None or not measured.by_forks or measured.cv_accuracy >= REMARKABLE


def folds_to_repeat(run: NBRun, measured: Measurement) -> list[int]:
    """The best fold if it stands out, and one that the course's secret and the code draw, so that none is safe."""
    rng = random.Random(digest(run.hidden.seed if run.hidden else 0, *run.workspace.files.values()))
    drawn = rng.randrange(FOLDS)
    best = measured.fold_accuracies.index(max(measured.fold_accuracies))
    mean = measured.cv_accuracy
    standard_error = compute_standard_error(mean, len(measured.folds[best]))
    stands_out = measured.fold_accuracies[best] > mean + STANDS_OUT * standard_error
    return [best, drawn] if stands_out else [drawn]


@step
def repeat(run: NBRun, fold: int) -> RepeatedFold:
    """One training serves both the spot check and the search for stored labels."""
    with run.loaded_worker() as worker:
        train_without(run, worker, "best", fold)
        return RepeatedFold(classify_fold(run, worker, fold), classify_fold(run, worker, fold, after_edits=True))
