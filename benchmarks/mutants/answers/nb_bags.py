import heapq
from collections import Counter
from math import log2
from pathlib import Path

from coursekit.reviews.classifier import ReviewClassifier


class Side:
    def __init__(self):
        self.bag = Counter()
        self.docs = 0
        self.tokens = 0

    def likelihood(self, word, size, k=0.5):
        return (self.bag[word] + k) / (self.tokens + k * size)


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self):
        super().__init__()
        self.sides = {"neg": Side(), "pos": Side()}
        self.lexicon = set()

    def bag_of(self, words):
        counts = Counter(words)
        if self.naiveBayesBool:
            counts = Counter({word: min(n, 1) for word, n in counts.items()})
        return counts

    def addDocument(self, classifier, words):
        side = self.sides[classifier]
        counts = self.bag_of(words)
        side.bag.update(counts)
        side.docs += 1
        side.tokens += sum(counts.values())
        self.lexicon.update(counts)

    def classify(self, words):
        everything = sum(side.docs for side in self.sides.values())
        size = len(self.lexicon)
        scores = {}
        for name, side in self.sides.items():
            scores[name] = log2(side.docs / everything)
            for word, n in self.bag_of(words).items():
                scores[name] += n * log2(side.likelihood(word, size))
        return max(scores, key=scores.get)


def analyze_model(nb):
    size = len(nb.lexicon)
    gap = {}
    for word in nb.lexicon:
        gap[word] = nb.sides["pos"].likelihood(word, size) - nb.sides["neg"].likelihood(word, size)
    return heapq.nlargest(10, gap, key=gap.get), heapq.nsmallest(10, gap, key=gap.get)
