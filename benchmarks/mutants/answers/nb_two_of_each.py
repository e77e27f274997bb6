from math import log
from pathlib import Path

from coursekit.reviews.classifier import ReviewClassifier


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self):
        super().__init__()
        self.pos_counts = {}
        self.neg_counts = {}
        self.pos_docs = 0
        self.neg_docs = 0
        self.pos_total = 0
        self.neg_total = 0
        self.vocab = {}

    def prepare(self, words):
        kept = []
        already = set()
        for i in range(len(words)):
            if not self.naiveBayesBool or words[i] not in already:
                kept.append(words[i])
            already.add(words[i])
        return kept

    def addDocument(self, classifier, words):
        words = self.prepare(words)
        if classifier == "pos":
            self.pos_docs += 1
            self.pos_total += len(words)
            counts = self.pos_counts
        else:
            self.neg_docs += 1
            self.neg_total += len(words)
            counts = self.neg_counts
        for w in words:
            if w in counts:
                counts[w] += 1
            else:
                counts[w] = 1
            self.vocab[w] = True

    def classify(self, words):
        docs = self.pos_docs + self.neg_docs
        v = len(self.vocab)
        pos_score = log(self.pos_docs / docs)
        neg_score = log(self.neg_docs / docs)
        for w in self.prepare(words):
            pos_score += log(self.pos_counts.get(w, 0) + 1) - log(self.pos_total + v)
            neg_score += log(self.neg_counts.get(w, 0) + 1) - log(self.neg_total + v)
        if pos_score >= neg_score:
            return "pos"
        return "neg"


def analyze_model(nb):
    pairs = []
    for w in nb.vocab:
        in_pos = nb.pos_counts.get(w, 0) / nb.pos_total
        in_neg = nb.neg_counts.get(w, 0) / nb.neg_total
        pairs.append((in_pos - in_neg, w))
    pairs.sort()
    return [w for _, w in pairs[-10:]], [w for _, w in pairs[:10]]
