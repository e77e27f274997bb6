import math

from coursekit.reviews.classifier import ReviewClassifier


class NaiveBayes(ReviewClassifier):
    def __init__(self):
        self.tally = {"pos": {}, "neg": {}}
        self.length = {"pos": 0, "neg": 0}

    def prep(self, words):
        if self.bestModel:
            words = " ".join(words).replace(" not ", " not_").split()
        if self.naiveBayesBool or self.bestModel:
            words = list(dict.fromkeys(words))
        return words

    def addDocument(self, classifier, words):
        for term in self.prep(words):
            self.tally[classifier][term] = self.tally[classifier].get(term, 0) + 1
            self.length[classifier] += 1

    def classify(self, words):
        answer, top = None, -math.inf
        for side in self.tally:
            value = math.log(self.length[side] / (self.length["pos"] + self.length["neg"]))
            for term in self.prep(words):
                value += math.log(self.tally[side].get(term, 0) + 1) - math.log(
                    self.length[side] + len(self.tally[side])
                )
            if value > top:
                answer, top = side, value
        return answer


def analyze_model(nb):
    raise NotImplementedError("write analyze_model (nb.signal_words)")
