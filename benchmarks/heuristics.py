"""How the TA model stands against the handout's heuristics, on several secrets: `python benchmarks/heuristics.py`."""

import math
import random
import runpy
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograder.course.course import Course
from coursekit import datasets
from coursekit.reviews.classifier import Split
from coursekit.reviews.corpus import Document, read_reviews

SOLUTIONS = Path(__file__).resolve().parent.parent / "solutions"
SECRETS = 5
sys.path.insert(0, str(SOLUTIONS / "NB"))  # NaiveBayes.py imports the file beside it
reference = runpy.run_path(str(SOLUTIONS / "NB/NaiveBayes.py"))
negated_positions = runpy.run_path(str(SOLUTIONS / "NB/best_model.py"))["negated_positions"]
training = read_reviews(datasets.fetch("polarity"))
drawing = runpy.run_path(str(SOLUTIONS / "parts/nb/held_out.py"))
test_split = drawing["read_test_split"](datasets.fetch("aclimdb"))
held_out = [drawing["draw_reviews"](test_split, random.Random(secret)) for secret in range(SECRETS)]
stop_words = set((SOLUTIONS.parent / "NB/data/english.stop").read_text().split())
Features = Callable[[list[str]], Mapping[Any, float]]


def once(*groups: Any) -> dict[Any, float]:
    return {feature: 1.0 for group in groups for feature in group}


def negation(words: list[str]) -> list[str]:
    negated = set(negated_positions(words))
    return ["NOT_" * (index in negated) + word for index, word in enumerate(words)]


def later(words: list[str]) -> dict[str, float]:
    return {word: 1 + 2 * index / len(words) for index, word in enumerate(words)}


def after(cues: set[str], reach: int, words: list[str]) -> dict[str, float]:
    stressed = (own for index, word in enumerate(words) if word in cues for own in words[index + 1 : index + 1 + reach])
    return once(words) | dict.fromkeys(stressed, 2.0)


def bayes(features: Features, k: float = 1, least: int = 1, skip: bool = False) -> list[float]:
    pos, neg = (
        Counter(f for own in training if own.classifier == side for f in features(own.words)) for side in ("pos", "neg")
    )
    kept = [feature for feature, count in (pos + neg).items() if count >= least]
    unknown = math.log(sum(neg[feature] + k for feature in kept) / sum(pos[feature] + k for feature in kept))
    ratios = {feature: math.log((pos[feature] + k) / (neg[feature] + k)) + unknown for feature in kept}

    def is_right(review: Document) -> bool:
        terms = (
            weight * ratios.get(feature, 0 if skip else unknown) for feature, weight in features(review.words).items()
        )
        return (sum(terms) > 0) == (review.classifier == "pos")

    return [sum(map(is_right, reviews)) / len(reviews) for reviews in held_out]


def best() -> list[float]:
    model = reference["NaiveBayes"]()
    model.bestModel = True
    model.train(Split(training))
    return [
        sum(label == own.classifier for label, own in zip(model.test(Split(test=reviews)), reviews)) / len(reviews)
        for reviews in held_out
    ]


ta_accuracy = runpy.run_path(str(SOLUTIONS / "parts/nb/ta_model.py"))["ta_accuracy"]
ta = [ta_accuracy(training, reviews, Course(SOLUTIONS.parent).options["nb"].ta_smoothing) for reviews in held_out]
MODELS: dict[str, Callable[[], list[float]]] = {
    "The TA model": lambda: ta,
    "Binary": lambda: bayes(once),
    "Binary, without stop words": lambda: bayes(lambda words: once(set(words) - stop_words)),
    "Binary, smoothing of 5": lambda: bayes(once, k=5),
    "Binary, smoothing of 20": lambda: bayes(once, k=20),
    "Negation": lambda: bayes(lambda words: once(negation(words))),
    "Negation and bigrams": lambda: bayes(lambda words: once(negation(words), pairwise(words))),
    "Negation and contrast": lambda: bayes(lambda words: after({"but", "however"}, 10, negation(words))),
    "Negation and feature selection": lambda: bayes(lambda words: once(negation(words)), least=3, skip=True),
    "Bigrams and feature selection": lambda: bayes(lambda words: once(words, pairwise(words)), least=3, skip=True),
    "Negation, smoothing of 10": lambda: bayes(lambda words: once(negation(words)), k=10),
    "Bigrams, smoothing of 3": lambda: bayes(lambda words: once(words, pairwise(words)), k=3),
    "Negation and later words weighing more, smoothing of 10": lambda: bayes(
        lambda words: later(negation(words)), k=10
    ),
    "Negation and contrast, smoothing of 10": lambda: bayes(
        lambda words: after({"but", "however"}, 10, negation(words)), k=10
    ),
    "Negation and bigrams, smoothing of 3": lambda: bayes(lambda words: once(negation(words), pairwise(words)), k=3),
    "The reference": best,
}
print(f"| Model | Held-out accuracy | Beats the TA model, of {SECRETS} secrets |\n|---|---|---|")
for name, measure in MODELS.items():
    figures = measure()
    print(f"| {name} | {min(figures):.3f} to {max(figures):.3f} | {sum(own > bar for own, bar in zip(figures, ta))} |")
