import math
from collections import Counter
from pathlib import Path

from coursekit.reviews.classifier import ReviewClassifier


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self):
        super().__init__()
        self.seen = {"pos": Counter(), "neg": Counter()}
        self.reviews = Counter()
        self.size = Counter()
        self.known = set()

    def addDocument(self, classifier, words):
        if self.naiveBayesBool:
            words = set(words)
        self.reviews[classifier] += 1
        for word in words:
            self.seen[classifier][word] += 1
            self.size[classifier] += 1
            self.known.add(word)

    def chance(self, word, label):
        return (self.seen[label][word] + 1) / (self.size[label] + len(self.known))

    def classify(self, words):
        if self.naiveBayesBool:
            words = set(words)
        winner = None
        highest = -math.inf
        for label in self.seen:
            score = math.log(self.reviews[label] / sum(self.reviews.values()))
            for word in words:
                if word not in self.known:
                    continue
                score += math.log(self.chance(word, label))
            if score > highest:
                winner = label
                highest = score
        return winner


def analyze_model(nb):
    lean = {word: nb.chance(word, "pos") - nb.chance(word, "neg") for word in nb.known}
    ranked = sorted(lean, key=lean.get, reverse=True)
    return ranked[:10], ranked[-10:]
