"""What the network has to beat: always the commonest emotion, and logistic regression on TF-IDF."""

from collections import Counter

import torch
from torch import Tensor
from torch.nn import functional

from coursekit.emotions.corpus import Examples
from coursekit.emotions.tweets import LABELS

PENALTY = 0.5  # on the sum of squared weights, against the summed loss
STEPS = 40


def majority(train: Examples, test: Examples) -> list[int]:
    [(commonest, _)] = Counter(train.labels).most_common(1)
    return [commonest] * len(test.labels)


def tf_idf(train: Examples, test: Examples, vocabulary: int) -> list[int]:
    """Each emotion has the same total weight in the loss."""
    tweets_with_word = torch.bincount(
        torch.tensor([word for ids in train.ids for word in set(ids)]), minlength=vocabulary
    )
    idf = torch.log((1 + len(train.ids)) / (1 + tweets_with_word)) + 1
    features = _Features(train, idf)
    labels = torch.tensor(train.labels)
    class_weights = len(labels) / len(LABELS) / torch.bincount(labels, minlength=len(LABELS)).clamp(min=1)

    weights = torch.zeros(vocabulary, len(LABELS), requires_grad=True)
    bias = torch.zeros(len(LABELS), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights, bias], max_iter=STEPS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = functional.cross_entropy(features.times(weights) + bias, labels, class_weights, reduction="sum")
        total = total + PENALTY * weights.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    scores = _Features(test, idf).times(weights) + bias
    return scores.argmax(dim=1).tolist()


class _Features:
    """A sparse (tweets, vocabulary) matrix of TF-IDF values, with rows of length 1."""

    def __init__(self, examples: Examples, idf: Tensor) -> None:
        counts = [Counter(ids) for ids in examples.ids]
        self.tweets = len(counts)
        self.rows = torch.tensor([row for row, own in enumerate(counts) for _ in own])
        self.words = torch.tensor([word for own in counts for word in own])
        values = torch.tensor([count for own in counts for count in own.values()]) * idf[self.words]
        lengths = torch.zeros(self.tweets).index_add(0, self.rows, values.square()).sqrt()
        self.values = values / lengths[self.rows]

    def times(self, weights: Tensor) -> Tensor:
        products = self.values[:, None] * weights.index_select(0, self.words)  # (entries, emotions)
        return torch.zeros(self.tweets, len(LABELS)).index_add(0, self.rows, products)
