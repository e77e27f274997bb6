"""Whether an answer to Part 1 is right, by the handout, on random corpora. This shares no code with the grader."""

import math
import random
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from coursekit.reviews.classifier import Split
from coursekit.reviews.corpus import Document

ANSWER_PATH = Path(__file__).resolve().parents[2] / "NB/NaiveBayes.py"  # an answer finds the stop list beside it
CONSTANTS = (1, 2, 3, 4, 0.5, 1.5, 2.5)
# Whether unknown words are skipped, and how many words and tokens the denominator gains for them.
UNKNOWN_WORDS = list(product((False, True), ((0, 0), (1, 0), (0, 1))))
TIE = 1e-6

Corpus = list[tuple[str, list[str]]]


def is_right(source: str) -> bool:
    """It may raise, or never end: the caller deals with that."""
    module: dict[str, Any] = {"__name__": "answer", "__file__": str(ANSWER_PATH)}
    exec(source, module)
    return all(_classifies(module, binary) for binary in (False, True)) and _finds_signal_words(module)


@cache
def _exercises() -> list[tuple[Corpus, list[list[str]]]]:
    rng = random.Random(2027)
    exercises = []
    for _ in range(150):
        words = [f"w{letter}" for letter in "abcdefghijkl"[: rng.randint(2, 12)]]
        labels = ["pos", "neg", *rng.choices(["pos", "neg"], [rng.random(), rng.random()], k=rng.randint(0, 8))]
        rng.shuffle(labels)
        weights = {label: [rng.random() ** 2 for _ in words] for label in ("pos", "neg")}
        corpus = [(label, rng.choices(words, weights[label], k=rng.randint(1, 9))) for label in labels]
        exercises.append((corpus, [rng.choices([*words, "new"], k=rng.randint(1, 9)) for _ in range(20)]))
    return exercises


@cache
def _right_labels(binary: bool) -> list[list[str]]:
    """For each accepted model, its label for every question, or "" on a tie."""
    models = []
    for constant, (skips, (more_words, more_tokens)) in product(CONSTANTS, UNKNOWN_WORDS):
        labels = []
        for corpus, questions in _exercises():
            counts = _counts(corpus, binary)
            known = {*counts["pos"], *counts["neg"]}
            for question in questions:
                scores = []
                for label in ("pos", "neg"):
                    total = counts[label].total() + constant * (len(known) + more_words) + more_tokens
                    scored = [word for word in (set(question) if binary else question) if word in known or not skips]
                    prior = sum(own == label for own, _ in corpus) / len(corpus)
                    scores.append(
                        math.log(prior) + sum(math.log((counts[label][word] + constant) / total) for word in scored)
                    )
                labels.append("" if abs(scores[0] - scores[1]) < TIE else "pos" if scores[0] > scores[1] else "neg")
        models.append(labels)
    return models


def _counts(corpus: Corpus, binary: bool = False) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {"pos": Counter(), "neg": Counter()}
    for label, words in corpus:
        counts[label].update(set(words) if binary else words)
    return counts


def _trained(module: dict[str, Any], corpus: Corpus, binary: bool = False) -> Any:
    model = module["NaiveBayes"]()
    model.naiveBayesBool = binary
    model.train(Split(train=[Document(label, list(words)) for label, words in corpus]))
    return model


def _classifies(module: dict[str, Any], binary: bool) -> bool:
    given = []
    for corpus, questions in _exercises():
        model = _trained(module, corpus, binary)
        given += [model.classify(list(question)) for question in questions]
    if not all(isinstance(label, str) and label in ("pos", "neg") for label in given):
        return False
    return any(all(right in ("", label) for right, label in zip(model, given)) for model in _right_labels(binary))


@cache
def _signal_exercises() -> list[tuple[Corpus, list[set[str]]]]:
    """Corpora on which smoothing or not, and a small change of a denominator, leave the lists as they are."""
    rng = random.Random(4)
    words = [f"s{first}{second}" for first in "abcdefg" for second in "abcdefg"]
    exercises: list[tuple[Corpus, list[set[str]]]] = []
    while len(exercises) < 8:
        corpus = []
        for label in ("pos", "neg"):
            weights = [rng.random() + 3 * (index % 4 == 0) for index in range(len(words))]
            corpus += [(label, rng.choices(words, weights, k=40)) for _ in range(rng.randint(40, 160))]
        pos, neg = _counts(corpus).values()
        lists = []
        for constant, added in product((0, 1, 3), (0, len(words), 3 * len(words))):
            lean = {
                word: (pos[word] + constant) / (pos.total() + added) - (neg[word] + constant) / (neg.total() + added)
                for word in words
            }
            ranked = sorted(words, key=lean.__getitem__)
            lists.append([set(ranked[-10:]), set(ranked[:10])])
        if all(other == lists[0] for other in lists):
            exercises.append((corpus, lists[0]))
    return exercises


@cache
def _sparse_exercises() -> list[tuple[Corpus, list[set[str]]]]:
    """Many words are in one class only. The classes are of one size, so the lists go by the difference of counts."""
    rng = random.Random(5)
    words = [f"r{first}{second}" for first in "abcdefg" for second in "abcdefg"]
    exercises: list[tuple[Corpus, list[set[str]]]] = []
    while len(exercises) < 30:
        corpus = [(label, rng.choices(rng.sample(words, 30), k=120)) for label in ("pos", "neg")]
        pos, neg = _counts(corpus).values()
        lean = {word: pos[word] - neg[word] for word in pos + neg}
        ranked = sorted(lean, key=lean.__getitem__)
        if lean[ranked[9]] < lean[ranked[10]] and lean[ranked[-11]] < lean[ranked[-10]]:
            exercises.append((corpus, [set(ranked[-10:]), set(ranked[:10])]))
    return exercises


def _finds_signal_words(module: dict[str, Any]) -> bool:
    for corpus, right in _signal_exercises() + _sparse_exercises():
        model = _trained(module, corpus)
        model.classify(corpus[0][1])  # as in the provided command, which tests a model before it analyses it
        given = [list(words) for words in module["analyze_model"](model)]
        if [len(words) for words in given] != [10, 10] or [set(words) for words in given] != right:
            return False
    return True
