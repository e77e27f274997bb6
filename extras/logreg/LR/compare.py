"""Provided: 10-fold cross-validation of your `train`, beside Naive Bayes. Grading uses the course's own copy."""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from coursekit.console import info, plain_errors
from coursekit.reviews.corpus import into_folds, read_reviews

HERE = Path(__file__).resolve().parent
VOCABULARY_SIZE = 4000
WORDS_SHOWN = 10


def choose_vocabulary(reviews: list[list[str]]) -> list[str]:
    """The words that most reviews have. No label is used, so all folds can share it."""
    counts = Counter(word for words in reviews for word in set(words))
    commonest_first = sorted(counts, key=lambda word: (-counts[word], word))
    return commonest_first[:VOCABULARY_SIZE]


def word_ids(reviews: list[list[str]], vocabulary: list[str]) -> list[list[int]]:
    """For each review, the columns of X that are 1."""
    column = {word: index for index, word in enumerate(vocabulary)}
    return [sorted({column[word] for word in words if word in column}) for words in reviews]


def main() -> None:
    from logreg import train  # here, since grading imports this file without yours

    folds = into_folds(read_reviews(HERE.parent / "NB/data/imdb"))
    reviews = [review for fold in folds for review in fold]
    texts = [review.words for review in reviews]
    vocabulary = choose_vocabulary(texts)
    X = np.zeros((len(reviews), len(vocabulary)), np.float32)
    for row, columns in enumerate(word_ids(texts, vocabulary)):
        X[row, columns] = 1
    y = np.array([review.classifier == "pos" for review in reviews], np.float32)
    fold_of = np.repeat(range(len(folds)), [len(fold) for fold in folds])

    accuracies = []
    for fold in range(len(folds)):
        is_test = fold_of == fold
        w, b = train(X[~is_test], y[~is_test])
        scores = X[is_test] @ w + b
        accuracies.append(np.mean((scores > 0) == y[is_test]))
        info(f"Fold {fold} Accuracy: {accuracies[-1]:f}")
    info(f"Accuracy: {np.mean(accuracies):f}")
    for name, accuracy in json.loads((HERE / "data/naive_bayes.json").read_text()).items():
        info(f"Naive Bayes, {name}, on the same folds: {accuracy:f}")

    ranked = [vocabulary[column] for column in np.argsort(w)]
    info(f"Largest weights for pos: {' '.join(ranked[::-1][:WORDS_SHOWN])}")
    info(f"Largest weights for neg: {' '.join(ranked[:WORDS_SHOWN])}")


if __name__ == "__main__":
    with plain_errors():
        main()
