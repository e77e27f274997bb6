"""`NaiveBayes.py --report`: a page about the student's own model."""

import math
import random
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from coursekit.console import info
from coursekit.report import write_page
from coursekit.reviews.classifier import ReviewClassifier
from coursekit.reviews.comparing import Comparison
from coursekit.reviews.corpus import LABELS, Document, copies, normalise
from coursekit.reviews.deciding import Deciding, Leanings, deciding_words
from coursekit.reviews.evaluation import Recipe, cross_validate, predict, predict_fold

CURVE_FOLDS = 2  # on which the learning curve is measured
CURVE_POINTS = 4  # before the last; each has half the reviews of the next
SENTENCES = {
    "Plain": [("pos", "This is a wonderful film."), ("neg", "This is a boring film.")],
    "Negation": [
        ("neg", "This is not a wonderful film."),
        ("pos", "This is not a boring film."),
        ("neg", "I didn't enjoy it, and the acting is never great."),
        ("pos", "It is never dull or stupid."),
    ],
    "Contrast": [
        ("neg", "The cast is excellent, but the story is awful."),
        ("pos", "The cast is awful, but the story is excellent."),
        ("pos", "Although the start is boring, the rest is perfect."),
        ("neg", "Although the start is perfect, the rest is boring."),
    ],
    "Intensifiers": [
        ("pos", "It is slightly dull and utterly brilliant."),
        ("neg", "It is slightly brilliant and utterly dull."),
        ("pos", "The ending is terribly good."),
        ("neg", "The plot is perfectly silly."),
    ],
}


class Point(NamedTuple):
    reviews: int
    accuracy: float


class Sentence(NamedTuple):
    text: str
    expected: str
    labels: list[str]  # of each model


@dataclass
class Tested:
    """One model in 10-fold."""

    recipe: Recipe
    labels: list[list[str]]  # for each fold
    model: ReviewClassifier  # trained on all of them

    @property
    def all_labels(self) -> list[str]:
        return [label for fold in self.labels for label in fold]


def report(path: Path, folds: list[list[Document]], recipe: Recipe, rival_recipe: Recipe, one_process: bool) -> Tested:
    """Write the page, and return how the first model did."""
    ours, errors = _test_and_explain(folds, recipe, one_process)
    models = [ours]
    try:
        models.append(
            Tested(rival_recipe, *cross_validate(folds, rival_recipe, partial(predict_fold, folds), one_process))
        )
    except NotImplementedError:
        info(f"Against {rival_recipe.name}: it is not written yet.")

    gold = [review.classifier for fold in folds for review in fold]
    pairs = list(zip(gold, ours.all_labels))
    comparison = Comparison.of(gold, ours.all_labels, models[1].all_labels) if models[1:] else None
    by_fold = [[_accuracy(fold, own) for fold, own in zip(folds, tested.labels)] for tested in models]
    write_page(
        path,
        "reviews/report.html",
        names=[own.recipe.name.replace("-", "\N{NON-BREAKING HYPHEN}") for own in models],
        by_fold=by_fold,
        labels=LABELS,
        counts=[[pairs.count((true, given)) for given in LABELS] for true in LABELS],
        reviews=len(gold),
        comparison=comparison,
        curve=_learning_curve(folds, ours),
        log=math.log,
        sentences=_try_sentences([own.model for own in models]),
        errors=sorted(errors, key=lambda error: (not error[1].mends, len(error[1].words))),
    )
    if comparison:
        info(f"Against {rival_recipe.name}: {comparison.verdict}")
    return ours


def _label_of(model: ReviewClassifier, words: list[str]) -> str:
    """For text of our own making. A model may rightly assume a review of real length."""
    try:
        return predict(model, [Document(words=words)])[0]
    except Exception:
        return "error"


def _accuracy(reviews: list[Document], labels: list[str]) -> float:
    return sum(review.classifier == label for review, label in zip(reviews, labels)) / len(reviews)


def _test_and_explain(
    folds: list[list[Document]], recipe: Recipe, one_process: bool
) -> tuple[Tested, list[tuple[Document, Deciding]]]:
    """A wrong review is explained by the model that got it wrong, while that is at hand."""
    leanings = Leanings(folds, counts_repeats=not recipe.binary and not recipe.best_model)

    def test(model: ReviewClassifier, fold: int) -> list[Any]:
        misleading = leanings.without_fold(fold)
        outcomes: list[tuple[str, Deciding | None]] = []
        for review, label in zip(folds[fold], predict_fold(folds, model, fold)):
            if label == review.classifier:
                outcomes.append((label, None))
                continue
            seen = Document(review.classifier, model.filterStopWords(review.words)) if model.stopWordsFilter else review
            outcomes.append((label, deciding_words(review, misleading(seen), partial(_label_of, model))))
        return outcomes

    by_fold, model = cross_validate(folds, recipe, test, one_process)
    errors = []
    for reviews, outcomes in zip(folds, by_fold):
        errors += [(review, Deciding(*words)) for review, (_, words) in zip(reviews, outcomes) if words]
    return Tested(recipe, [[label for label, _ in outcomes] for outcomes in by_fold], model), errors


def _learning_curve(folds: list[list[Document]], tested: Tested) -> list[Point]:
    """Every point is on the same reviews. The last is from the cross-validation."""
    test_set = [review for fold in folds[:CURVE_FOLDS] for review in fold]
    others = [review for fold in folds[CURVE_FOLDS:] for review in fold]
    random.Random(0).shuffle(others)
    in_full = len(others) + len(folds[0])
    points = [Point(in_full, _accuracy(test_set, tested.all_labels))]
    for halvings in range(1, CURVE_POINTS + 1):
        training = others[: in_full >> halvings]
        if len({review.classifier for review in training}) == len(LABELS):
            with suppress(Exception):  # a model may rightly assume a corpus of real size
                model = tested.recipe.train(copies(training))
                points.append(Point(len(training), _accuracy(test_set, predict(model, test_set))))
    return points[::-1]


def _try_sentences(models: list[ReviewClassifier]) -> dict[str, list[Sentence]]:
    tried: dict[str, list[Sentence]] = {}
    for kind, sentences in SENTENCES.items():
        for expected, text in sentences:
            labels = [_label_of(model, normalise(text)) for model in models]
            tried.setdefault(kind, []).append(Sentence(text, expected, labels))
    return tried
