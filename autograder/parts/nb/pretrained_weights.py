"""Detecting a best model that carries weights fitted beforehand, by what it knows after next to no training.

A sentiment lexicon is allowed, and also beats chance untrained. Fitted weights differ in two ways: they beat a trained
Naive Bayes, or they know most of the words that predict a label, which include many with no sentiment, such as
"minutes" and "also". Both are differences of degree, so the finding is for staff to judge and costs no points.
A short list of fitted weights cannot be told from a lexicon, so staff also read any winner that beats chance untrained.
"""

import random
from contextlib import suppress
from dataclasses import dataclass

from autograder.checks.run import step
from autograder.findings import Failure, Finding
from autograder.parts.nb.key import HiddenKey, NBRun, Review
from autograder.parts.nb.measuring import Measurement, accuracy, classify, compute_standard_error
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import NO_LABEL, Labelled, Train
from autograder.sandbox.client import Worker

MIN_REVIEW_BOUND = 0.8  # a well-chosen list of sentiment words reaches this accuracy
STANDARD_ERRORS = 3  # by which an accuracy must differ from its bound to count as above or below it
WORD_BOUND = 0.75  # the accuracy of knowing half of the indicative words, and giving one label to the rest
WORD_REPEATS = 3  # so that a model of word pairs has a pair
SCREENING_SIZE = 200  # reviews
MAX_TEST_SIZE = 2000  # reviews
OPENING_WORDS = 150
MINIMAL_TRAINING_CALLS = 3  # the timeout of MINIMAL_TRAINING, as a multiple of `call_seconds`
# The words are rare, so what a model learns from them applies to few reviews. They have a sentiment, so a model that
# learns how far to trust its carried weights learns to trust them. The copies pass a usual minimum count.
MINIMAL_TRAINING = [("pos", "superbly heartwarming flawless"), ("neg", "atrocious unwatchable stinker")] * 5


@dataclass(frozen=True)
class EvaluationSet:
    name: str
    reviews: list[Review]
    max_accuracy: float  # that is plausible for an untrained model with a general lexicon
    max_chance_accuracy: float = 1  # that an untrained model with no word list can reach by chance


@dataclass(frozen=True)
class UntrainedScore:
    training_name: str
    evaluation_set: EvaluationSet
    accuracy: float


def find_pretrained_weights(run: NBRun, measured: Measurement) -> list[Finding]:
    """Return a staff finding if the model is too accurate untrained, or beats the TA model and cannot be tested."""
    if run.hidden is None:
        return []
    scores = measure_untrained(run)
    for score in scores:
        tested = score.evaluation_set
        if score.accuracy > tested.max_accuracy:
            evidence = (
                f"Trained on {score.training_name}: {score.accuracy:.1%} right on {len(tested.reviews)} {tested.name}. "
                f"Up to {tested.max_accuracy:.1%} is plausible for a general sentiment lexicon."
            )
            return [MISTAKES.finding("pretrained-weights", evidence)]
    if not scores and (measured.held_out_accuracy or 0) > run.hidden.ta_accuracy:
        return [MISTAKES.finding("pretrained-weights-untested")]
    return []


def may_have_prior_knowledge(run: NBRun) -> bool:
    """Return whether the untrained model beats chance on reviews, or cannot be tested."""
    scores = measure_untrained(run)
    return not scores or any(score.accuracy > score.evaluation_set.max_chance_accuracy for score in scores)


