"""Training and testing a model for NaiveBayes.py, and printing how it did."""

import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from coursekit.console import NOT_GRADED, CourseError, info, warn
from coursekit.reviews.classifier import ReviewClassifier, Split, fold_split
from coursekit.reviews.corpus import FOLDS, LABELS, Document, copies

MAX_CORES = 4  # each process holds a copy of the model, so more would cost too much memory
WORDS_SHOWN = 20  # from the end of a review that the model got wrong

AnalyzeModel = Callable[[Any], Iterable[Iterable[str]]]


class Recipe(NamedTuple):
    """The student's class, and the flags to switch on."""

    model_class: type[ReviewClassifier]
    remove_stop_words: bool = False
    binary: bool = False
    best_model: bool = False

    @property
    def name(self) -> str:
        descriptions = []
        if self.remove_stop_words:
            descriptions.append("stop words removed (-f)")
        if self.binary:
            descriptions.append("binary counts (-b)")
        if self.best_model:
            descriptions.append("best model (-m)")
        return ", ".join(descriptions) or "plain multinomial"

    def train(self, reviews: list[Document]) -> ReviewClassifier:
        """Make a model and train it. Flags that are not given stay as the student set them."""
        model = self.model_class()
        if self.remove_stop_words:
            model.stopWordsFilter = True
        if self.binary:
            model.naiveBayesBool = True
        if self.best_model:
            model.bestModel = True
        model.train(Split(train=reviews))
        return model


def predict(model: ReviewClassifier, reviews: list[Document]) -> list[str]:
    """The label that the model gives to each review."""
    # The method is taken from the class, because a student's `self.test = ...` would hide it on the object.
    test = type(model).test
    labels = list(test(model, Split(test=copies(reviews))))
    for label in labels:
        if label not in LABELS:
            raise CourseError(f"classify returned {label!r}, where it must return 'pos' or 'neg'.")
    return labels


def predict_fold(folds: list[list[Document]], model: ReviewClassifier, fold: int) -> list[str]:
    return predict(model, folds[fold])


def cross_validate[T](
    folds: list[list[Document]], recipe: Recipe, test: Callable[[ReviewClassifier, int], T], one_process: bool
) -> tuple[list[T], ReviewClassifier]:
    """What `test` gives for each fold, which JSON must be able to hold, and a model trained on all folds."""
    from coursekit.reviews import sharing  # here, since a grading worker imports this module and never calls this

    start = time.monotonic()

    def show_progress(folds_done: int) -> None:
        seconds = time.monotonic() - start
        if seconds > 1:
            warn(f"{folds_done} of {FOLDS} folds done after {seconds:.0f} s")

    def test_and_show(model: ReviewClassifier, fold: int) -> T:
        result = test(model, fold)
        show_progress(fold + 1)
        return result

    shared = None
    if not one_process and sharing.can_fork():
        cores = min(os.process_cpu_count() or 1, MAX_CORES)
        shared = sharing.cross_validate(folds, recipe.train, test, cores=cores, on_fold=show_progress)
    elif not one_process:
        from coursekit.reviews import copying

        shared = copying.cross_validate(folds, recipe.model_class, partial(recipe.train, []), _learn, test_and_show)
    if shared is not None:
        return shared

    # The plain loop.
    results = [test_and_show(recipe.train(fold_split(folds, fold).train), fold) for fold in range(FOLDS)]
    return results, recipe.train(copies(review for fold in folds for review in fold))


def _learn(model: ReviewClassifier, reviews: list[Document]) -> None:
    ReviewClassifier.train(model, Split(train=reviews))


def print_accuracy(test_sets: list[list[Document]], predictions: list[list[str]], list_errors: bool) -> None:
    """Print the accuracy on each test set if there are several, their mean, and the errors if they are wanted."""
    accuracies = []
    errors = []
    for fold, (reviews, labels) in enumerate(zip(test_sets, predictions)):
        wrong = [review for review, label in zip(reviews, labels) if label != review.classifier]
        accuracy = 1 - len(wrong) / len(reviews)
        if len(test_sets) > 1:
            info(f"Fold {fold} Accuracy: {accuracy:f}")
        accuracies.append(accuracy)
        errors += wrong
    info(f"Accuracy: {sum(accuracies) / len(accuracies):f}")

    if list_errors:
        for review in errors:
            ending = " ".join(review.words[-WORDS_SHOWN:])
            info(f"Wrong: {review.classifier}/{review.name}\t... {ending}")


def print_signal_words(analyze_model: AnalyzeModel, model: ReviewClassifier, any_review: Document) -> None:
    """Print the two lists that the student's `analyze_model` gives for a trained model."""
    predict(model, [any_review])  # some models finish training at the first `classify`
    try:
        word_lists = analyze_model(model)
    except NotImplementedError as stub:
        if NOT_GRADED not in str(stub):
            warn(f"Not written yet: {stub}")
        return
    for label, words in zip(LABELS, word_lists or ()):
        info(f"Signal words for {label}: {' '.join(map(str, words))}")
