"""Logistic regression for reviews. Run `python compare.py` to set it beside Naive Bayes.

X  (reviews, words)  1 where a review has a word, and 0 where it does not
y  (reviews,)        1 for a positive review, and 0 for a negative one
w  (words,)          a weight for each word; b is the bias, a number
p  (reviews,)        the model's probability that each review is positive
"""

import numpy as np

# BEGIN SOLUTION
# Usual values for binary features.
EPOCHS = 20
BATCH_SIZE = 32
LEARNING_RATE = 0.1
L2 = 0.01
# END SOLUTION


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-z)), for each score in z."""
    # BEGIN SOLUTION logreg.sigmoid
    z = np.clip(z, -50, 50)  # beyond this the result no longer changes, and exp could overflow
    return 1 / (1 + np.exp(-z))
    # END SOLUTION


def loss(p: np.ndarray, y: np.ndarray, w: np.ndarray, l2: float) -> float:
    """The mean cross-entropy of the reviews, plus l2 / 2 times the sum of the squared weights."""
    # BEGIN SOLUTION logreg.loss
    log_likelihoods = y * np.log(p) + (1 - y) * np.log(1 - p)
    cross_entropy = -np.mean(log_likelihoods)
    penalty = l2 / 2 * np.sum(w**2)
    return cross_entropy + penalty
    # END SOLUTION


def gradient(X: np.ndarray, y: np.ndarray, p: np.ndarray, w: np.ndarray, l2: float) -> tuple[np.ndarray, float]:
    """The derivatives of `loss` with respect to w and to b, given that p = sigmoid(X @ w + b)."""
    # BEGIN SOLUTION logreg.gradient
    errors = p - y  # (reviews,): the derivative of each review's cross-entropy with respect to its score
    shares = errors / len(y)  # since the loss is a mean
    weight_gradient = X.T @ shares + l2 * w  # (words,)
    bias_gradient = np.sum(shares)
    return weight_gradient, bias_gradient
    # END SOLUTION


def train(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return w and b, learned by gradient descent."""
    # BEGIN SOLUTION logreg.training
    reviews, words = X.shape
    w = np.zeros(words, X.dtype)
    b = 0.0
    rng = np.random.default_rng(seed=0)
    for epoch in range(EPOCHS):
        rate = LEARNING_RATE * (1 - epoch / EPOCHS)  # smaller steps towards the end, so that the weights settle
        order = rng.permutation(reviews)
        for start in range(0, reviews, BATCH_SIZE):
            batch = order[start : start + BATCH_SIZE]
            inputs = X[batch]
            p = sigmoid(inputs @ w + b)
            weight_step, bias_step = gradient(inputs, y[batch], p, w, L2)
            w -= rate * weight_step
            b -= rate * bias_step
    return w, b
    # END SOLUTION
