"""How the student's network did, beside two baselines: in the terminal, and on a page."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn

from coursekit.console import info
from coursekit.emotions import baselines
from coursekit.emotions.corpus import Examples
from coursekit.emotions.loaders import Data, scores_of
from coursekit.emotions.tweets import LABELS
from coursekit.metrics import Interval, accuracy, bootstrap, confusion_matrix, macro_f1
from coursekit.report import write_page

SHOWN = 10  # wrong tweets for each pair of a true and a given emotion
ROUNDS = 400


class Scored(NamedTuple):
    name: str
    accuracy: float
    macro_f1: float
    precision: list[float]  # of each emotion
    recall: list[float]
    f1: list[float]


class WrongTweet(NamedTuple):
    words: list[str]
    probability: float  # of the emotion that it was given
    deciding: list[str]  # the word whose removal lowers that most, if any does


def report(path: Path, model: nn.Module, data: Data, examples: Examples, set_name: str) -> list[int]:
    """Print the figures and write the page. Returns the network's labels."""
    gold = examples.labels
    probabilities = scores_of(model, examples.ids, data.device).softmax(dim=1)
    predicted = probabilities.argmax(dim=1).tolist()
    by_tf_idf = baselines.tf_idf(data.train.examples, examples, len(data.words))
    scores = [
        _scored("Your network", gold, predicted),
        _scored("TF-IDF and logistic regression", gold, by_tf_idf),
        _scored("Always the commonest emotion", gold, baselines.majority(data.train.examples, examples)),
    ]
    gain = bootstrap(gold, predicted, by_tf_idf, statistic=_gain, rounds=ROUNDS)

    own, tf_idf, majority = scores
    info(f"{set_name} F1 of each emotion: " + ", ".join(f"{label} {f1:.3f}" for label, f1 in zip(LABELS, own.f1)))
    if examples is data.dev.examples:  # `test_model` has printed the test set's
        info(f"{set_name} macro F1: {own.macro_f1:.4f}")
    info(f"Baselines on the same tweets: TF-IDF has {tf_idf.macro_f1:.4f}, and the majority {majority.macro_f1:.4f}")
    write_page(
        path,
        "emotions/report.html",
        set_name=set_name.lower(),
        tweets=len(gold),
        labels=LABELS,
        scores=scores,
        verdict=_verdict(gain),
        counts=confusion_matrix(gold, predicted, len(LABELS)).tolist(),
        wrong=_wrong_tweets(model, data, examples, probabilities),
    )
    return predicted


def _scored(name: str, gold: list[int], predicted: list[int]) -> Scored:
    counts = confusion_matrix(gold, predicted, len(LABELS))
    right, given, true = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    return Scored(
        name=name,
        accuracy=accuracy(gold, predicted),
        macro_f1=macro_f1(gold, predicted),
        precision=(right / given.clip(min=1)).tolist(),
        recall=(right / true.clip(min=1)).tolist(),
        f1=(2 * right / (given + true).clip(min=1)).tolist(),
    )


def _gain(gold: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> float:
    return macro_f1(gold, ours) - macro_f1(gold, theirs)


def _verdict(gain: Interval) -> str:
    outcome = "may be noise" if gain.low <= 0 <= gain.high else "is more than the luck of these tweets"
    interval = f"95% interval {gain.low:+.3f} to {gain.high:+.3f}"
    return f"Your macro F1 less TF-IDF's is {gain.value:+.3f} ({interval}), which {outcome}."


def _wrong_tweets(
    model: nn.Module, data: Data, examples: Examples, probabilities: Tensor
) -> dict[tuple[int, int], list[WrongTweet]]:
    """The most confident, by their true and their given emotion. The commonest confusion is first."""
    confidences, predicted = (values.tolist() for values in probabilities.max(dim=1))
    rows: dict[tuple[int, int], list[int]] = {}
    for row in sorted(range(len(predicted)), key=lambda row: -confidences[row]):
        if predicted[row] != examples.labels[row]:
            rows.setdefault((examples.labels[row], predicted[row]), []).append(row)

    wrong: dict[tuple[int, int], list[WrongTweet]] = {}
    for true, given in sorted(rows, key=lambda pair: -len(rows[pair])):
        for row in rows[true, given][:SHOWN]:
            ids = examples.ids[row]
            deciding = [data.words[word] for word in _deciding(model, data, ids, given, confidences[row])]
            tweet = WrongTweet([data.words[word] for word in ids], confidences[row], deciding)
            wrong.setdefault((true, given), []).append(tweet)
    return wrong


def _deciding(model: nn.Module, data: Data, ids: list[int], given: int, probability: float) -> list[int]:
    words = list(dict.fromkeys(ids))
    if len(words) < 2:
        return words
    without_each = [[other for other in ids if other != word] for word in words]
    lowest, index = scores_of(model, without_each, data.device).softmax(dim=1)[:, given].min(dim=0)
    return [words[index]] if lowest < probability else []
