"""Judging the best model, by its accuracy and its description."""

from contextlib import suppress
from dataclasses import dataclass

from autograder.checks.run import step
from autograder.checks.verdict import PLACEHOLDER, WRITEUP_GOAL, Goal, Verdict
from autograder.findings import Failure, Finding
from autograder.parts.nb.corpus import on_corpus, on_first_fold
from autograder.parts.nb.diagnosis import diagnosis
from autograder.parts.nb.key import NBRun, Review
from autograder.parts.nb.matching import MAX_UNLABELLED
from autograder.parts.nb.measuring import Measurement, accuracy
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.model import StudentModel
from autograder.parts.nb.pretrained_weights import find_pretrained_weights, may_have_prior_knowledge
from autograder.parts.nb.protocol import ANSWER_FILE, NO_LABEL, Classify, Mode, Probe, Train
from autograder.parts.nb.spot_check import folds_to_repeat, measure_best, needs_spot_check, repeat
from autograder.parts.nb.state import find_set_order
from autograder.parts.nb.stored_labels import find_fold_labels_read, find_implausible, find_stored_labels
from autograder.parts.nb.textbook import inherited_slip, judge_textbook_model, plain_slip
from autograder.parts.nb.writeup import description_at_top, description_elsewhere

SAME_ACCURACY = 0.005  # the accepted treatments of unknown words differ by less
CLEARLY_BETTER = 0.03  # on a sample
SAMPLE_LUCK = 0.05  # by which a model that guesses can pass chance on a sample
SAMPLE_TRAINING = 400  # reviews, or half of a smaller corpus
SAMPLE_TESTING = 200
SAMPLE_CALLS = 3  # each half of it may take this many times `call_seconds`
PREVIEW_TRAINING = 100
PREVIEW_TESTING = 40
SUSPECT_FINDING_IDS = ("implausible", "knows-answers", "pretrained-weights", "pretrained-weights-untested")


def preview_best_model(run: NBRun) -> Verdict:
    """Only whether it runs, and differs from the plain model. Its goals need the whole corpus."""
    answers = _answers_on_sample(run, "best", PREVIEW_TRAINING, PREVIEW_TESTING)
    if answers.count(NO_LABEL) > MAX_UNLABELLED * len(answers):
        return Verdict(findings=[MISTAKES.finding("not-a-label")])
    if len(set(answers)) > 1 and _is_plain_on_probes(run):
        return Verdict(findings=[MISTAKES.finding("flag-no-effect")])
    return Verdict(works=True)


def _is_plain_on_probes(run: NBRun) -> bool:
    probes = [*run.public.suite.close_calls, _real_probe(run)]
    with suppress(Failure), run.loaded_worker(reuse=True) as worker:
        return StudentModel(worker, "best").ask(probes) == StudentModel(worker, "plain").ask(probes)
    return False


def begin_best_model(run: NBRun) -> None:
    """With a fault in the plain model, it may be the mended code that is measured."""
    if not diagnosis(run, "plain").verdict.faults:
        measure_best(run)


def judge_best_model(run: NBRun) -> Verdict:
    to_beat = _accuracy_to_beat(run)
    judged = _run_to_judge(run, to_beat)
    measured = measure_best(judged)

    verdict = Verdict(findings=_findings(judged, measured, is_mended=judged is not run))
    verdict.works = not verdict.faults
    is_suspect = any(finding.id in SUSPECT_FINDING_IDS for finding in verdict.findings)
    verdict.implausible = verdict.works and is_suspect
    if judged is run:  # the figures, and so the competition, are never the mended code's
        measured.add_to(verdict)
        if run.hidden and verdict.works and not is_suspect:
            verdict.has_prior_knowledge = may_have_prior_knowledge(run)
    else:
        verdict.findings.insert(0, inherited_slip(run))
        verdict.at_chance = _sample(run).accuracy < run.public.chance + SAMPLE_LUCK
    verdict.findings += _practice_note(run, measured)
    verdict.goals = _goals(run, measured, to_beat)
    verdict.writeup, verdict.goals[WRITEUP_GOAL] = _description(run, has_gained=measured.cv_accuracy > to_beat)
    return verdict


def _description(run: NBRun, has_gained: bool) -> tuple[str, Goal]:
    files = run.workspace.files
    skeleton = run.skeletons[ANSWER_FILE]
    text = "Has its heuristics described"
    at_top = description_at_top(files[ANSWER_FILE], skeleton)
    if at_top:
        # Heuristics that gain nothing may be honest work or may not be in the code at all.
        return at_top, Goal(text, 1.0, in_doubt=bool(PLACEHOLDER.search(at_top)) or not has_gained)
    elsewhere = description_elsewhere([files[name] for name in sorted(files) if name.endswith(".py")], skeleton)
    return elsewhere, Goal(text, 0.0, in_doubt=bool(elsewhere))  # any comment could pass for one, so staff must say


def _goals(run: NBRun, measured: Measurement, to_beat: float) -> dict[str, Goal]:
    beats_ta = Goal("Beats the TA model on held-out reviews", value=None, strict=True, hidden=True)
    if run.hidden:
        beats_ta.value = measured.held_out_accuracy or 0
        beats_ta.bar = run.hidden.ta_accuracy
    own_models = "plain and binary models" if "binary" in _baseline_modes(run) else "plain model"
    return {
        "beats_own": Goal(f"Beats your {own_models} in 10-fold", measured.cv_accuracy, to_beat, strict=True),
        "cv_accuracy": Goal("Reaches the 10-fold target", measured.cv_accuracy, threshold="cv_accuracy"),
        "beats_ta": beats_ta,
    }


