"""Logistic regression for reviews. Run `python compare.py` to set it beside Naive Bayes.

X  (reviews, words)  1 where a review has a word, and 0 where it does not
y  (reviews,)        1 for a positive review, and 0 for a negative one
w  (words,)          a weight for each word; b is the bias, a number
p  (reviews,)        the model's probability that each review is positive
"""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-z)), for each score in z."""
    raise NotImplementedError("write sigmoid (logreg.sigmoid)")


def loss(p: np.ndarray, y: np.ndarray, w: np.ndarray, l2: float) -> float:
    """The mean cross-entropy of the reviews, plus l2 / 2 times the sum of the squared weights."""
    raise NotImplementedError("write loss (logreg.loss)")


def gradient(X: np.ndarray, y: np.ndarray, p: np.ndarray, w: np.ndarray, l2: float) -> tuple[np.ndarray, float]:
    """The derivatives of `loss` with respect to w and to b, given that p = sigmoid(X @ w + b)."""
    raise NotImplementedError("write gradient (logreg.gradient)")


def train(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return w and b, learned by gradient descent."""
    raise NotImplementedError("write train (logreg.training)")
