# Best model: word pairs as well as words, each counted once, and features seen only once are dropped.
from collections import Counter
from itertools import pairwise
from math import log

from coursekit.reviews.classifier import ReviewClassifier


class NaiveBayes(ReviewClassifier):
    def __init__(self):
        self.good, self.bad, self.labels, self.table = Counter(), Counter(), [], None

    def bag(self, words):
        if self.bestModel:
            return {*words, *pairwise(words)}
        return set(words) if self.naiveBayesBool else words

    def addDocument(self, classifier, words):
        self.labels.append(classifier)
        (self.good if classifier == "pos" else self.bad).update(self.bag(words))

    def likelihoods(self):
        kept = [word for word, count in (self.good + self.bad).items() if count > self.bestModel]
        good, bad = (sum(counts[word] + 1 for word in kept) for counts in (self.good, self.bad))
        return {word: ((self.good[word] + 1) / good, (self.bad[word] + 1) / bad) for word in kept}

    def classify(self, words):
        self.table = self.table or self.likelihoods()
        odds = log(self.labels.count("pos") / self.labels.count("neg"))
        odds += sum(log(self.table[word][0] / self.table[word][1]) for word in self.bag(words) if word in self.table)
        return "pos" if odds > 0 else "neg"


def analyze_model(nb):
    ranked = sorted((good - bad, word) for word, (good, bad) in nb.likelihoods().items())
    return [word for _, word in ranked[-10:]], [word for _, word in ranked[:10]]
