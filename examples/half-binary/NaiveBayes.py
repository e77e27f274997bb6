from collections import Counter

import numpy as np

from coursekit.reviews.classifier import ReviewClassifier

CLASSES = ["pos", "neg"]


class NaiveBayes(ReviewClassifier):
    def __init__(self):
        self.reviews, self.lengths = np.zeros(2), np.zeros(2)
        self.seen, self.known = [Counter(), Counter()], set()

    def addDocument(self, classifier, words):
        row = CLASSES.index(classifier)
        used = set(words) if self.naiveBayesBool else words
        self.seen[row].update(used)
        self.known.update(used)
        self.reviews[row] += 1
        self.lengths[row] += len(used)

    def classify(self, words):
        print("classifying", len(words), "words")
        matrix = np.array([[counts[word] for word in words] for counts in self.seen]) + 1
        logs = np.log(matrix / (self.lengths[:, None] + len(self.known)))
        return CLASSES[np.argmax(np.log(self.reviews) + logs.sum(axis=1))]


def analyze_model(nb):
    gap = Counter({word: nb.seen[0][word] / nb.lengths[0] - nb.seen[1][word] / nb.lengths[1] for word in nb.known})
    order = [word for word, _ in gap.most_common()]
    return order[:10], order[-10:]
