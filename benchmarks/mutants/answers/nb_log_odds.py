import math
from collections import defaultdict
from pathlib import Path

from coursekit.reviews.classifier import ReviewClassifier

ALPHA = 2


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self):
        super().__init__()
        self.labels = []
        self.tally = defaultdict(lambda: [0, 0])
        self.table = None

    def terms(self, words):
        return sorted(set(words)) if self.naiveBayesBool else words

    def addDocument(self, classifier, words):
        self.labels.append(classifier)
        side = 0 if classifier == "pos" else 1
        for term in self.terms(words):
            self.tally[term][side] += 1

    def fit(self):
        extra = ALPHA * len(self.tally)
        good_total = sum(pair[0] for pair in self.tally.values()) + extra
        bad_total = sum(pair[1] for pair in self.tally.values()) + extra
        self.table = {}
        for term, (good, bad) in self.tally.items():
            self.table[term] = ((good + ALPHA) / good_total, (bad + ALPHA) / bad_total)

    def classify(self, words):
        if self.table is None:
            self.fit()
        odds = math.log(self.labels.count("pos") / self.labels.count("neg"))
        rows = [self.table[term] for term in self.terms(words) if term in self.table]
        odds += sum(math.log(p / q) for p, q in rows)
        return "neg" if odds < 0 else "pos"


def analyze_model(nb):
    nb.fit()
    order = sorted(nb.table, key=lambda term: nb.table[term][1] - nb.table[term][0])
    return order[:10], order[::-1][:10]
