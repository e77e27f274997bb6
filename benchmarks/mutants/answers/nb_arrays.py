from pathlib import Path

import numpy as np

from coursekit.reviews.classifier import ReviewClassifier

CLASSES = ["pos", "neg"]


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self):
        super().__init__()
        self.index = {}
        self.ids = [[], []]
        self.documents = np.zeros(2)
        self.probs = None

    def encode(self, words):
        ids = [self.index[word] for word in words if word in self.index]
        if self.naiveBayesBool:
            ids = list(set(ids))
        return ids

    def addDocument(self, classifier, words):
        row = CLASSES.index(classifier)
        for word in words:
            self.index.setdefault(word, len(self.index))
        self.ids[row].extend(self.encode(words))
        self.documents[row] += 1

    def probabilities(self):
        if self.probs is None:
            size = len(self.index)
            counts = np.array([np.bincount(ids, minlength=size) for ids in self.ids])
            self.probs = (counts + 1) / (counts.sum(axis=1, keepdims=True) + size)
        return self.probs

    def classify(self, words):
        prior = np.log(self.documents / self.documents.sum())
        columns = self.probabilities()[:, self.encode(words)]
        scores = prior + np.log(columns).sum(axis=1)
        return CLASSES[scores.argmax()]


def analyze_model(nb):
    words = list(nb.index)
    probs = nb.probabilities()
    order = np.argsort(probs[0] - probs[1])
    return [words[i] for i in order[-10:]], [words[i] for i in order[:10]]
