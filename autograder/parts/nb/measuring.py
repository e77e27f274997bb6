"""Measuring one of the student's models in 10-fold cross-validation and on the held-out reviews."""

import math
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from autograder.checks.verdict import Verdict
from autograder.findings import Failure, Finding
from autograder.parts.nb.key import NBRun, Review
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.model import require_letters
from autograder.parts.nb.protocol import Classify, CrossValidate, Mode, Train
from autograder.parts.nb.speed import check_speed
from autograder.sandbox.client import CutShort, Worker
from coursekit.reviews.corpus import FOLDS, training_order

EDITED_SAMPLE = 200  # reviews that the best model is asked about again, after light edits
EDIT_EVERY = 8  # words
MAX_SHARING_CORES = 2  # with more, the forks together could pass the limits on memory and processes


@dataclass
class Measurement:
    folds: list[str]  # the answers to each fold, in the key's order
    fold_accuracies: list[float]
    chance: float
    by_forks: bool = False
    distrusted: str = ""  # the answers under shared training, if they were set aside
    practice_accuracy: float | None = None  # the best model's, in a student's own check
    held_out: str = ""  # the answers; empty in a student's own check, and if that run failed
    held_out_edited: str = ""  # the best model's answers to edited copies of the first of those
    held_out_accuracy: float | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def answers(self) -> str:
        return "".join(self.folds)

    @property
    def cv_accuracy(self) -> float:
        return round(sum(self.fold_accuracies) / FOLDS, 6)

    @property
    def is_at_chance(self) -> bool:
        return self.cv_accuracy < self.chance

    def add_to(self, verdict: Verdict) -> None:
        verdict.figures = {"cv_accuracy": self.cv_accuracy}
        verdict.findings += self.findings
        if self.held_out_accuracy is not None:
            verdict.hidden_figures = {"heldout_accuracy": self.held_out_accuracy}


def measure(run: NBRun, mode: Mode, is_trusted: Callable[[Measurement], bool]) -> Measurement:
    """Measure by sharing training between folds where that can be done, and otherwise by the plain loop.

    Sharing is three times as fast, but its result stands only if `is_trusted` accepts it.
    """
    with run.loaded_worker() as worker:
        too_slow = check_speed(worker, mode, run.public.reviews)
        measured = _with_shared_training(run, worker, mode, too_slow) if run.sandbox.spare_memory else None
    if measured and is_trusted(measured):
        return measured
    by_plain_loop = _by_plain_loop(run, mode)
    by_plain_loop.distrusted = measured.answers if measured else ""
    return by_plain_loop


