"""Running the plain, stop-word or binary model on the whole corpus, and comparing its labels with right models'."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import partial

from autograder.checks.run import step
from autograder.findings import Failure, Finding
from autograder.parts.nb import question_sets
from autograder.parts.nb.diagnosis import diagnosis
from autograder.parts.nb.key import LAPLACE, KnownModel, NBRun, PublicKey
from autograder.parts.nb.measuring import Measurement, classify_fold, fold_alone, measure, train_without
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import POSITIVE, Classify, Mode, Train
from autograder.parts.nb.question_sets import QuestionSet, answered_with
from autograder.parts.nb.speed import check_speed

# The share of reviews on which a model may differ from the right one, and the same where it drops punctuation.
TOLERANCE = 0.005
TOLERANCE_IF_CLEANED = 0.07
HARDLY_ANY = 0.02  # of the labels; a departure from the formula that changes no more is minor
NEAR_CONSTANTS = (0.5, 10)  # of the right models that such a departure is compared with


@dataclass
class CorpusRun:
    measured: Measurement | None  # None if the run failed
    findings: list[Finding]


@dataclass
class FoldRun:
    answers: str  # none, if the run failed
    findings: list[Finding]


@step
def on_corpus(run: NBRun, mode: Mode) -> CorpusRun:
    if mode != "plain" and diagnosis(run, "plain").gives_both_labels:
        plain = on_corpus(run, "plain")
        if any(finding.id in ("timeout", "too-slow") for finding in plain.findings):  # one long wait is enough
            return CorpusRun(None, plain.findings)
    try:
        measured = measure(run, mode, is_trusted=partial(_owes_nothing_to_sharing, run, mode))
    except Failure as failure:
        return CorpusRun(None, failure.findings)
    findings = _useless_constant(run, mode, measured) or _wrong_on_corpus(run, mode, measured.answers)
    return CorpusRun(measured, findings)


@step
def on_first_fold(run: NBRun, mode: Mode) -> FoldRun:
    """For code that the grader has edited. It gives no figure, so one fold is enough to show that it is right."""
    try:
        with run.loaded_worker() as worker:
            may_be_too_slow = check_speed(worker, mode, run.public.reviews)
            if may_be_too_slow:
                return FoldRun("", on_corpus(run, mode).findings)
            train_without(run, worker, mode, fold=0)
            answers = classify_fold(run, worker, fold=0)
    except Failure as failure:
        return FoldRun("", failure.findings)
    return FoldRun(answers, _wrong_on_corpus(run, mode, answers))


def _owes_nothing_to_sharing(run: NBRun, mode: Mode, shared: Measurement) -> bool:
    """A shortcut of ours is never the reason for a lost point, so the fold with most wrong labels is run without it."""
    if not _wrong_on_corpus(run, mode, shared.answers):
        return True
    differences = _wrong_labels(run, mode, shared.answers)
    wrong_in_fold = []
    for answers in shared.folds:
        wrong_in_fold.append(question_sets.size(differences & question_sets.all_before(len(answers))))
        differences >>= len(answers)
    worst = wrong_in_fold.index(max(wrong_in_fold))
    return fold_alone(run, mode, worst) == shared.folds[worst]


def hardly_differs(key: PublicKey, mode: Mode, measured: Measurement) -> bool:
    """Whether nearly all its labels in 10-fold are those of a right model."""
    least, greatest = NEAR_CONSTANTS
    positive = answered_with(POSITIVE, measured.answers)
    for by_constant in key.predictions[mode]:
        for constant, right in zip(key.constants, by_constant):
            differences = question_sets.size(right.disagreements(positive))
            if least <= constant <= greatest and differences <= HARDLY_ANY * len(measured.answers):
                return True
    return False


def _useless_constant(run: NBRun, mode: Mode, measured: Measurement) -> list[Finding]:
    diagnosed = diagnosis(run, mode)
    is_other_constant = diagnosed.matches and all(match.smoothing[0] > LAPLACE[1] for match in diagnosed.matches)
    if diagnosed.verdict.faults or not is_other_constant or not measured.is_at_chance:
        return []
    example = f"10-fold accuracy: {measured.cv_accuracy:.4f}. Adding 1 gives {run.public.accuracy[mode]:.4f}."
    return [MISTAKES.finding("constant-too-large", example)]


def _wrong_on_corpus(run: NBRun, mode: Mode, answers: str) -> list[Finding]:
    """A model that the probes matched with a right one must agree with that one on the corpus too."""
    diagnosed = diagnosis(run, mode)
    if diagnosed.verdict.faults or not diagnosed.matches:
        return []
    differences = _wrong_labels(run, mode, answers)
    count = question_sets.size(differences)
    cleans_tokens = any(finding.id == "cleans-tokens" for finding in diagnosed.verdict.findings)
    if count <= (TOLERANCE_IF_CLEANED if cleans_tokens else TOLERANCE) * len(answers):
        return []

    index = question_sets.first(differences)
    review = run.public.reviews[index]
    given, expected = ("pos", "neg") if answers[index] == POSITIVE else ("neg", "pos")
    lines = [
        f"In 10-fold, {count} of {len(answers)} labels differ from a right model's. One of them:",
        f"Classify: {review.label}/{review.name}",
        f"Expected: {expected}",
        f"Given:    {given}",
    ]
    example = "\n".join(lines)
    training = [(own.label, own.text) for fold in run.public.folds if review not in fold for own in fold]
    run.replays.add(example, Train(mode, training), Classify([review.text]))
    return [MISTAKES.finding("wrong-on-corpus", example)]


def _wrong_labels(run: NBRun, mode: Mode, answers: str) -> QuestionSet:
    """Where the answers, which may stop after a fold, depart from the nearest of the models that the probes matched."""
    positive = answered_with(POSITIVE, answers)
    answered = question_sets.all_before(len(answers))
    by_match = [_differences(run.public, mode, match, positive) & answered for match in diagnosis(run, mode).matches]
    return min(by_match, key=question_sets.size)


def _differences(key: PublicKey, mode: Mode, match: KnownModel, positive: QuestionSet) -> QuestionSet:
    """The reviews on which the student's model differs from the stored ones on both sides of the match's constant."""
    by_constant = key.predictions[mode][match.unknown_words]
    least, greatest = match.smoothing
    below = by_constant[max(bisect_right(key.constants, least) - 1, 0)]
    above = by_constant[min(bisect_left(key.constants, greatest), len(by_constant) - 1)]
    return below.disagreements(positive) & above.disagreements(positive)
