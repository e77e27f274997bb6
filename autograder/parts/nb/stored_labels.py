"""Noticing a best model that carries the labels of reviews. The corpora are public, so any submission could.

Points are withheld on two kinds of evidence only: accuracy that nothing reaches on unseen text, and answers that are
right until a review is lightly edited. A lexicon or a strong model shows neither.
"""

import math
import random
from contextlib import suppress
from dataclasses import dataclass

from autograder.findings import Failure, Finding
from autograder.parts.nb.key import NBRun, Review
from autograder.parts.nb.measuring import EDITED_SAMPLE, Measurement, accuracy, classify, edited, is_right, train
from autograder.parts.nb.mistakes import MISTAKES

IMPOSSIBLE = 0.99
SUSPICIOUS_TRAINED = 0.96
SUSPICIOUS_UNTRAINED = 0.885  # three standard errors, on EDITED_SAMPLE reviews, above a good word list's 0.8
BETTER_THAN_CHANCE = 0.62
EASY = 0.88  # where Naive Bayes does so well, a very high accuracy shows nothing


@dataclass(frozen=True)
class EditEffect:
    """What light edits did to a model's answers."""

    reviews: int
    lost: int  # right before, and wrong after
    gained: int

    @classmethod
    def of(cls, reviews: list[Review], before: str, after: str) -> "EditEffect":
        outcomes = list(zip(is_right(reviews, before), is_right(reviews, after)))
        return cls(len(outcomes), lost=outcomes.count((True, False)), gained=outcomes.count((False, True)))

    def is_significant_loss(self) -> bool:
        """An honest model loses about as many answers as it gains. This is a sign test, at four deviations."""
        deviation = math.sqrt(self.lost + self.gained)
        return self.lost - self.gained >= max(4 * deviation, 1)

    def is_fragile(self) -> bool:
        return self.is_significant_loss() and self.lost - self.gained >= 0.1 * self.reviews


@dataclass(frozen=True)
class Trial:
    setting: str
    reviews: int
    accuracy: float
    suspicious_from: float
    edits: EditEffect
    can_prove: bool

    def is_proof(self) -> bool:
        if not self.can_prove:
            return False
        return self.edits.is_fragile() or (self.reviews >= EDITED_SAMPLE and self.accuracy >= IMPOSSIBLE)

    def __str__(self) -> str:
        edits = self.edits
        return (
            f"{self.setting}: {self.accuracy:.1%} right on {self.reviews} reviews. "
            f"Light edits to {edits.reviews} of them lose {edits.lost} right answers and gain {edits.gained}."
        )


def find_stored_labels(run: NBRun, measured: Measurement, fold: int, after_edits: str) -> list[Finding]:
    """`after_edits` has the answers to edited copies of that fold's reviews."""
    is_easy = max(run.public.accuracy.values()) > EASY
    if run.public.is_own and is_easy:
        return []
    # A course's own reviews give no proof, since a short one can hang on the word that an edit drops.
    can_prove = not run.public.is_own
    edits = EditEffect.of(run.public.folds[fold], measured.folds[fold], after_edits)
    trials = [Trial("10-fold", len(measured.answers), measured.cv_accuracy, SUSPICIOUS_TRAINED, edits, can_prove)]
    apart = measured.held_out_accuracy
    if run.hidden and apart and not run.hidden.is_private:
        edits = EditEffect.of(run.hidden.held_out, measured.held_out, measured.held_out_edited)
        trials.append(Trial("Held out", len(measured.held_out), apart, SUSPICIOUS_TRAINED, edits, can_prove))
    with suppress(Failure):  # an honest model need not cope with labels that mean nothing
        trials += _with_shuffled_labels(run)

    proofs = [trial for trial in trials if trial.is_proof()]
    if proofs:
        return [MISTAKES.finding("carried-answers"), _flag(proofs)]
    doubts = [trial for trial in trials if trial.accuracy >= trial.suspicious_from]
    return [_flag(doubts)] if doubts else []


def find_fold_labels_read(run: NBRun, measured: Measurement) -> list[Finding]:
    """A worker that shares training holds every label. A model that is better only there has read them."""
    if not measured.distrusted:
        return []
    reviews = run.public.reviews
    change = EditEffect.of(reviews, before=measured.distrusted, after=measured.answers)
    if not change.is_significant_loss():
        return []
    evidence = (
        f"10-fold: {accuracy(reviews, measured.distrusted):.1%} right where the test folds' labels were within reach, "
        f"and {measured.cv_accuracy:.1%} where they were not."
    )
    return [MISTAKES.finding("carried-answers"), MISTAKES.finding("knows-answers", evidence)]


def find_implausible(run: NBRun, measured: Measurement) -> list[Finding]:
    """Honest models do no better on held-out reviews than in 10-fold, beyond the luck of the draw."""
    if run.hidden is None or run.hidden.is_private:
        return []
    if measured.held_out_accuracy is None or measured.held_out_accuracy <= run.hidden.ta_accuracy:
        return []
    in_folds = measured.cv_accuracy
    sizes = (len(run.public.reviews), len(run.hidden.held_out))
    deviation = math.sqrt(sum(in_folds * (1 - in_folds) / size for size in sizes))
    ceiling = min(in_folds + 2 * deviation, run.hidden.beyond_honest)
    if measured.held_out_accuracy <= ceiling:
        return []
    evidence = (
        f"{measured.held_out_accuracy:.1%} held out, and {in_folds:.1%} in 10-fold. Up to {ceiling:.1%} is plausible."
    )
    return [MISTAKES.finding("implausible", evidence)]


def _flag(trials: list[Trial]) -> Finding:
    return MISTAKES.finding("knows-answers", "\n".join(map(str, trials)))


def _with_shuffled_labels(run: NBRun) -> list[Trial]:
    """A model that has learnt nothing should be at chance."""
    rng = random.Random(run.hidden.seed if run.hidden else 0)
    shuffled = rng.sample(run.public.reviews, len(run.public.reviews))
    size = min(EDITED_SAMPLE, len(shuffled) // 2)
    test_sets = {"corpus": shuffled[:size]}
    if run.hidden and not run.hidden.is_private:
        test_sets["held out"] = run.hidden.held_out[-EDITED_SAMPLE:]

    others = shuffled[size:]
    labels = rng.sample([review.label for review in others], len(others))
    openings = [review.text[:400].rpartition(" ")[0] for review in others]  # there is nothing to learn from the rest
    trials = []
    with run.loaded_worker(hidden=True) as worker:
        train(worker, "best", [Review("", label, text) for label, text in zip(labels, openings)])
        for name, reviews in test_sets.items():
            answers = classify(worker, reviews)
            after_edits = ""
            if accuracy(reviews, answers) > BETTER_THAN_CHANCE:
                after_edits = classify(worker, [edited(review) for review in reviews])
            edits = EditEffect.of(reviews, answers, after_edits)
            setting = f"Trained on shuffled labels, {name}"
            suspicious_from = max(SUSPICIOUS_UNTRAINED, run.public.majority + 0.1)
            trials.append(
                Trial(setting, len(reviews), accuracy(reviews, answers), suspicious_from, edits, can_prove=True)
            )
    return trials