def _with_shared_training(run: NBRun, worker: Worker, mode: Mode, too_slow: Failure | None) -> Measurement | None:
    orders = _test_orders(run)
    # The best model takes as long as the other three together, and runs beside them.
    cores = min(run.cores if mode == "best" else max(run.cores // 2, 1), MAX_SHARING_CORES)
    try:
        shared = worker.call(CrossValidate(mode, run.public.pickled_folds, orders, cores), run.limits.run_seconds)
    except Failure as failure:
        if failure.finding.id == "timeout":
            raise too_slow or failure from None
        return None  # if the fault is the model's own, the plain loop will show it
    except CutShort:
        return None  # the plain loop needs less memory
    if shared is None:
        return None
    require_letters(shared.answers, [len(order) for order in orders])
    measured = _measurement(run, [_in_key_order(letters, order) for letters, order in zip(shared.answers, orders)])
    measured.by_forks = shared.by_forks
    _add_held_out(run, worker, mode, measured)
    return measured


def _by_plain_loop(run: NBRun, mode: Mode) -> Measurement:
    folds: list[str] = []
    with ThreadPoolExecutor(run.cores) as pool:
        for first in range(0, FOLDS, run.cores):  # a few at a time, so that an error does not wait for all ten
            folds += pool.map(partial(fold_alone, run, mode), range(FOLDS)[first : first + run.cores])
    measured = _measurement(run, folds)
    if run.hidden or mode == "best":
        with run.loaded_worker() as worker:
            train(worker, mode, run.public.reviews)
            _add_held_out(run, worker, mode, measured)
    return measured


def fold_alone(run: NBRun, mode: Mode, fold: int) -> str:
    """One fold's answers, from a worker that does nothing else."""
    with run.loaded_worker() as worker:
        train_without(run, worker, mode, fold)
        return classify_fold(run, worker, fold)


def _measurement(run: NBRun, folds: list[str]) -> Measurement:
    accuracies = [accuracy(reviews, answers) for reviews, answers in zip(run.public.folds, folds)]
    return Measurement(folds, accuracies, run.public.chance)


def _add_held_out(run: NBRun, worker: Worker, mode: Mode, measured: Measurement) -> None:
    """This is the last thing that a worker does, so it has no way left to pass on what it sees."""
    if not run.hidden:
        if mode == "best" and run.public.practice:
            _add_practice(run, worker, measured)
        return
    reviews = run.hidden.held_out
    worker.hide()
    try:
        measured.held_out = classify(worker, reviews)
        measured.held_out_accuracy = accuracy(reviews, measured.held_out)
        if mode == "best":
            measured.held_out_edited = classify(worker, [edited(review) for review in reviews[:EDITED_SAMPLE]])
    except Failure as failure:
        measured.findings.append(MISTAKES.finding("held-out-failed", failure.cause.example, cause=failure.cause.title))


def _add_practice(run: NBRun, worker: Worker, measured: Measurement) -> None:
    reviews = run.public.practice
    try:
        measured.practice_accuracy = accuracy(reviews, classify(worker, reviews))
    except Failure as failure:
        measured.findings.append(MISTAKES.finding("practice-failed", failure.cause.example, cause=failure.cause.title))


def train(worker: Worker, mode: Mode, reviews: list[Review]) -> None:
    labelled = [(review.label, review.text) for review in reviews]
    worker.call(Train(mode, labelled), worker.limits.run_seconds / 3)


def classify(worker: Worker, reviews: list[Review]) -> str:
    classified = worker.call(Classify([review.text for review in reviews]), worker.limits.run_seconds / 2)
    require_letters([classified.answers], [len(reviews)])
    return classified.answers


def train_without(run: NBRun, worker: Worker, mode: Mode, fold: int) -> None:
    """Train on the other folds. This worker is never given that fold's labels."""
    train(worker, mode, [review for other in training_order(fold) for review in run.public.folds[other]])


def classify_fold(run: NBRun, worker: Worker, fold: int, after_edits: bool = False) -> str:
    order = _test_orders(run)[fold]
    reviews = [run.public.folds[fold][index] for index in order]
    if after_edits:
        reviews = [edited(review) for review in reviews]
    return _in_key_order(classify(worker, reviews), order)


def _test_orders(run: NBRun) -> list[list[int]]:
    """Each fold is shuffled, so that a review's position says nothing of its label."""
    rng = random.Random(run.hidden.seed if run.hidden else 0)
    return [rng.sample(range(len(fold)), len(fold)) for fold in run.public.folds]


def _in_key_order(answers: str, order: list[int]) -> str:
    return "".join(answer for _, answer in sorted(zip(order, answers)))


def is_right(reviews: list[Review], answers: str) -> list[bool]:
    return [review.label[0] == answer for review, answer in zip(reviews, answers)]


def compute_standard_error(proportion: float, sample_size: int) -> float:
    return math.sqrt(proportion * (1 - proportion) / sample_size)


def accuracy(reviews: list[Review], answers: str) -> float:
    return sum(is_right(reviews, answers)) / len(reviews)


def edited(review: Review) -> Review:
    """The review without one word in eight. It means the same, but no longer matches a stored copy or passage."""
    words = review.text.split()
    kept = [word for index, word in enumerate(words) if index % EDIT_EVERY != 1 and index != len(words) - 3]
    return Review(review.name, review.label, " ".join(kept))
