"""10-fold cross-validation in scikit-learn, vectorising once: `python scikit.py plain|nbsvm FOLDER`."""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

model, folder = sys.argv[1:]
files = sorted(Path(folder).glob("*/cv*"))
labels = np.array([file.parent.name == "pos" for file in files])
folds = np.array([int(file.name[2]) for file in files])
options = {"ngram_range": (1, 2), "binary": True} if model == "nbsvm" else {}
vectoriser = CountVectorizer(tokenizer=str.split, token_pattern=None, lowercase=False, **options)
counts = vectoriser.fit_transform(file.read_text(encoding="utf-8") for file in files)


def accuracy(train: np.ndarray, test: np.ndarray) -> float:
    if model == "plain":
        from sklearn.naive_bayes import MultinomialNB

        return MultinomialNB().fit(counts[train], labels[train]).score(counts[test], labels[test])
    from sklearn.svm import LinearSVC

    p, q = (1 + np.asarray(counts[train & (labels == side)].sum(axis=0)).ravel() for side in (True, False))
    scaled = counts.astype(float)
    scaled.data *= np.log(p / p.sum() / (q / q.sum()))[scaled.indices]
    svm = LinearSVC(C=0.01, random_state=0).fit(scaled[train], labels[train])
    return svm.score(scaled[test], labels[test])


print(f"Accuracy: {np.mean([accuracy(folds != fold, folds == fold) for fold in range(10)]):f}")
