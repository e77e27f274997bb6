# For the best model I used binary counts and joined each "not" to the word after it.
import math

from coursekit.reviews.classifier import ReviewClassifier


class NaiveBayes(ReviewClassifier):
    def __init__(self):
        self.freq = {"pos": {}, "neg": {}}
        self.size = {"pos": 0, "neg": 0}

    def clean(self, words):
        if self.bestModel:
            words = " ".join(words).replace(" not ", " not_").split()
        if self.naiveBayesBool or self.bestModel:
            words = list(dict.fromkeys(words))
        return words

    def addDocument(self, classifier, words):
        for w in self.clean(words):
            self.freq[classifier][w] = self.freq[classifier].get(w, 0) + 1
            self.size[classifier] += 1

    def classify(self, words):
        winner, high = None, -math.inf
        for c in self.freq:
            p = math.log(self.size[c] / (self.size["pos"] + self.size["neg"]))
            for w in self.clean(words):
                p += math.log(self.freq[c].get(w, 0) + 1) - math.log(self.size[c] + len(self.freq[c]))
            if p > high:
                winner, high = c, p
        return winner


def analyze_model(nb):
    return [sorted(nb.freq[c], key=nb.freq[c].get, reverse=True)[:10] for c in ("pos", "neg")]