def _run_to_judge(run: NBRun, to_beat: float) -> NBRun:
    """The student's own code, unless the plain model's slip holds this model back too.

    A whole measurement is slow, so a sample says which to take. Both are measured only where it cannot tell.
    """
    slip = plain_slip(run)
    if slip is None:
        return run
    is_minor = judge_textbook_model(run, "plain").findings[0].minor
    if is_minor and _cv_accuracy(run) > to_beat:
        return run
    own, mended = _sample(run), _sample(slip.mended)
    if own == mended:
        return run
    has_no_best_model = bool(own.answers) and mended == _sample(slip.mended, "plain")
    if has_no_best_model:
        return run
    if not own.answers or mended.accuracy > own.accuracy + CLEARLY_BETTER:
        return slip.mended

    shortfall = to_beat - _cv_accuracy(run)
    changed = sum(one != other for one, other in zip(own.answers, mended.answers)) / len(own.answers)
    is_beyond_help = bool(_cv_accuracy(run)) and shortfall > changed + CLEARLY_BETTER  # too few labels change
    if shortfall < 0 or is_beyond_help:
        return run
    return max([run, slip.mended], key=_cv_accuracy)


@dataclass
class Sample:
    answers: str  # none, if the code fails
    accuracy: float


@step
def _sample(run: NBRun, mode: Mode = "best") -> Sample:
    try:
        answers = _answers_on_sample(run, mode, SAMPLE_TRAINING, SAMPLE_TESTING)
    except Failure:
        return Sample("", 0)
    _, testing = _sample_reviews(run, SAMPLE_TRAINING, SAMPLE_TESTING)
    return Sample(answers, accuracy(testing, answers))


def _sample_reviews(run: NBRun, training_size: int, testing_size: int) -> tuple[list[Review], list[Review]]:
    reviews = run.public.reviews
    training = reviews[: min(training_size, len(reviews) // 2)]
    return training, reviews[len(training) :][:testing_size]


def _answers_on_sample(run: NBRun, mode: Mode, training_size: int, testing_size: int) -> str:
    training, testing = _sample_reviews(run, training_size, testing_size)
    seconds = SAMPLE_CALLS * run.limits.call_seconds
    with run.loaded_worker(reuse=True) as worker:
        worker.call(Train(mode, [(review.label, review.text) for review in training]), seconds)
        return worker.call(Classify([review.text for review in testing]), seconds).answers


def _cv_accuracy(run: NBRun) -> float:
    try:
        return measure_best(run).cv_accuracy
    except Failure:
        return 0


def _baseline_modes(run: NBRun) -> list[Mode]:
    return ["plain"] if "nb.binary" in run.skipped else ["plain", "binary"]


def _accuracy_to_beat(run: NBRun) -> float:
    """Where the student's own baseline has a fault, a right one stands in for it."""
    accuracies = []
    for mode in _baseline_modes(run):
        own = _baseline(run, mode) if _is_right(run, "plain") and _is_right(run, mode) else None
        accuracies.append(own.cv_accuracy if own else run.public.accuracy[mode])
    return max(accuracies)


def _is_right(run: NBRun, mode: Mode) -> bool:
    return not diagnosis(run, mode).verdict.faults and not on_corpus(run, mode).findings


def _baseline(run: NBRun, mode: Mode) -> Measurement | None:
    return on_corpus(run, mode).measured if diagnosis(run, mode).verdict.works else None


def _findings(run: NBRun, measured: Measurement, is_mended: bool) -> list[Finding]:
    if measured.answers.count(NO_LABEL) > MAX_UNLABELLED * len(measured.answers):
        return [MISTAKES.finding("not-a-label")]
    labels_read = find_fold_labels_read(run, measured)
    if labels_read:
        return labels_read
    if _is_only_a_baseline(run, measured, is_mended):
        example = "In 10-fold, it gives the labels of your plain or your binary model."
        return [MISTAKES.finding("flag-no-effect", example)]
    if measured.is_at_chance:
        return [MISTAKES.finding("no-better-than-chance", f"10-fold accuracy: {measured.cv_accuracy:.4f}")]

    fold, after_edits = 0, ""
    if needs_spot_check(run, measured):
        fold = folds_to_repeat(run, measured)[0]
        after_edits = repeat(run, fold).after_edits
    suspicions = (
        find_stored_labels(run, measured, fold, after_edits)
        or find_implausible(run, measured)
        or find_pretrained_weights(run, measured)
    )
    return suspicions + find_set_order(run, "best", [_real_probe(run)])


def _is_only_a_baseline(run: NBRun, measured: Measurement, is_mended: bool) -> bool:
    """A better model that has also found its way into the baselines is still a better model."""
    if measured.cv_accuracy > max(run.public.accuracy[mode] for mode in _baseline_modes(run)) + SAME_ACCURACY:
        return False
    if is_mended:
        return any(on_first_fold(run, mode).answers == measured.folds[0] for mode in _baseline_modes(run))
    baselines = filter(None, (_baseline(run, mode) for mode in _baseline_modes(run)))
    return any(baseline.folds == measured.folds for baseline in baselines)


def _practice_note(run: NBRun, measured: Measurement) -> list[Finding]:
    yours = measured.practice_accuracy
    if yours is None:
        return []
    ta = run.public.ta_practice_accuracy
    outcome = "beats" if yours > ta else "does not beat"
    count = f"{len(run.public.practice):,}"
    return [MISTAKES.finding("practice", count=count, outcome=outcome, yours=f"{yours:.4f}", ta=f"{ta:.4f}")]


def _real_probe(run: NBRun) -> Probe:
    """The openings of some real reviews, since a best model need not cope with made-up words."""
    training, testing = run.public.folds[:2]
    reviews = [(review.label, review.text[:1000]) for review in training[:40]]
    return Probe(reviews, [review.text[:1000] for review in testing[:40]])