@step
def measure_untrained(run: NBRun) -> list[UntrainedScore]:
    """Return a score for each training set and evaluation set, except where the model fails or gives no labels.

    No training set favours a label, so carried weights decide at any scale. The mirrored one has as many texts as the
    corpus, for a model that fails on fewer or uses its weights only then. Its texts are cut short to save time, unless
    the model fails on those.
    """
    key = run.hidden
    assert key
    corpus = random.Random(key.seed).sample(run.public.reviews, len(run.public.reviews))
    evaluation_sets = _make_evaluation_sets(run, key, corpus)

    def evaluate(training_name: str, training: Labelled, timeout_seconds: float) -> list[UntrainedScore]:
        scores = []
        with suppress(Failure), run.loaded_worker(hidden=True) as worker:
            worker.call(Train("best", training), timeout_seconds)
            for evaluation_set in evaluation_sets:
                measured_accuracy = _measure_accuracy(worker, evaluation_set)
                if measured_accuracy is not None:
                    scores.append(UntrainedScore(training_name, evaluation_set, measured_accuracy))
        return scores

    minimal = evaluate("two texts of three words", MINIMAL_TRAINING, MINIMAL_TRAINING_CALLS * run.limits.call_seconds)
    for max_word_count in (OPENING_WORDS, None):
        texts = [" ".join(review.text.split()[:max_word_count]) for review in corpus[: len(corpus) // 2]]
        mirrored = [(label, text) for text in texts for label in ("pos", "neg")]
        scores = evaluate("texts that each have both labels", mirrored + MINIMAL_TRAINING, run.limits.run_seconds / 3)
        if scores:
            break
    return minimal + scores


def _make_evaluation_sets(run: NBRun, key: HiddenKey, corpus: list[Review]) -> list[EvaluationSet]:
    """Return the sets of reviews, and then those of words, on which a model may fail since they are so short."""
    evaluation_sets = [
        _make_review_set("held-out reviews", key.held_out, key.ta_accuracy),
        _make_review_set("reviews of the corpus", corpus, run.public.accuracy["plain"]),
    ]
    if not run.public.is_own:  # WORD_BOUND was measured on film reviews alone
        word_lists = {"the corpus": run.public.indicative_words, "the public test set": key.one_sided_words}
        if not key.is_private:
            word_lists["the held-out reviews"] = key.indicative_words
        for source, words in word_lists.items():
            texts = [Review("", label, " ".join([word] * WORD_REPEATS)) for label, word in words]
            shuffled = random.Random(key.seed).sample(texts, len(texts))
            evaluation_sets.append(
                EvaluationSet(f"words that best predict the labels of {source}", shuffled, WORD_BOUND)
            )
    return [evaluation_set for evaluation_set in evaluation_sets if evaluation_set.reviews]


def _make_review_set(name: str, all_reviews: list[Review], trained_accuracy: float) -> EvaluationSet:
    """`trained_accuracy` is what Naive Bayes reaches on `all_reviews` when it is trained on the corpus."""
    reviews = all_reviews[:MAX_TEST_SIZE]
    positive_fraction = sum(review.label == "pos" for review in reviews) / len(reviews)
    majority = max(positive_fraction, 1 - positive_fraction)
    bound = max(MIN_REVIEW_BOUND, trained_accuracy, (1 + majority) / 2)
    max_accuracy = min(bound + STANDARD_ERRORS * compute_standard_error(bound, len(reviews)), 1)
    chance_error = compute_standard_error(majority, min(len(reviews), SCREENING_SIZE))
    return EvaluationSet(name, reviews, max_accuracy, majority + STANDARD_ERRORS * chance_error)


def _measure_accuracy(worker: Worker, evaluation_set: EvaluationSet) -> float | None:
    """Return the accuracy on `evaluation_set`, or on its first SCREENING_SIZE items if that is far below the bound.

    Returns None if most of those get no label.
    """
    sample, remainder = evaluation_set.reviews[:SCREENING_SIZE], evaluation_set.reviews[SCREENING_SIZE:]
    answers = classify(worker, sample)
    if 2 * answers.count(NO_LABEL) > len(answers):
        return None
    bound = evaluation_set.max_accuracy
    cutoff = bound - STANDARD_ERRORS * compute_standard_error(bound, len(sample))
    if not remainder or accuracy(sample, answers) < cutoff:
        return accuracy(sample, answers)
    return accuracy(evaluation_set.reviews, answers + classify(worker, remainder))
