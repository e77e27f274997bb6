import math
from collections import defaultdict
from pathlib import Path

from coursekit.reviews.classifier import ReviewClassifier


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self):
        super().__init__()
        self.freq = defaultdict(int)
        self.n_docs = {"pos": 0, "neg": 0}
        self.n_words = {"pos": 0, "neg": 0}
        self.V = set()

    def addDocument(self, classifier, words):
        self.n_docs[classifier] = self.n_docs[classifier] + 1
        seen = []
        for token in words:
            if self.naiveBayesBool and token in seen:
                continue
            if self.naiveBayesBool:
                seen.append(token)
            self.freq[(token, classifier)] += 1
            self.n_words[classifier] += 1
        self.V |= set(words)

    def log_prob(self, words, c):
        n = self.n_docs["pos"] + self.n_docs["neg"]
        result = math.log(self.n_docs[c]) - math.log(n)
        denominator = self.n_words[c] + len(self.V) + 1
        i = 0
        while i < len(words):
            numerator = self.freq.get((words[i], c), 0) + 1
            result = result + math.log(numerator / denominator)
            i += 1
        return result

    def classify(self, words):
        if self.naiveBayesBool:
            words = list(dict.fromkeys(words))
        a = self.log_prob(words, "pos")
        b = self.log_prob(words, "neg")
        if a > b:
            return "pos"
        else:
            return "neg"


def analyze_model(nb):
    def p(word, c):
        return (nb.freq.get((word, c), 0) + 1) / (nb.n_words[c] + len(nb.V))

    good = sorted(nb.V, key=lambda w: p(w, "pos") - p(w, "neg"), reverse=True)
    bad = sorted(nb.V, key=lambda w: p(w, "neg") - p(w, "pos"), reverse=True)
    return good[0:10], bad[0:10]
